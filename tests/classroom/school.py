"""A class on the real command, and its people over the real protocol."""

import csv
import io
import re

from protocol import Client
from serving import Server

NAME, LESSON = "Period 3", "eight-points"


class School(Server):
    def __init__(self, store, *arguments, name=NAME, **options):
        self.store = store
        super().__init__("class", name, "--store", store, *arguments, **options)
        self.join_query = re.search(r"\?join=\w+", self.said)[0]
        self.secret = re.search(r"#key=(\w+)", self.said)[1]
        self.teacher_link = next(link for link in self.links if self.secret in link)

    async def student(self, name):
        client = await Client(self.url).open(f"{self.join_query}&lesson={LESSON}")
        assert not (await client.do("join", name=name)).get("refused"), client.message
        return client

    async def teacher(self):
        return await Client(self.url).open(f"?class=teacher&key={self.secret}")

    async def projector(self, teacher):
        key = re.search(r"class=projector#key=(\w+)", teacher.region("page"))[1]
        return await Client(self.url).open(f"?class=projector&key={key}")


async def reload(client, query=None):
    client.close()
    return await Client(client.url, client.stored).open(client.parts["address"] if query is None else query)


async def sees(client, region, text):
    """Wait until the server has pushed this text."""
    while text not in client.region(region):
        await client.frame()
    return client.region(region)


async def vote(client, **answer):
    ballot = re.search(r'data-ballot="(.+?)"', await sees(client, "guide", "data-ballot"))[1]
    return await client.do("vote", ballot=ballot, **answer)


async def exported(teacher, kind="answers"):
    return rows_of((await teacher.do("download", kind=kind))["download"]["text"])


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))
