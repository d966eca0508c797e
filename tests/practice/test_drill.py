import pytest

from umap_lab.core.types import InputError
from umap_lab.practice import sets
from umap_lab.practice.drill import MASTERY, MOST_SEEDS, Attempt, Drill
from umap_lab.practice.kinds import KINDS


def reply(drill, answer):
    form = drill.exercise.form
    if form.name == "choice":
        return drill.answer(str(form.options.index(answer)))
    return drill.answer(" ".join(answer) if form.name == "points" else str(answer))


def solved(drill):
    return reply(drill, drill.exercise.answer)[0]


def missed(drill):
    return solved(reply(drill, drill.exercise.slips[0].answer)[0])


def test_a_seed_gives_the_same_set_on_every_machine_and_in_every_version():
    """Printed keys and stored progress rely on it."""
    exercises = [sets.exercise("Ada", kind) for kind in KINDS]
    assert [exercise.written(exercise.answer) for exercise in exercises] == [
        "P1, P2, P5 and P7",
        "1.836",
        "0.710",
        "2.807",
        "Lower σ: the sum is above its target.",
        "0.266",
        "1",
        "0.248",
        "0.323",
        "They pull together: q is below w.",
        "0.578",
        "P5",
    ]


@pytest.mark.parametrize("typed", ["zoë  ng", " ZOË NG\n", "Zoe\u0308 Ng"])
def test_a_name_is_the_same_seed_however_it_is_typed(typed):
    assert sets.exercise(typed, "loss").answer == sets.exercise("Zoë Ng", "loss").answer


@pytest.mark.parametrize(
    ("seed", "words"), [(" ", "at least one"), ("x" * 81, "at most 80"), ("\0", "plain text")]
)
def test_a_bad_seed_is_refused(seed, words):
    with pytest.raises(InputError, match=words):
        Drill.begin(seed)


def test_right_answers_lead_through_the_set_in_order_and_on_to_fresh_points():
    drill, met = Drill.begin(), []
    for _ in range(len(KINDS) + 1):
        met.append(drill)
        drill = solved(drill).next()
    assert [each.number for each in met] == list(range(1, len(KINDS) + 2))
    assert [each.kind.id for each in met] == [*KINDS, "neighbors"]
    assert met[0].exercise.givens != met[-1].exercise.givens


def test_an_attempt_tells_the_slip_and_the_help_taken():
    drill = Drill.begin().choose("union").hint()
    mean = drill.exercise.slips[0]
    drill, attempt = drill.answer(said := f"{mean.answer:.3g}")
    assert attempt == Attempt("union", 6, said, False, 1, 1, "mean", "The mean for the union", said)
    assert "That is the mean of the two directions" in drill.slip.feedback
    drill, attempt = drill.answer("77")
    assert (attempt.attempt, attempt.slip, drill.slip) == (2, "", None)


def test_malformed_and_repeated_answers_are_no_attempts():
    drill = Drill.begin().choose("rho")
    with pytest.raises(InputError, match="not a number"):
        drill.answer("two")
    assert solved(drill).work.unaided
    with pytest.raises(InputError, match="last answer"):
        drill.answer("77")[0].answer("77,0")


def test_hints_come_in_steps_and_end_in_the_worked_answer():
    drill = Drill.begin()
    for count in range(1, len(drill.exercise.hints) + 1):
        drill = drill.hint()
        assert (drill.work.hints, drill.is_open) == (count, True)
    assert drill.hint().work.outcome == "shown"


def test_moves_out_of_turn_are_refused():
    drill = Drill.begin()
    for move in (drill.next, solved(drill).hint, lambda: solved(solved(drill)), lambda: drill.choose("nope")):
        with pytest.raises(InputError):
            move()


def test_mastery_takes_unaided_answers_in_a_row():
    drill = Drill.begin()
    for _ in range(MASTERY):
        assert not drill.skill("q").mastered
        drill = solved(drill.choose("q"))
    assert drill.skill("q").mastered
    assert missed(drill.choose("q")).skill("q").streak == 0
    assert solved(drill.choose("q").hint()).skill("q").streak == 0


def test_a_missed_kind_comes_back_until_it_is_solved_unaided():
    drill, met = Drill.begin(), []
    for finish in (missed, solved, solved, missed, solved, solved, solved, solved, solved, solved):
        met.append(drill.kind.id + "!" * drill.place.returned)
        drill = finish(drill).next()
    assert " ".join(met) == "neighbors rho weight neighbors! row_sum sigma neighbors! union components q"


def test_a_learner_who_misses_everything_still_meets_every_kind():
    drill = Drill.begin()
    for _ in range(2 * len(KINDS)):
        drill = missed(drill).next()
    assert all(drill.skill(kind).finished for kind in KINDS)


def test_leaving_an_exercise_does_not_wipe_its_hints():
    hinted = Drill.begin("Ada").choose("rho").hint()
    assert hinted.choose("q").choose("rho").work == hinted.work
    assert hinted.with_seed("Bo").with_seed("ADA").work == hinted.work


def test_mastery_outlasts_the_seed_and_only_the_latest_places_are_kept():
    drill = Drill.begin()
    for seed in range(MOST_SEEDS + 2):
        drill = solved(drill.with_seed(str(seed)))
    assert drill.skill("neighbors").streak == MOST_SEEDS + 2
    assert list(drill.progress.places) == [str(seed) for seed in range(2, MOST_SEEDS + 2)]
