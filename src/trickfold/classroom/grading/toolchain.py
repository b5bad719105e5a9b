"""Selecting a compiler, and validating it and the instructor's files before any grading."""

import os
from contextlib import closing
from functools import cache
from threading import Event

from trickfold.classroom.execution.language import Language
from trickfold.classroom.execution.session import Session
from trickfold.classroom.generation.suite import TestSuite
from trickfold.classroom.grading.grader import Grader
from trickfold.classroom.languages.registry import LANGUAGES
from trickfold.classroom.languages.sml.language import COMPILERS, INSTALL_HINT, Sml
from trickfold.classroom.specification.loader import read_exercise
from trickfold.classroom.specification.options import CannotCheck

VALIDATION_SECONDS = 30
_SMOKE_TEST_EXERCISE = "def head(flag: bool) -> list[int]: return [1] if flag else []"
_SMOKE_TEST_ANSWER = "fun head flag = List.filter (fn _ => flag) [Int.max (0, 1)]"


def select_language(suffix: str, suite: TestSuite, compiler_name: str | None) -> Language:
    """Return the language of `suffix`, with `compiler_name` or else the first installed compiler.

    Raise `CannotCheck` if it cannot express `suite`, or the compiler is missing or broken.
    """
    language = LANGUAGES[suffix]
    language.validate_exercise(suite)
    return _select_compiler(compiler_name) if language.needs_compiler else language


def _select_compiler(name: str | None) -> Sml:
    candidates = [compiler for compiler in COMPILERS if name in (None, compiler.name)]
    if not candidates:
        raise CannotCheck(f"the compilers are smlnj and polyml, not {name!r}")
    for compiler in candidates:
        if compiler.is_installed:
            _run_smoke_test(compiler, compiler.build_command("")[0])
            return compiler
    missing = f"`{candidates[0].executable}`" if name else "SML compiler"
    raise CannotCheck(f"there is no {missing} on the PATH; {INSTALL_HINT}")


@cache
def _run_smoke_test(compiler: Sml, path: str) -> None:
    """Raise `CannotCheck` if `compiler` does not pass a known-correct submission.

    This prevents a broken installation from being reported as a student's failure. `path` is the
    compiler's executable, which is part of the cache key and of the error message.
    """
    grader = Grader(TestSuite(read_exercise(_SMOKE_TEST_EXERCISE, "proof.py")), VALIDATION_SECONDS)
    answer = compiler.parse_program("proof.sml", _SMOKE_TEST_ANSWER, {})
    try:
        failure = grader.grade_program(compiler, answer, Event()).functions["head"].message
    except CannotCheck as error:
        failure = str(error)
    if failure:
        reason = " ".join(failure.split())
        raise CannotCheck(
            f"{path} fails on a file that is known to be right; {INSTALL_HINT}. ({reason})"
        )


def validate_support_files(language: Language, grader: Grader) -> None:
    """Raise `CannotCheck` if one of the exercise's support files fails to load."""
    exercise, empty = grader.suite.exercise, language.parse_program("", "", {})
    if exercise.select_support_files(language.suffix):
        sandbox = grader.sandbox_policy
        session = Session(exercise, language, empty, VALIDATION_SECONDS, Event(), sandbox)
        with closing(session):
            session.start_empty_worker()


def validate_starter(suffix: str, suite: TestSuite, source: str) -> None:
    """Raise `CannotCheck` if the instructor's own SML makes the starter `source` fail to compile.

    With no compiler installed, nothing is checked.
    """
    exercise = suite.exercise
    has_own_code = exercise.select_support_files(suffix) or exercise.settings.sml_provided
    has_compiler = os.name == "posix" and any(compiler.is_installed for compiler in COMPILERS)
    if not (LANGUAGES[suffix].needs_compiler and has_own_code and has_compiler):
        return
    compiler = select_language(suffix, suite, None)
    starter = compiler.parse_program("the starter", source, dict.fromkeys(exercise.support, ""))
    with closing(Session(exercise, compiler, starter, VALIDATION_SECONDS, Event())) as session:
        session.select_task(exercise.tasks[0])
    if error := next(iter(session.load_failures.values()), session.whole_file_failure):
        raise CannotCheck(f"{exercise.file}: its SML starter does not compile: {error.message}")
