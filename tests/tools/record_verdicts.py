"""Print the verdict and the counterexample for every planted mistake and correct answer.

python tests/tools/record_verdicts.py > verdicts.txt

It uses three seeds. To see what a change to the autograder does, compare the output of two commits.
"""

import re
import sys
from functools import cache
from pathlib import Path

sys.path[:0] = [str(Path(__file__).parents[1] / "support")]

from trickfold.classroom.grading.grader import Grader
from trickfold.classroom.languages.python.language import PYTHON
from trickfold.classroom.languages.sml.language import POLYML
from trickfold.classroom.specification.loader import read_exercise

import modules
from helpers import ROOT
from marked import grade_with, make_suite
from mistakes import CORRECT_PYTHON, WRONG_PYTHON, WRONG_SML

WEEKS = modules.EXERCISE_DIRECTORY.parent


def read_solution(week, suffix):
    if week != "higher":
        return (WEEKS / f"{week}.{suffix}").read_text()
    page = (ROOT / "docs/exercises.md").read_text(encoding="utf-8")
    return re.search(rf"(?s)```{'python' if suffix == 'py' else 'sml'}\n(.*?)```", page)[1]


@cache
def load_suite(week, seed, task_name):
    return make_suite(read_exercise(read_solution(week, "py"), f"{week}.py"), seed, task_name)


def list_answers():
    """Yield the language, the week and the text of each answer that replaces one task."""
    for language, table in (PYTHON, WRONG_PYTHON), (PYTHON, CORRECT_PYTHON), (POLYML, WRONG_SML):
        for week, text in table.items():
            yield from ((language, week, line) for line in text.strip().split("\n"))
    for week in ("rare_tuning", "rare_aside", "rare_blind"):
        blocks = (WEEKS / f"{week}.txt").read_text().strip().split("\n\n")
        yield from ((PYTHON, week, block) for block in blocks)


def print_reports(seed):
    for language, week, answer in list_answers():
        suite = load_suite(week, seed, re.match(r"\w+ (\w+)", answer)[1])
        source = f"{read_solution(week, language.suffix)}\n{answer}\n"
        print(seed, repr(answer), grade_with(Grader(suite), language, source))
    for language in (PYTHON, POLYML):
        suffix = language.suffix
        wrong = [
            *modules.load_mutants("tuning.txt", suffix),
            *modules.load_mutants("blind.txt", suffix),
        ]
        for answer in (*modules.load_correct_answers(suffix), *wrong):
            print(
                seed,
                answer.exercise,
                answer.mutated_task,
                modules.grade_module_answer(language, answer, seed),
            )


if __name__ == "__main__":
    for recorded_seed in range(3):
        print_reports(recorded_seed)
