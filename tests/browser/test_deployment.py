"""The set-ups of docs/deployment.md, as written there."""

import os
import re
import shutil
import socket
import subprocess
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import psutil
import pytest
from playwright.sync_api import expect

from serving import Server

GUIDE = (Path(__file__).parents[2] / "docs" / "deployment.md").read_text(encoding="utf-8")
NGINX = shutil.which("nginx", path=os.environ["PATH"] + os.pathsep + "/usr/sbin")


def example(language):
    return re.search(rf"```{language}\n(.*?)```", GUIDE, re.DOTALL)[1]


@pytest.fixture
def replicas():
    with Server("serve", "--prefix", "/umap") as first, Server("serve", "--prefix", "/umap") as second:
        yield first, second


@pytest.fixture
def proxy(replicas, tmp_path):
    if not NGINX:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No nginx found: apt install nginx-light.")
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    ports = {"5101": str(replicas[0].port), "5102": str(replicas[1].port), "8080": address}
    site = re.sub("|".join(ports), lambda match: ports[match[0]], example("nginx"))
    folders = " ".join(
        f"{use}_temp_path {use};" for use in ("client_body", "proxy", "fastcgi", "scgi", "uwsgi")
    )
    (tmp_path / "nginx.conf").write_text(
        f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {folders} {site} }}"
    )
    nginx = subprocess.Popen([NGINX, "-p", tmp_path, "-c", "nginx.conf", "-e", "log"])
    while not (tmp_path / "pid").exists():  # It is written once the port is open.
        assert nginx.poll() is None, (tmp_path / "log").read_text()
        time.sleep(0.05)
    yield f"http://{address}/umap/"
    nginx.terminate()
    nginx.wait()


def holds_a_page(replica):
    connections = psutil.Process(replica.process.pid).net_connections()
    return any(connection.status == psutil.CONN_ESTABLISHED for connection in connections)


def test_a_learner_carries_on_when_their_replica_stops(new_learner, proxy, replicas):
    learner = new_learner(proxy).open("?lesson=eight-points").choose(1).set("Neighbors", 5)
    [serving] = filter(holds_a_page, replicas)
    with learner.page.expect_event("load"):
        serving.kill()
    assert "Neighbors 5" in learner.settle().status
    assert "prediction held" in learner.set("Neighbors", 6).text("prediction")
    assert learner.page.url == f"{proxy}?lesson=eight-points"


def test_the_lesson_works_in_a_frame_on_a_course_site(learner, server, tmp_path):
    frame = example("html").replace("https://your-host/umap/", server.url)
    (tmp_path / "index.html").write_text(f'<!doctype html><link rel="icon" href="data:,">{frame}')
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as site:
        Thread(target=site.serve_forever, daemon=True).start()
        learner.page.goto(f"http://127.0.0.1:{site.server_port}/")
        lesson = learner.page.frame_locator("iframe")
        lesson.locator(".choices button").nth(1).click()
        lesson.locator("#task").wait_for()
        lesson.get_by_role("slider", name="Neighbors").press("End")
        expect(lesson.locator("#prediction")).to_contain_text("prediction held", timeout=30_000)
        learner.page.reload()
        expect(lesson.get_by_role("status")).to_contain_text("Neighbors 6", timeout=30_000)
        site.shutdown()
