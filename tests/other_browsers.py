"""Debian's Firefox and WebKit, driven by the WebDriver commands that both understand."""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager
from urllib.request import ProxyHandler, Request, build_opener

from learner import FIND_LAB, SETTLED

ARROW_UP, ARROW_RIGHT, ENTER, ESCAPE = "\ue013", "\ue014", "\ue007", "\ue00c"
PROGRAMS = {"firefox": ["firefox-esr"], "webkit": ["WebKitWebDriver", "xvfb-run"]}
# Each command's name in Firefox's own protocol, by its route in the standard one
MARIONETTE = {"url": "Navigate", "execute/sync": "ExecuteScript", "actions": "PerformActions"}
FIREFOX_SETTINGS = {"marionette.port": 0, "network.dns.disabled": True}


def missing_programs(name):
    return [program for program in PROGRAMS[name] if not shutil.which(program)]


def eventually(attempt, seconds=60):
    deadline = time.monotonic() + seconds
    while True:
        try:
            if result := attempt():
                return result
        except OSError:
            pass
        assert time.monotonic() < deadline, "The browser did not get there."
        time.sleep(0.05)


class Visitor:
    def __init__(self, command):
        self.command = command

    def open(self, link):
        self.command("url", url=link)
        return self.settle()

    def evaluate(self, expression):
        script = f"{FIND_LAB}; const {{ lab }} = window; return {expression}"
        return self.command("execute/sync", script=script, args=[])

    def read(self, selector, expression="element.textContent"):
        return self.evaluate(f"((element) => {expression})(lab.root.querySelector({json.dumps(selector)}))")

    def settle(self):
        eventually(lambda: self.evaluate(f"Boolean({SETTLED})"))
        return self

    def click(self, selector):
        self.read(selector, "element.scrollIntoView({ block: 'center' })")
        box = self.read(selector, "({ ...element.getBoundingClientRect().toJSON() })")
        steps = [
            {"type": "pause", "duration": 550},  # Or two clicks would count as a double one.
            {
                "type": "pointerMove",
                "x": int(box["x"] + box["width"] / 3),
                "y": int(box["y"] + box["height"] / 2),
            },
            {"type": "pointerDown", "button": 0},
            {"type": "pointerUp", "button": 0},
        ]
        self.command("actions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])
        return self.settle()

    def press(self, selector, keys):
        self.read(selector, "{ element.focus(); element.select?.(); }")
        steps = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self.command("actions", actions=[{"type": "key", "id": "keyboard", "actions": steps}])
        return self.settle()


@contextmanager
def running(arguments, home):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(
        arguments, env=os.environ | {"HOME": str(home)}, start_new_session=True, **quiet
    )
    try:
        yield
    finally:
        os.killpg(process.pid, signal.SIGTERM)
        process.wait()


@contextmanager
def firefox(folder):
    settings = (
        f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in FIREFOX_SETTINGS.items()
    )
    (folder / "user.js").write_text("\n".join(settings))
    with running(["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", folder], folder):
        port = int(eventually((folder / "MarionetteActivePort").read_text))
        with (
            socket.create_connection(("127.0.0.1", port), timeout=90) as line,
            line.makefile("rb") as replies,
        ):

            def receive():
                length = b"".join(iter(lambda: replies.read(1), b":"))
                return json.loads(replies.read(int(length)))

            def command(route, **parameters):
                text = json.dumps([0, 1, f"WebDriver:{MARIONETTE.get(route, route)}", parameters])
                line.sendall(f"{len(text)}:{text}".encode())
                *_, error, result = receive()
                assert error is None, error
                return result.get("value")

            receive()
            command("NewSession")
            yield Visitor(command)


@contextmanager
def webkit(folder):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def post(route, **parameters):
        request = Request(f"http://127.0.0.1:{port}/{route}", json.dumps(parameters).encode())
        with build_opener(ProxyHandler({})).open(request, timeout=90) as reply:
            return json.load(reply)["value"]

    with running(["xvfb-run", "-a", "WebKitWebDriver", f"--port={port}"], folder):
        session = eventually(lambda: post("session", capabilities={}))["sessionId"]
        yield Visitor(lambda route, **parameters: post(f"session/{session}/{route}", **parameters))
