"""A learner without a browser: it loads the page, then speaks Bokeh's websocket protocol as the page does."""

import asyncio
import functools
import json
import re

from tornado.httpclient import AsyncHTTPClient, HTTPRequest
from tornado.websocket import websocket_connect


def in_a_loop(test):
    return functools.wraps(test)(lambda *args, **named: asyncio.run(test(*args, **named)))


class Client:
    def __init__(self, url, stored=None):
        self.url, self.stored = url, dict(stored or {})
        self.parts, self.message, self.heard, self.count = {}, "", [], 0

    async def open(self, query="", origin=None):
        page = await AsyncHTTPClient().fetch(self.url + query)
        self.html = page.body.decode()
        token = re.search(r'"token": "(.+?)"', self.html)[1]
        headers = {"Origin": origin or re.match(r"http://[^/]+", self.url)[0]}
        request = HTTPRequest(self.url.replace("http", "ws", 1) + "ws", headers=headers)
        self.socket = await websocket_connect(request, subprotocols=["bokeh", token], max_message_size=2**28)
        self.socket.protocol.set_nodelay(True)
        await self._read()
        self._write("PULL-DOC-REQ", {})
        self.screen = (await self._read())["doc"]["roots"][0]["id"]
        await self.do("open", query=query, stored=self.stored)
        return self

    def close(self):
        self.socket.close()

    @property
    def status(self):
        return re.search(r'role="status">(.*?)<', self.parts["region:status"])[1]

    def region(self, name):
        return self.parts[f"region:{name}"]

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

    def post(self, data):
        values = {"type": "map", "entries": [["model", {"id": self.screen}], ["data", data]]}
        event = {"type": "event", "name": "data_event", "values": values}
        self._write(
            "PATCH-DOC", {"events": [{"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": event}]}
        )

    async def frame(self):
        """The next frame, whether it answers an action or is pushed."""
        while True:
            for event in (await self._read()).get("events", []):
                if event["kind"] == "MessageSent":
                    self.heard = [
                        *self.heard[-199:],
                        text := dict(event["msg_data"]["values"]["entries"])["data"],
                    ]
                    frame = json.loads(text)
                    self.parts |= frame.get("parts", {})
                    self.stored |= {
                        k[6:]: v for k, v in frame.get("parts", {}).items() if k.startswith("store:")
                    }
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
