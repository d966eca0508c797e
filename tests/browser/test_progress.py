"""What a learner has done outlasts whatever happens to the page."""

from playwright.sync_api import expect

from serving import Server

LESSON = "?lesson=eight-points"


def midway(learner):
    learner.open(LESSON).choose(1).set("Neighbors", 6).choose(1)
    learner.page.locator("#guide [data-do=go].primary").click()
    return learner.settle().choose(0).set("Min distance", 0.4)


def shown(learner):
    return learner.settle().status, learner.text("guide")


def test_a_reload_a_drop_and_a_restart_return_to_the_same_place(new_learner):
    with Server() as own:
        learner, lines = new_learner(own.url), []
        learner.page.route_web_socket("**/ws*", lambda line: (line.connect_to_server(), lines.append(line)))
        before = shown(midway(learner))
        assert shown(learner.open(LESSON)) == before
        with learner.page.expect_event("load"):
            lines[-1].close()
        assert shown(learner) == before
        own.kill()
        learner.page.get_by_text("The connection was lost").wait_for()
        with learner.page.expect_event("load", timeout=60_000):
            own.start()
        assert shown(learner) == before
        assert "1 of 4" in learner.click("Course", "link").text("page")
    learner.complaints[:] = [text for text in learner.complaints if "ERR_CONNECTION" not in text]


def test_two_browsers_never_affect_each_other(new_learner):
    first, second = new_learner(), new_learner().open(LESSON)
    before = shown(second)
    assert shown(midway(first)) != before
    assert shown(second) == shown(second.open(LESSON)) == before


def test_an_older_tab_does_not_write_over_newer_progress(learner):
    older = learner.open(LESSON).page
    learner.page = learner.context.new_page()
    midway(learner)
    learner.page = older
    older.locator("h1").click()
    expect(older.get_by_role("status")).to_contain_text("Min distance 0.4", timeout=30_000)
    assert "Min distance 0.4" in learner.open(LESSON).status


def test_blocked_storage_gets_a_message_and_the_lesson_works(learner):
    block = "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('Denied'); } })"
    learner.page.add_init_script(block)
    learner.open(LESSON).page.get_by_text("storage is blocked or full").wait_for()
    assert "prediction held" in learner.choose(1).set("Neighbors", 6).text("prediction")


def test_corrupt_storage_gets_a_message(learner):
    learner.open(LESSON).page.evaluate("localStorage['umap-lab:lesson:eight-points'] = '\\ud800{<b>'")
    assert "could not be read" in learner.open(LESSON).message
    assert learner.page.locator("[data-do=predict]").count()
