"""Reads a submitted file as Python, SML or a notebook, even if its name is misleading."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import PureWindowsPath

from trickfold.classroom.execution.program import Program
from trickfold.classroom.languages.registry import LANGUAGES
from trickfold.classroom.specification.model import Exercise
from trickfold.classroom.submissions import notebooks, suffixes
from trickfold.classroom.submissions.archives import Upload
from trickfold.classroom.submissions.submission import Submission
from trickfold.files.text import MEGABYTE, decode, small_source, small_text

MAX_NOTEBOOK_MB, MAX_NOTES, MAX_DEPENDENCIES = 20, 8, 50
_LANGUAGE_PATTERNS = {"py": r"(?m)^def \w+[(\[]", "sml": r"(?m)^[ \t]*(?:fun|datatype) \w.*="}
_NOTEBOOK = re.compile(rb'\W*\{\s*"(?:cells|metadata|nbformat\w*)"')


def read_upload(upload: Upload) -> Submission:
    """Return `upload` as a submission, whose language is empty if the file is not code.

    Raise one of `READ_ERRORS` if the file cannot be read.
    """
    prefix = upload.read(MEGABYTE + 1) if upload.read else upload.read_bytes(1)
    is_notebook = _NOTEBOOK.match(prefix.replace(b"\0", b"")[:99])  # UTF-16 has null bytes
    if not (is_notebook or suffixes.is_notebook(upload.name)):
        text = small_source(prefix)
        language = suffixes.infer_language(upload.name) or _detect_language(text)
        return Submission(upload.display_path, language, text)
    cells, non_code_cells = notebooks.parse_cells(decode(upload.read_bytes(MAX_NOTEBOOK_MB)))
    joined = small_text("\n".join(cells).encode(errors="replace"))
    text, notes = notebooks.convert_to_python(cells)
    if _detect_language(text) != "py" and _detect_language(joined) == "sml":
        return Submission(upload.display_path, "sml", joined, (notebooks.LINE_NUMBER_NOTE,))
    all_notes = (notebooks.LINE_NUMBER_NOTE, *notes[:MAX_NOTES])
    return Submission(
        upload.display_path,
        "py",
        text,
        all_notes,
        is_notebook=True,
        non_code_cells=tuple(non_code_cells),
    )


def _detect_language(text: str) -> str:
    return next(
        (language for language, pattern in _LANGUAGE_PATTERNS.items() if re.search(pattern, text)),
        "",
    )


def attach_dependencies(
    submission: Submission, exercise: Exercise, read_dependency: Callable[[str], str | None]
) -> Submission:
    """Return `submission` with the files that it imports or uses, transitively.

    `read_dependency` returns the text of a student's file, or `None`. The instructor's copy of a
    support file takes precedence.
    """
    if not submission.language:
        return submission
    parser, dependencies = LANGUAGES[submission.language], dict[str, str]()
    queue = list(dict.fromkeys(parser.list_imported_paths(submission.text, "")))
    for path in queue:
        if PureWindowsPath(path).name in exercise.support:  # accepts both path separators
            if not parser.has_exact_import_paths:  # so that its `use` is not an error
                dependencies[path] = ""
        elif len(dependencies) < MAX_DEPENDENCIES and (text := read_dependency(path)) is not None:
            dependencies[path] = text
            imported_paths = dict.fromkeys(parser.list_imported_paths(text, path))
            queue += [imported for imported in imported_paths if imported not in queue]
    return replace(submission, dependencies=dependencies)


def parse_submission(submission: Submission) -> Program:
    parser = LANGUAGES[submission.language]
    program = parser.parse_program(submission.file, submission.text, submission.dependencies)
    return replace(program, is_notebook=submission.is_notebook)


def find_markdown_definition(submission: Submission, name: str) -> str | None:
    """Return the location of a non-code cell that defines the function `name`, or `None`."""
    for number, cell in enumerate(submission.non_code_cells, 1):
        if re.search(rf"(?s)\bdef {re.escape(name)}[(\[].*\b(?:return|yield)\b", cell):
            return f"Markdown cell {number}"
    return None


def find_attempted_tasks(submission: Submission, exercise: Exercise) -> list[str]:
    """Return the names of the tasks that `submission` implements.

    The list is empty for an unmodified starter, a test file or a helper file.
    """
    implemented = (
        definition
        for definition in parse_submission(submission).definitions
        if not definition.stub_reply
    )
    names = {
        name
        for definition in implemented
        if not definition.is_import
        for name in definition.defines
    }
    unqualified_names = {name.rpartition(".")[2] for name in names}
    return [
        task.name
        for task in exercise.tasks
        if LANGUAGES[submission.language].get_task_name(task) in unqualified_names
    ]
