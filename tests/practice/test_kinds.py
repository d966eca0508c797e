"""Every kind over many seeds, checked by a student who has only the printed numbers and a calculator."""

import math
import re

import pytest

from umap_lab.practice import sets
from umap_lab.practice.answers import TOLERANCE, Choice, Points
from umap_lab.practice.drill import Drill
from umap_lab.practice.kinds import KINDS

SEEDS = [str(n) for n in range(200)]
TIE = 0.09  # Distances closer than this would be hard to tell apart.


@pytest.fixture(scope="module", params=KINDS)
def kind(request):
    """Runs all tests of one kind together, while its exercises are still in the cache."""
    return request.param


def sweep(kind, seeds=SEEDS):
    return {seed: sets.exercise(seed, kind) for seed in seeds}


class Printed:
    """All that an exercise says, read back from its text."""

    def __init__(self, exercise):
        self.prompt = exercise.prompt
        self.texts = {given.label: given.text for given in exercise.givens}
        self.named = re.findall(r"\*\*(P\d+)\*\*", self.prompt)
        self.me, self.other, *_ = [*self.named, None, None]

    def __getitem__(self, label):
        return float(self.texts[label])

    def stated(self, words):
        return float(re.search(rf"{words} (\d+(\.\d+)?)", self.prompt)[1])

    @property
    def k(self):
        return int(self.stated("k ="))

    @property
    def distances(self):
        return {label[:-1].split()[-1]: self[label] for label in self.texts if label.startswith("d(")}


def decay(d, rho, sigma):
    return math.exp(-max(0, d - rho) / sigma)


def nearest(distances, count):
    order = sorted(distances, key=distances.get)
    assert distances[order[count]] - distances[order[count - 1]] > TIE
    return frozenset(order[:count])


# A solver for each kind, under its id. It returns the answer, and what some of the slips would give.


def neighbors(p):
    if "other points only" in p.prompt:
        return nearest(p.distances, p.k), {"self-counted": nearest(p.distances, p.k - 1)}
    return nearest(p.distances, p.k - 1), {"self-not-counted": nearest(p.distances, p.k)}


def rho(p):
    apart = {name: d for name, d in p.distances.items() if d}
    [first] = nearest(apart, 1)
    kept = [p.distances[name] for name in nearest(p.distances, p.k)]
    zero = "rho-zero" if 0 in kept else "rho-self"
    return apart[first], {zero: 0, "rho-farthest": max(kept), "rho-mean": sum(kept) / p.k}


def weight(p):
    d, rho, sigma = p.distances[p.other], p[f"ρ({p.me})"], p[f"σ({p.me})"]
    u = decay(d, rho, sigma)
    if d < rho:
        return u, {"no-clamp": math.exp((rho - d) / sigma)}
    return u, {
        "rho-not-subtracted": math.exp(-d / sigma),
        "other-sigma": decay(d, rho, p[f"σ({p.other})"]),
        "row-normalized": u / math.log2(p.k),
    }


def row_sum(p):
    if not p.distances:
        return math.log2(p.k), {"sum-one": 1, "ln": math.log(p.k)}
    total, forgetful = (
        sum(decay(d, rho, p.stated("σ =")) for d in p.distances.values()) for rho in (p[f"ρ({p.me})"], 0)
    )
    return total, {"sum-one": 1, "rho-not-subtracted": forgetful}


def sigma(p):
    def verdict(target):
        assert abs(p["Row sum"] - target) > 0.04
        low = p["Row sum"] < target
        return f"{'Raise' if low else 'Lower'} σ: the sum is {'below' if low else 'above'} its target."

    low = p["Row sum"] < math.log2(p.k)
    return verdict(math.log2(p.k)), {"wrong-target": verdict(math.log(p.k) if low else p.k + 1)}


def union(p):
    u, v = p[f"u({p.me}→{p.other})"], p[f"u({p.other}→{p.me})"]
    return 1 - (1 - u) * (1 - v), {"mean": (u + v) / 2} | ({"sum": u + v, "maximum": max(u, v)} if v else {})


def components(p):
    pieces = []
    for label, kept in p.texts.items():
        piece = {label.split()[0], *kept.split(", ")}
        touched = [other for other in pieces if other & piece]
        pieces = [*(other for other in pieces if other not in touched), piece.union(*touched)]
    return len(pieces), {}


def q(p):
    apart, a, b = p[f"D({p.me}, {p.other})"], p["a"], p["b"]
    return 1 / (1 + a * apart ** (2 * b)), {"power-b": 1 / (1 + a * apart**b)}


def loss(p):
    w, q = p[f"w({p.me}, {p.other})"], p[f"q({p.me}, {p.other})"]
    pull, push = w * math.log(w / q), (1 - w) * math.log((1 - w) / (1 - q))
    return pull + push, {"no-repulsion": pull, "no-attraction": push}


def force(p):
    excess = p[f"w({p.me}, {p.other})"] - q(p)[0]
    assert abs(excess) > 0.04
    return "They pull together: q is below w." if excess > 0 else "They push apart: q is above w.", {}


def rescale_all(p):
    factor, d, rho, sigma = p.stated("multiplied by"), p.distances[p.other], p[f"ρ({p.me})"], p[f"σ({p.me})"]
    if "What is σ" in p.prompt:
        return factor * sigma, {"sigma-unscaled": sigma}
    return decay(d, rho, sigma), {"sigma-unscaled": decay(factor * d, factor * rho, sigma)}


def rescale_one(p):
    def distances(factor):
        scale = (factor, 1) if "multiplies F1" in p.prompt else (1, factor)
        places = {
            label.split()[0]: [by * float(x) for by, x in zip(scale, text[1:-1].split(","), strict=True)]
            for label, text in p.texts.items()
        }
        return {name: math.dist(place, places[p.me]) for name, place in places.items() if name != p.me}

    return nearest(distances(p.stated("point by")), 1), {"neighbors-unchanged": nearest(distances(1), 1)}


def typed(exercise, answer):
    if isinstance(exercise.form, Points):
        return " ".join(answer)
    return str(exercise.form.options.index(answer)) if isinstance(exercise.form, Choice) else f"{answer:.2f}"


def graded(seed, kind, answer):
    drill = Drill.begin(seed).choose(kind)
    return drill.answer(typed(drill.exercise, answer))[1]


def test_the_right_answer_passes_and_each_slip_is_named(kind):
    for seed, exercise in sweep(kind).items():
        right = graded(seed, kind, exercise.answer)
        assert (right.right, right.slip) == (True, ""), seed
        assert exercise.slips, seed
        for slip in exercise.slips:
            wrong = graded(seed, kind, slip.answer)
            assert (wrong.right, wrong.slip, wrong.slip_name) == (False, slip.id, slip.name), seed


def test_the_printed_numbers_lead_to_the_answer_and_to_the_slips(kind):
    for seed, exercise in sweep(kind).items():
        answer, slips = globals()[kind](Printed(exercise))
        assert graded(seed, kind, answer).right, seed
        assert {name: graded(seed, kind, slipped).slip for name, slipped in slips.items()} == {
            name: name for name in slips
        }, seed


def test_no_tie_decides_whom_the_points_in_question_keep(kind):
    for seed, exercise in sweep(kind).items():
        for settings in {exercise.settings, exercise.solved}:
            data, kept = settings.dataset, settings["neighbors"] - (settings["convention"] != "paper")
            kept = 1 if kind == "rescale_one" else kept  # It asks for the nearest only.
            asked = data.ids if kind == "components" else Printed(exercise).named
            # A directed weight depends on the row of its giver alone.
            for name in asked[:1] if kind in ("weight", "rescale_all") else asked:
                gaps = sorted(math.dist(data.points[data.row(name)], point) for point in data.points)
                assert [*gaps, math.inf][kept + 1] - gaps[kept] > TIE, seed


def test_the_worked_answer_holds_on_a_calculator_and_states_the_answer(kind):
    for seed, exercise in sweep(kind).items():
        assert all(step.error < TOLERANCE / 4 for step in exercise.steps), seed
        last = exercise.steps[-1]
        if exercise.form.name == "number":
            assert last.result.text == exercise.written(exercise.answer), seed
        elif exercise.form.name == "points":
            assert exercise.written(exercise.answer) in last.sentence, seed


def test_guessing_does_not_pay(kind):
    exercises = sweep(kind).values()
    answers = [typed(e, sorted(e.answer) if e.form.name == "points" else e.answer) for e in exercises]
    assert max(map(answers.count, answers)) < 0.5 * len(SEEDS)
    assert len({exercise.settings.dataset.points.tobytes() for exercise in exercises}) == len(SEEDS)


def test_a_plain_zero_is_not_taken_for_a_slip_in_the_decay():
    assert {graded(seed, "weight", 0).slip for seed in SEEDS[:40]} == {"", "duplicate-dropped"}


def test_every_usual_slip_comes_up_and_has_one_name():
    exercises = [exercise for kind in KINDS for exercise in sweep(kind, SEEDS[:15]).values()]
    met = {(slip.id, slip.name) for exercise in exercises for slip in exercise.slips}
    assert len(met) == len(dict(met))
    assert dict(met).keys() >= {
        *("sum-one", "ln", "rho-not-subtracted", "no-clamp", "rho-zero", "self-counted", "self-not-counted"),
        *("other-sigma", "mean", "sum", "maximum", "power-b", "no-repulsion"),
    }
