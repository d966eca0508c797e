import os

import pytest
from playwright.sync_api import sync_playwright

from learner import HOW_TO_GET_ONE, Learner, find_chromium, launch


# Playwright runs an event loop of its own, which must end before other tests start theirs.
@pytest.fixture(scope="module")
def browser():
    if not find_chromium():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(HOW_TO_GET_ONE)
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def new_learner(browser, server):
    learners = []

    def make(url=server.url, **options):
        learners.append(Learner(browser, url, **options))
        return learners[-1]

    yield make
    complaints = [complaint for learner in learners for complaint in learner.complaints]
    for learner in learners:
        learner.context.close()
    assert complaints == []


@pytest.fixture
def learner(new_learner):
    return new_learner()
