"""All the Python that a browser needs, as one zip."""

import ast
import io
import subprocess
import sys
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import trickfold
from trickfold.classroom import CannotCheck
from trickfold.classroom.generation.cache import serialize_cases
from trickfold.classroom.generation.suite import TestSuite
from trickfold.classroom.languages.python.starter import generate_python_starter
from trickfold.classroom.specification.model import Exercise
from trickfold.classroom.specification.versions import find_newer_feature

LIBRARIES = "toolz", "returns", "typing_extensions", "platformdirs"
"""What the checker imports, on its way to mark Python. The browser gets our own copies."""
_REHEARSAL = """
import os, sys
sys.path.insert(0, os.path.abspath(".."))
from trickfold.classroom.generation.suite import TestSuite
from trickfold.classroom.specification.loader import find_exercise
try:
    TestSuite(find_exercise(sys.argv[1])).load_all_cases()
except Exception as error:
    sys.exit(str(error))
"""


def python_zip(suite: TestSuite) -> bytes:
    """It raises `CannotCheck` if the exercise would not run there."""
    data = io.BytesIO()
    with ZipFile(data, "w") as archive:
        for name, contents in _contents(suite):
            archive.writestr(ZipInfo(name), contents, ZIP_DEFLATED)  # which has no date
    if not suite.exercise.is_builtin:
        _refuse_newer_syntax(suite.exercise)
        _rehearse(suite.exercise, data)
    return data.getvalue()


def _contents(suite: TestSuite) -> Iterator[tuple[str, bytes | str]]:
    """trickfold, the libraries with their licences, and the exercise with its cases."""
    exercise, package = suite.exercise, Path(trickfold.__file__).parent
    for file in sorted(package.rglob("*.py")):
        yield file.relative_to(package.parent).as_posix(), file.read_bytes()
    for library in LIBRARIES:
        for path in distribution(library).files or ():
            is_code = path.suffix in (".py", ".bin") and "tests" not in path.parts
            if is_code or path.name.startswith("LICENSE"):
                yield str(path), path.read_binary()
    yield "starter", generate_python_starter(suite)
    for task in suite.graded_tasks:
        yield (
            f"cases/{task.name}",
            serialize_cases(exercise, task, suite.seed, suite.load_task_cases(task)),
        )
    yield "exercise/", ""
    if not exercise.is_builtin:
        for name, text in {**exercise.support, f"{exercise.name}.py": exercise.source}.items():
            yield f"exercise/{name}", text


def _refuse_newer_syntax(exercise: Exercise) -> None:
    for name, text in {
        exercise.file: exercise.source,
        **exercise.select_support_files("py"),
    }.items():
        if feature := find_newer_feature(ast.parse(text)):
            line, description = feature
            raise CannotCheck(
                f"{name}:{line}: a browser has Python 3.14, which lacks {description}"
            )


def _rehearse(exercise: Exercise, archive: io.BytesIO) -> None:
    """Run the solution on its cases, in a Python that has nothing but the zip."""
    with TemporaryDirectory() as folder:
        ZipFile(archive).extractall(folder)
        command = [sys.executable, "-I", "-S", "-c", _REHEARSAL, f"{exercise.name}.py"]
        done = subprocess.run(command, capture_output=True, cwd=Path(folder, "exercise"))
    if done.returncode:
        raise CannotCheck(
            f"{done.stderr.decode(errors='replace').strip()}\nThat would happen in a browser, "
            "which has only Python's own library, trickfold, toolz and returns, and the files that "
            "you name in Settings(support=...)"
        )
