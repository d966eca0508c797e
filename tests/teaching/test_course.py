"""The built-in course keeps its own rules."""

from umap_lab.teaching.answers import judge
from umap_lab.teaching.course import load_course

COURSE = load_course()
STEPS = [(lesson, step) for lesson in COURSE.values() for step in lesson.experiments.values()]


def test_each_lesson_has_its_part_and_purpose_and_takes_a_quarter_of_an_hour_at_most():
    files = {name: lesson.file for name, lesson in COURSE.items()}
    assert [name for name, file in files.items() if not (file.part and file.purpose)] == []
    assert [name for name, file in files.items() if file.minutes > 15] == []


def test_at_least_half_of_the_steps_are_answered_by_doing():
    def is_done(step):
        forms = set(step.forms.values())
        return bool(forms & {"number", "drag", "pick", "lasso"} or step.until)

    assert sum(is_done(step) for _, step in STEPS) >= len(STEPS) / 2


def test_neither_length_nor_place_gives_the_right_choice_away():
    by_luck, by_rule = 0, {"longest": 0, "shortest": 0, "first": 0, "second": 0, "last": 0}
    for lesson, step in STEPS:
        for part, choices in (("prediction", step.predictions), ("explanation", step.explanations)):
            if choices:
                by_length = sorted(choices, key=lambda choice: len(choice.text))
                guesses = (by_length[-1], by_length[0], choices[0], choices[1], choices[-1])
                by_luck += 1 / len(choices)
                for rule, guess in zip(by_rule, guesses, strict=True):
                    by_rule[rule] += judge(lesson, step.id, part, guess.id).right
    assert max(by_rule.values()) <= 1.4 * by_luck, by_rule
