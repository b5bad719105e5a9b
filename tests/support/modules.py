"""Four exercises on abstract types, with correct answers and mutants of them.

Each block of `right.txt` is one correct answer. Each block of `tuning.txt` or `blind.txt` is a
mutation: its header names an answer and the task that it breaks, and its two lines are a substring
of that answer and the replacement.
"""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from trickfold.classroom.grading.grader import Grader
from trickfold.classroom.specification.loader import find_exercise

from marked import grade_with, make_suite

EXERCISE_DIRECTORY = Path(__file__).parents[1] / "classroom/generation/weeks/modules"
EXERCISES = "fifo", "dictionary", "sets", "heap"


class Answer(NamedTuple):
    exercise: str
    file: str
    text: str
    mutated_task: str = ""


def parse_blocks(file_name):
    """Return (header fields, body) for each block of `file_name`. A header starts with `==`."""
    _, *parts = re.split(r"(?m)^== (.*)\n", (EXERCISE_DIRECTORY / file_name).read_text())
    return zip(map(str.split, parts[::2]), parts[1::2], strict=True)


def load_correct_answers(suffix):
    return [
        Answer(*header, text)
        for header, text in parse_blocks("right.txt")
        if header[1].endswith(suffix)
    ]


def load_mutants(file_name, suffix):
    """Yield a mutant for each mutation in `file_name` whose answer file ends with `suffix`."""
    correct_sources = {
        (answer.exercise, answer.file): answer.text for answer in load_correct_answers(suffix)
    }
    for (exercise, file, mutated_task), text in parse_blocks(file_name):
        if file.endswith(suffix):
            old, new = text.strip("\n").split("\n")
            assert old in correct_sources[exercise, file], old
            yield Answer(
                exercise, file, correct_sources[exercise, file].replace(old, new, 1), mutated_task
            )


@cache
def load_module_suite(exercise, seed=0):
    return make_suite(find_exercise(str(EXERCISE_DIRECTORY / f"{exercise}.py")), seed)


def grade_module_answer(language, answer, seed=0):
    grader = Grader(load_module_suite(answer.exercise, seed))
    return grade_with(grader, language, answer.text.replace('use "order.sml";', ""), answer.file)
