"""What the teacher sees of many answers at once."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from umap_lab.classroom.questions import Option, Question
from umap_lab.classroom.records import Answer, Kind, Student

MOST_NUMBERS = 4  # Rarer forecasts and picks share one bar.
RIGHT, OTHER = "\0right", "\0other"  # Keys of bars that gather answers. No choice, number or point has them.
STUCK_MINUTES, STUCK_EXPLANATIONS, STUCK_TRIES = 3, 2, 3


@dataclass(frozen=True)
class Bar:
    text: str
    right: bool
    counts: dict[str, int]  # By series


@dataclass(frozen=True)
class Spread:
    """One question's answers in one or more series, such as first tries and final ones."""

    question: Question
    totals: dict[str, int]
    bars: list[Bar]


@dataclass(frozen=True)
class CommonSlip:
    name: str
    students: int
    times: int


class Tally(NamedTuple):
    """One student's questions of one kind."""

    tried: int
    right_first: int  # At the first answer, and with no hint
    right: int  # In the end


def spread(question: Question, series: Mapping[str, list[Answer]], revealed: bool = True) -> Spread:
    """Choices are counted by id. One that the lesson has since dropped keeps its stored wording."""
    options = _options_of(question, revealed)

    def key_of(answer: Answer) -> str:
        if answer.choice:
            return answer.choice
        if answer.right and RIGHT in options:
            return RIGHT
        return OTHER if OTHER in options else answer.text

    counts = {name: Counter(map(key_of, answers)) for name, answers in series.items()}
    given = {key_of(a): Option(a.text, a.right) for answers in series.values() for a in answers}
    in_all_series = sum(counts.values(), Counter())
    others = [key for key, _ in in_all_series.most_common() if key not in options]
    groups = [(option, [key]) for key, option in options.items()]
    groups += [(given[key], [key]) for key in others[:MOST_NUMBERS]]
    if rarer := others[MOST_NUMBERS:]:
        groups.append((Option("Other answers", False), rarer))
    bars = []
    for option, keys in groups:
        in_each_series = {name: sum(counts[name][key] for key in keys) for name in series}
        bars.append(Bar(option.text, revealed and option.right, in_each_series))
    return Spread(question, {name: len(answers) for name, answers in series.items()}, bars)


def _options_of(question: Question, revealed: bool) -> dict[str, Option]:
    """The bars that are always there. Before Reveal, gathering the right answers would point to them."""
    if question.is_goal:
        return {RIGHT: Option("Reached the goal", True)}
    if question.form == "lasso" or (question.form == "pick" and question.on_a_crowd):
        if revealed:
            return {RIGHT: Option("The points asked for", True), OTHER: Option("Other points", False)}
        return {OTHER: Option("Marked on the picture", False)}
    if question.form == "number" and revealed:
        return {RIGHT: Option(f"{question.truth} or near", True)}
    return question.options


def first_answers(question: Question, students: Iterable[Student]) -> list[Answer]:
    return [said[0] for said in _replies(question, students)]


def final_answers(question: Question, students: Iterable[Student]) -> list[Answer]:
    return [said[-1] for said in _replies(question, students)]


def votes(question: Question, students: Collection[Student], latest: int) -> dict[str, list[Answer]]:
    """A round of voting, after the one before it."""
    return {
        f"Vote {n}": [vote for s in students if (vote := s.vote(question.lesson, question.step, n))]
        for n in (latest - 1, latest)
        if n > 0
    }


def _replies(question: Question, students: Iterable[Student]) -> Iterable[list[Answer]]:
    # Reaching a goal is worth as much after Reveal as before.
    replies = Student.said if question.is_goal else Student.counted
    return filter(None, (replies(s, question.lesson, question.step, question.kind) for s in students))


def tally(student: Student, kind: Kind) -> Tally:
    questions = [student.counted(lesson, step, kind) for lesson, step in student.questions(kind)]
    firsts = [answers[0] for answers in questions if answers]
    return Tally(
        tried=len(questions),
        right_first=sum(first.right and not first.hints for first in firsts),
        right=sum(any(answer.right for answer in answers) for answers in questions),
    )


def common_slips(students: Iterable[Student]) -> list[CommonSlip]:
    """Those that most students made come first."""
    made = Counter((answer.slip, s.id) for s in students for answer in s.answers if answer.slip)
    makers, times = Counter(slip for slip, _ in made), Counter(slip for slip, _ in made.elements())
    slips = [CommonSlip(slip, count, times[slip]) for slip, count in makers.items()]
    return sorted(slips, key=lambda slip: (-slip.students, -slip.times))


def why_stuck(student: Student, now: float, paced: float) -> str:
    """Why a student may need help; empty if nothing says so. Time before `paced` does not count."""
    spot = student.work.spot
    here = partial(student.said, spot.page, spot.step)
    if spot.phase == "explain" and (wrong := _wrong_run(here("explanation"))) >= STUCK_EXPLANATIONS:
        return f"{wrong} wrong explanations"
    if spot.phase == "try" and (wrong := _wrong_run(here("attempt"))) >= STUCK_TRIES:
        return f"{wrong} wrong tries"
    if spot.phase == "solve" and (wrong := _wrong_run(student.answers)) >= STUCK_TRIES:
        return f"{wrong} wrong in a row"
    minutes = int(now - max(student.work.since, paced)) // 60
    working = spot.phase in ("predict", "try", "explain", "solve")
    return f"{minutes} minutes here" if working and minutes >= STUCK_MINUTES else ""


def _wrong_run(answers: list[Answer]) -> int:
    """A wrong prediction is no sign of trouble, and a free answer is never wrong."""
    run = takewhile(lambda a: not a.right and a.kind not in ("prediction", "note"), reversed(answers))
    return len(list(run))


def labels(students: Iterable[Student]) -> dict[int, str]:
    """Each student's name, with their number if they share it."""
    everyone = list(students)
    uses = Counter(student.name.casefold() for student in everyone)
    return {s.id: f"{s.name} #{s.id}" if uses[s.name.casefold()] > 1 else s.name for s in everyone}
