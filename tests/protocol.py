"""A learner without a browser: it loads the page, then speaks Bokeh's websocket protocol as the page does."""

import asyncio
import base64
import functools
import json
import re

from tornado.httpclient import AsyncHTTPClient, HTTPRequest
from tornado.websocket import websocket_connect

PIECE = 2 * 2**20


def in_a_loop(test):
    return functools.wraps(test)(lambda *args, **named: asyncio.run(test(*args, **named)))


class Client:
    def __init__(self, url, stored=None):
        self.url, self.stored = url, dict(stored or {})
        self.parts, self.message, self.heard, self.count = {}, "", [], 0
        self.sliders, self.slider_ids, self.unread = {}, {}, []

    async def open(self, query="", origin=None):
        page = await AsyncHTTPClient().fetch(self.url + query)
        self.html = page.body.decode()
        token = re.search(r'data-token="(.+?)"', self.html)[1]
        headers = {"Origin": origin or re.match(r"http://[^/]+", self.url)[0]}
        request = HTTPRequest(self.url.replace("http", "ws", 1) + "ws", headers=headers)
        self.socket = await websocket_connect(request, subprotocols=["bokeh", token], max_message_size=2**28)
        self.socket.protocol.set_nodelay(True)
        await self._read()
        self._write("PULL-DOC-REQ", {})
        self.screen = (await self._read())["doc"]["roots"][0]["id"]
        self._patch(self._event("document_ready"))
        await self.do("open", query=query, stored=self.stored)
        return self

    def close(self):
        self.socket.close()

    @property
    def status(self):
        return re.search(r'role="status">(.*?)<', self.parts["region:status"])[1]

    def region(self, name):
        return self.parts.get(f"region:{name}", "")

    async def edit(self, name, value):
        return await self.do("edit", name=name, value=value)

    async def do(self, action, /, **arguments):
        return await self.send(json.dumps({"do": action, **arguments}))

    async def send(self, data):
        """Send anything at all, and return the answer once the page has settled."""
        self.post(data)
        answer = {}
        while not answer.get("answered"):
            answer = await self.frame()
        while not (
            answer.get("settled") or answer.get("partial") or (answer.get("refused") and not self.parts)
        ):
            answer |= await self.frame()
        return answer

    async def slide(self, name, value):
        """Edit as a slider does: through its Panel model."""
        self._patch(
            {"kind": "ModelChanged", "model": {"id": self.slider_ids[name]}, "attr": "value", "new": value}
        )
        self.sliders[name] = value
        return await self.do("settle")

    async def press(self, action, /, **arguments):
        """Act as a button does, which names the screen that it stands on."""
        return await self.do(action, moment=self.parts["moment"], **arguments)

    async def upload(self, name, content):
        """Send a file in pieces and open it, as the open lab's page does."""
        for offset in range(0, len(content), PIECE):
            piece = base64.b64encode(content[offset : offset + PIECE]).decode()
            await self.do("send_piece", slot="data", name=name, size=len(content), offset=offset, piece=piece)
        return await self.do("open_file", slot="data")

    def post(self, data):
        self._patch(self._event("data_event", model={"id": self.screen}, data=data))

    def _event(self, name, **values):
        event = {"type": "event", "name": name, "values": {"type": "map", "entries": list(values.items())}}
        return {"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": event}

    def _patch(self, event):
        self._write("PATCH-DOC", {"events": [event]})

    def _follow_sliders(self, change):
        if change["attr"] == "sliders":
            for data in (slider["attributes"]["data"] for slider in change["new"] if "attributes" in slider):
                name = data["attributes"]["setting"]
                self.slider_ids[name] = data["id"]
                self.sliders[name] = data["attributes"].get("value", 0)
        for name, slider_id in self.slider_ids.items():
            if change["attr"] == "value" and change["model"]["id"] == slider_id:
                self.sliders[name] = change["new"]

    async def frame(self):
        """The next frame, whether it answers an action or is pushed."""
        while not self.unread:
            for event in (await self._read()).get("events", []):
                if event["kind"] == "ModelChanged":
                    self._follow_sliders(event)
                elif event["kind"] == "MessageSent":
                    self.unread.append(dict(event["msg_data"]["values"]["entries"])["data"])
        text = self.unread.pop(0)
        self.heard = [*self.heard[-199:], text]
        frame = json.loads(text)
        parts = frame.get("parts", {})
        self.parts |= parts
        self.stored |= {name[6:]: part for name, part in parts.items() if name.startswith("store:")}
        self.message = frame.get("message", self.message)
        return frame

    def _write(self, kind, content):
        self.count += 1
        for part in ({"msgid": str(self.count), "msgtype": kind}, {}, content):
            self.socket.write_message(json.dumps(part)).add_done_callback(lambda sent: sent.exception())

    async def _read(self):
        """A message has a header, metadata and content. Return the last."""
        async with asyncio.timeout(60):
            for _ in range(3):
                if (part := await self.socket.read_message()) is None:
                    raise ConnectionError("The server closed the connection.")
        return json.loads(part)
