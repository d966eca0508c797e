"""An assignment from a browser gets limited time and memory."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from pathlib import Path

import pytest

from umap_lab.core.types import InputError, no_progress
from umap_lab.homework import formats
from umap_lab.lab.progress import runner
from umap_lab.pages import upload_budget
from umap_lab.pages.homework import auditing
from umap_lab.web.workers import Lane

ASSIGNMENT = Path(__file__).with_name("assignment-1.json").read_text(encoding="utf-8")
ENDLESS = "".join(
    f"""
[runs.slow{seed}]
data = "mammoth"
method = "tsne"
seed = {seed}

[[steps]]
id = "slow{seed}"
title = "Slow"
start = "slow{seed}"
text = "{{now.trustworthiness}}"
"""
    for seed in range(1000, 1200)
)


@pytest.fixture(autouse=True)
def nothing_remembered():
    auditing.checked_assignment.cache_clear()


def checked(text, run):
    context = copy_context()
    context.run(runner.set, run)
    return context.run(auditing.checked_assignment, text)


def test_an_endless_audit_is_ended_and_the_file_refused(monkeypatch):
    file, lane = formats.read(ASSIGNMENT.encode()), Lane(only_when_idle=False)
    files = file.own_lessons["every-kind"]
    files["every-kind.toml"] += ENDLESS.encode()
    monkeypatch.setattr(auditing, "AUDIT_SECONDS", 3)
    with pytest.raises(InputError, match="too long to check"):
        checked(formats.written(file), lambda stage, rows, job: lane.run(job, lambda report: None))
    assert not any(worker.alive for worker in lane.idle)


def test_a_class_that_opens_one_file_at_once_waits_for_one_audit():
    audits = []

    def run(stage, rows, job):
        audits.append(stage)
        time.sleep(0.2)
        return job(progress=no_progress)

    with ThreadPoolExecutor(10) as students:
        assignments = set(students.map(checked, [ASSIGNMENT] * 10, [run] * 10))
    assert len(assignments) == len(audits) == 1


@pytest.mark.parametrize(
    ("limit", "cause"), [("READING_SECONDS", "too long"), ("MOST_BYTES", "unpack to over")]
)
def test_the_server_reads_no_lesson_that_is_too_slow_to_read_or_too_large(monkeypatch, limit, cause):
    def run(stage, rows, job):
        size = job(progress=no_progress)
        monkeypatch.delattr(auditing, "opened")  # What follows happens in the server.
        return size

    monkeypatch.setattr(auditing, limit, -1)
    with pytest.raises(InputError, match=cause):
        checked(ASSIGNMENT, run)


def test_its_tables_count_against_the_budget_for_uploads(monkeypatch):
    monkeypatch.setattr(upload_budget, "BUDGET", 100)
    with pytest.raises(InputError, match="no room"):
        auditing.checked_assignment(ASSIGNMENT)
