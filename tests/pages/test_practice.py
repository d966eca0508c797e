"""The Practice page as the server makes it: what it sends, stores and refuses."""

import re
from dataclasses import replace
from html import unescape

import orjson
import pytest

from pages.visiting import do
from umap_lab.core.types import InputError
from umap_lab.lab.quantities import QUANTITIES
from umap_lab.lab.snapshot import Snapshot
from umap_lab.pages.page import Outcome, Said
from umap_lab.pages.practice import Practice, open_practice
from umap_lab.pages.views import VIEWS
from umap_lab.pages.visitor import Visitor
from umap_lab.practice import sets
from umap_lab.practice.drill import Drill
from umap_lab.practice.kinds import KINDS

SEEDS = "1346"  # Between them, they meet duplicates, a trial σ, a one-way edge and both rescalings.
EDGES = {"u", "w", "edges", "degree", "component", "components"}
FORCES = {"q", "pair_loss", "tension", "loss"}
GIVEAWAYS = {
    "neighbors": {"others_kept", "source_rank", *EDGES},
    "rho": {"rho", *EDGES},
    "weight": {"trial_u", *EDGES},
    "row_sum": {"row_sum", "trial_sum", "trial_u", "target", *EDGES},
    "sigma": {"sigma", "row_sum", "target", *EDGES},
    "union": {"w", "edges"},
    "components": EDGES,
    "q": FORCES,
    "loss": FORCES - {"q"},
    "force": FORCES,
    "rescale_all": EDGES,
    "rescale_one": EDGES,
}
FORMAT_1 = """{"format": 1, "seed": "Ada",
  "places": {"ada": {"kind": "union", "returned": true, "work": {
    "rho": {"round": 0, "attempts": 1, "said": "1.836", "slip": "", "hints": 0, "outcome": "right"},
    "union": {"round": 1, "attempts": 2, "said": "0.4", "slip": "mean", "hints": 1, "outcome": "open"}}}},
  "skills": {"rho": {"finished": 3, "streak": 3, "due": null},
    "union": {"finished": 1, "streak": 0, "due": 4}}}"""

every_kind = pytest.mark.parametrize("kind", KINDS)


def opened(stored=None, **fields):
    return Visitor(open_practice({}, {"practice": stored} if stored else {}, fields))


def practice(drill):
    """With the Numbers drawer open, where an answer could most easily slip out."""
    visitor = Visitor(Outcome(Practice(drill=drill)))
    do(visitor, "show_numbers", shown=True)
    return visitor


def frames_while_open(seed, kind):
    """All that a learner can bring on screen without the right answer."""
    page = practice(Drill.begin(seed).choose(kind))
    exercise = page.page.drill.exercise
    yield page.render()
    for slip in exercise.slips:
        if page.page.picking:
            page.page = replace(page.page, picked=frozenset(slip.answer))
        is_choice = exercise.form.name == "choice"
        do(page, "answer", value=str(exercise.form.options.index(slip.answer) if is_choice else slip.answer))
        yield page.render()
    for _ in exercise.hints:
        do(page, "hint")
    do(page, "choose", ref=":".join([exercise.card.name, *map(str, exercise.card.args)]))
    for tab in VIEWS:
        do(page, "show_tab", tab=tab)
        yield page.render()
    for row, name in enumerate(exercise.settings.dataset.ids):
        if not page.page.picking or name in page.page.picking.options:
            do(page, "pick", row=row)
            yield page.render()


def sent(frame):
    """Every region with its attributes, the plots' data, the sliders, the links and what is stored."""
    return unescape(orjson.dumps(frame, default=str, option=orjson.OPT_SERIALIZE_NUMPY).decode()).replace(
        "−", "-"
    )


def holds(text, value):
    """Whether the value stands in the text, rounded to three decimals or more."""
    numbers = set(re.findall(r"\d+\.\d{3,}", text))
    return any(abs(float(n) - value) <= max(0.51 * 10 ** -len(n.split(".")[1]), 1e-9) for n in numbers)


@every_kind
def test_the_asked_number_is_sent_only_once_it_is_answered(kind):
    for seed in SEEDS:
        exercise = sets.exercise(seed, kind)
        page = practice(Drill.begin(seed).choose(kind).hint().hint().hint())
        # A choice or a pick turns on the number in its last step with a result.
        asked = [step.result for step in exercise.steps if step.result][-1]
        if "." not in asked.text or asked.text in [given.text for given in exercise.givens]:
            continue  # A count, or one of the givens, as ρ is. The next two tests cover those.
        value = QUANTITIES[asked.ref.name].value(Snapshot(exercise.solved), *asked.ref.args)
        assert holds(sent(page.render()), value)
        assert not any(holds(sent(frame), value) for frame in frames_while_open(seed, kind)), seed


@every_kind
def test_no_giveaway_is_drawn_or_even_looked_up(kind, monkeypatch):
    # Seeds of its own, so that no bench is taken from the cache
    exercises = {seed: sets.exercise(seed, kind) for seed in ("Ann", "Ben")}
    for name in GIVEAWAYS[kind]:
        monkeypatch.setitem(QUANTITIES, name, replace(QUANTITIES[name], value=None, derive=None))
    for seed, exercise in exercises.items():
        for frame in frames_while_open(seed, kind):
            assert "data-ref" not in sent(frame)
            assert frame.plots.keys() <= {"source", "map", "number-line"}
            assert not any(line.arrow for plot in frame.plots.values() for line in plot.lines)
            if "edges" in GIVEAWAYS[kind]:
                assert {line.rows for line in frame.plots["source"].lines} <= {exercise.pair, None}
                assert "edges" not in frame.plots["source"].description
                assert " and P" not in frame.regions["tabs"]  # No list of neighbors


@every_kind
def test_an_open_page_would_be_the_same_if_the_answer_were_another(kind, monkeypatch):
    def page():
        return sent(practice(Drill.begin("1").choose(kind).hint().hint()).render())

    honest, exercise = page(), sets.exercise("1", kind)
    other = replace(exercise, answer=exercise.slips[0].answer, slips=(), steps=(), card=None, changed=None)
    monkeypatch.setattr(sets, "exercise", lambda *arguments: other)
    assert page() == honest


@every_kind
def test_once_answered_every_tab_opens_and_nothing_is_hidden(kind):
    page = practice(Drill.begin().choose(kind).hint().hint().hint())
    assert "card-title" in page.render().regions["card"]
    for tab in re.findall(r'data-tab="(.+?)"', page.render().regions["tabs"]):
        do(page, "show_tab", tab=tab)
        tabs = page.render().regions["tabs"]
        assert f"panel-{tab}" in tabs and "hidden-value" not in tabs and "answer away" not in tabs


def test_once_answered_the_numbers_explain_themselves_and_sigma_turns():
    page = practice(Drill.begin().choose("sigma").hint().hint().hint())
    do(page, "show_tab", tab="calibration")
    do(page, "edit", name="sigma", value=3)
    do(page, "choose", ref="target", deeper=True)
    frame = page.render()
    assert frame.sliders["sigma"].value == 3 and "log₂ k = " in frame.regions["card"]


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("edit", {"name": "neighbors", "value": 5}),
        ("edit", {"name": "sigma", "value": 2}),
        ("edit", {"name": "nope", "value": 2}),
        ("film", {}),
        ("next_exercise", {}),
        ("pick", {"row": 99}),
        ("answer", {}),
        ("answer", {"value": ["1"]}),
        ("choose_kind", {"kind": "nope"}),
        ("reseed", {"seed": ""}),
        ("move", {}),
    ],
)
@pytest.mark.parametrize("kind", ["neighbors", "q"])
def test_a_refused_action_changes_nothing(kind, name, arguments):
    page = practice(Drill.begin().choose(kind))
    before = sent(page.render())
    with pytest.raises(InputError):
        page.act(name, arguments)
    assert sent(page.render()) == before


def test_stored_format_1_opens():
    page = opened(FORMAT_1)
    state, guide = page.page.drill, page.render().regions["guide"]
    assert (page.greeting, state.seed, state.kind.id, state.work.round) == ("", "Ada", "union", 1)
    assert state.skill("rho").mastered
    assert "That is the mean" in guide and "Hint 1" in guide and "Hint 2" not in guide
    assert opened(page.render().stored["practice"]).page.drill == state


def test_progress_about_a_kind_that_is_gone_still_opens():
    assert "Pick the neighbors" in opened(FORMAT_1.replace("union", "gone")).render().regions["guide"]


@pytest.mark.parametrize(
    "stored", ["{", "[]", FORMAT_1.replace('t": 1', 't": 2'), FORMAT_1.replace('"Ada"', '""')]
)
def test_unreadable_progress_is_reported_and_kept(stored):
    page = opened(stored)
    assert "could not be read" in page.greeting
    assert page.render().stored["unreadable:practice"] == stored


def test_a_link_chooses_the_seed_and_a_bad_one_loses_nothing():
    assert opened(FORMAT_1, seed="Bo & Cy").render().link == "?lesson=practice&seed=Bo+%26+Cy"
    page = opened(FORMAT_1, seed="x" * 99)
    assert "at most 80" in page.greeting and page.page.drill == opened(FORMAT_1).page.drill


def test_a_seed_stays_text():
    assert "<kbd>" not in opened(seed='"><kbd>').render().regions["guide"]


def test_an_outcome_says_what_to_record():
    page = practice(Drill.begin("1").choose("rho"))
    (said,) = do(page, "answer", value="77").record
    assert (said.part, said.attempt.answer, said.attempt.right) == ("exercise", "77", False)
    records = [do(page, "hint").record for _ in range(3)]
    assert records == [(), (), (Said("exercise"),)]


def test_a_fixed_seed_cannot_be_changed_or_seen():
    page = Visitor(Outcome(Practice(drill=Drill.begin("secret"), seed_is_fixed=True)))
    with pytest.raises(InputError):
        do(page, "reseed", seed="2")
    screen = replace(page.render(), stored={})
    assert screen.link == "?lesson=practice"
    assert "secret" not in sent(screen)  # It would print the key.


def test_a_tap_made_before_the_next_exercise_is_not_for_it():
    page = practice(Drill.begin("1").choose("rho"))
    moments = [page.moment]
    for action in ("hint", "hint", "hint", "next_exercise"):
        do(page, action)
        moments.append(page.moment)
    assert moments[0] == moments[1] == moments[2] and len(set(moments)) == 3
