import pytest

from classroom.pages import Classroom
from classroom.school import School


@pytest.fixture
def classroom(tmp_path):
    made = Classroom(tmp_path / "classes.sqlite")
    yield made
    made.room.store.close()


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    with School(tmp_path_factory.mktemp("school") / "classes.sqlite") as running:
        yield running
