"""What the server does for itself, between the learners' actions."""

import asyncio

from umap_lab.web.memory import give_back
from umap_lab.web.session import Session
from umap_lab.web.workers import QUICK_LANE, SLOW_LANE

EVERY = 3  # seconds


async def keep_house() -> None:
    pages_before = 0
    while True:
        await asyncio.sleep(EVERY)
        pages = len(Session.live)
        # A new worker takes a second to load its libraries, which nobody should have to wait for.
        QUICK_LANE.prepare(min(pages, pages_before))
        if not pages:
            for lane in (QUICK_LANE, SLOW_LANE):
                await asyncio.to_thread(lane.dismiss_idle)
        if pages < pages_before:
            await asyncio.to_thread(give_back)
        pages_before = pages
