"""A learner's own file, in a real browser."""

from pathlib import Path

from playwright.sync_api import expect

from classroom.school import School
from serving import Server

INPUTS = Path(__file__).parents[1] / "data" / "inputs"
LAB = "?lesson=explore"
PATIENCE = 60_000


def shows(learner, region, words):
    expect(learner.page.locator(f"#{region}")).to_contain_text(words, timeout=PATIENCE)
    return learner.settle()


def test_an_upload_comes_back_with_its_settings_and_pins(new_learner):
    with Server() as server:
        learner = new_learner(server.url).open(LAB).click("Your data", role="tab")
        learner.page.locator("#table-file").set_input_files(INPUTS / "with-cluster-codes.csv")
        shows(learner, "guide", "Labels come from “leiden”").set("Neighbors", 5)
        learner.page.get_by_label("Role of PC_4").select_option("ignored")
        shows(learner.click("Read again"), "guide", "24 rows and 3 features")
        assert learner.axe() == []
        learner.click("Compare", role="tab").click("Pin this map").set("Neighbors", 7)
        status = learner.status
        assert "Neighbors 7" in status and "cluster" not in learner.page.url

        def is_back():
            shows(learner, "guide", "24 rows and 3 features")
            return learner.status == status and "Neighbors 5" in learner.text("views")

        learner.page.reload()
        assert is_back()
        learner.open("?lesson=practice").open(LAB)
        assert is_back()
        with learner.page.expect_event("load", timeout=PATIENCE):
            server.kill()
            server.start()
        assert is_back()
        learner.complaints.clear()  # The browser logs each try to reach the stopped server.

        other_tab = learner.context.new_page()
        other_tab.goto(server.url + LAB)
        expect(other_tab.locator("#lab-title")).to_have_text("Two groups", timeout=PATIENCE)
        other_tab.close()
        learner.page.on("dialog", lambda dialog: dialog.accept())
        learner.click("Close this data").open(LAB)
        assert learner.status.startswith("Two groups")
        learner.page.goto("about:blank")


def test_a_second_file_is_added_and_a_pin_of_an_earlier_file_outlasts_a_reload(learner):
    learner.open(LAB).click("Your data", role="tab")
    learner.page.locator("#table-file").set_input_files(INPUTS / "vectors.tsv")
    shows(learner, "guide", "There are no labels")
    learner.page.locator("#columns-file").set_input_files(INPUTS / "metadata.tsv")
    shows(learner, "guide", "matched by order").set("Neighbors", 5)
    learner.click("Compare", role="tab").click("Pin this map").click("Your data", role="tab")
    learner.page.locator("#table-file").set_input_files(INPUTS / "with-cluster-codes.csv")
    views = shows(learner, "guide", "Labels come from “leiden”").text("views")
    assert "vectors.tsv" in views
    learner.page.reload()
    assert shows(learner, "guide", "Labels come from “leiden”").text("views") == views


def test_a_pasted_table_is_asked_about(learner):
    learner.open(LAB).click("Your data", role="tab")
    learner.page.get_by_text("Or paste a table").click()
    learner.page.get_by_label("A table, one row").fill("x;y\n1.234;1\n2.500;5\n7;3\n9;9")
    shows(learner.click("Read this table"), "guide", "could be 1.234 or 1234")
    learner.page.get_by_label("Decimal mark").select_option(".")
    shows(learner.click("Read again"), "lab-title", "Pasted table")


def test_the_open_command_shows_the_files_own_map(new_learner):
    with Server("open", INPUTS / "with-map-and-counts.csv") as server:
        learner = new_learner(server.url).open()
        assert learner.text("lab-title") == "with-map-and-counts.csv"
        assert "Your map" in learner.text("views")
        assert "Your map comes from “UMAP_1” and “UMAP_2”" in server.log()
        server.errors.truncate(0)
        learner.page.goto("about:blank")


def test_a_students_upload_outlasts_a_hold_and_a_reload_but_stays_out_of_the_store(new_learner, tmp_path):
    with School(tmp_path / "classes.sqlite") as school:
        student = new_learner(school.url).open(f"{school.join_query}&lesson=explore")
        student.page.get_by_label("Your name").fill("Ana")
        student.click("Join").click("Your data", role="tab")
        student.page.locator("#table-file").set_input_files(INPUTS / "with-cluster-codes.csv")
        status = shows(student, "guide", "Labels come from “leiden”").set("Neighbors", 5).status

        teacher = new_learner(school.url).open(school.teacher_link)
        teacher.click("Eight points").click("Hold the class")
        shows(student, "guide", "Class vote").page.reload()
        shows(student, "guide", "Class vote")
        teacher.click("Release")
        assert shows(student, "guide", "Labels come from “leiden”").status == status
        assert not any(b"cluster-codes" in file.read_bytes() for file in tmp_path.iterdir())
        for learner in (student, teacher):
            learner.page.goto("about:blank")
