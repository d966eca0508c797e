"""An assignment from a browser. Anyone can send one, so its lessons get limited time and memory."""

import time
from threading import Condition

from cachetools import LRUCache, cached

from umap_lab.core.types import InputError, Progress
from umap_lab.data.limits import MAX_ROWS, MEGABYTE
from umap_lab.data.results import bytes_of
from umap_lab.homework import formats
from umap_lab.homework.assignment import Assignment, opened
from umap_lab.homework.formats import AssignmentFile
from umap_lab.lab.progress import OutOfTime, long_job
from umap_lab.pages.upload_budget import charge
from umap_lab.pages.views import VIEWS
from umap_lab.teaching.audit import audit

AUDIT_SECONDS = 120
READING_SECONDS = 10  # of the processor's time. The server reads the lessons too, once a worker has.
MOST_BYTES = 200 * MEGABYTE  # of data, in memory
ALL_ASSIGNMENTS = "assignments"  # They share the budget for uploads as one browser would.
TOO_SLOW = "Its lessons take too long to check, so please tell your teacher. Fewer runs or rows would help."


@cached(LRUCache(8), condition=Condition())
def checked_assignment(text: str) -> Assignment:
    """A teacher's lessons get the audit of any lesson file, once for all who open the same assignment."""
    file = formats.read(text.encode())
    if not isinstance(file, AssignmentFile):
        raise InputError("It is not an assignment.")
    if not file.own_lessons:
        return opened(file)
    try:
        # An audit may fit many maps, so it counts as the largest kind of job.
        size = long_job("Checking the assignment", MAX_ROWS, _audited_size, file, most_seconds=AUDIT_SECONDS)
    except OutOfTime:
        raise InputError(TOO_SLOW) from None
    if size > MOST_BYTES:
        raise InputError(f"Its tables unpack to over {MOST_BYTES // MEGABYTE} MB, which is the limit.")
    assignment = opened(file)
    charge(assignment, ALL_ASSIGNMENTS, size)
    return assignment


def _audited_size(file: AssignmentFile, progress: Progress) -> int:
    """Audit the teacher's own lessons, and return the bytes that their data takes."""
    began = time.process_time()
    lessons = [lesson for name, lesson in opened(file).course.items() if name in file.own_lessons]
    if time.process_time() - began > READING_SECONDS:
        raise InputError(TOO_SLOW)
    tables = {table for lesson in lessons for table in lesson.datasets}
    tables |= {run.original for lesson in lessons for run in lesson.runs.values()}
    size = sum(bytes_of(table, set()) for table in tables)
    for done, lesson in enumerate(lessons):
        progress(done / len(lessons))
        if problems := audit(lesson, VIEWS):
            raise InputError(
                f"Its lesson {lesson.id} has a mistake, so please tell your teacher. {problems[0]}"
            )
    return size
