"""Send SML source to the compiler in a worker, and format its errors for students."""

import re

from trickfold.classroom.execution.protocol import Ok, Reply
from trickfold.classroom.execution.worker import (
    COMPILER_CRASHED,
    PROCESS_EXITED,
    Worker,
    WorkerDiedError,
)
from trickfold.classroom.languages.sml.tokens import DECLARATION_KEYWORDS
from trickfold.classroom.types.descriptor import SML_HARNESS

SOURCE_FILE = "submission.sml"
START_MARKER, DONE_MARKER = f"val () = {SML_HARNESS}.begun ()", f"val () = {SML_HARNESS}.done ()"
_INTERNAL_COMPILER_ERROR = re.compile(r"(?m)^(?:Error: Compiler bug:|Exception- InternalError)")


def run_source(worker: Worker, text: str, deadline: float, end: str = DONE_MARKER) -> Reply:
    """Compile and run `text`, then `end`, in `worker`.

    Return `Ok`, `NoCompile`, or `Crashed` if `text` starts with `START_MARKER` and then raises.
    Raise `WorkerDiedError` if the worker dies or the compiler reports an internal error.
    """
    (worker.directory / SOURCE_FILE).write_text(
        f"{text}; {end};", encoding="utf-8", errors="replace"
    )
    worker.send("run")
    outcome = worker.receive_reply(deadline)
    if outcome != Ok() and _INTERNAL_COMPILER_ERROR.search(read_compiler_output(worker)):
        raise worker.abort(COMPILER_CRASHED)
    return outcome


def compile_source(worker: Worker, text: str, deadline: float) -> Reply:
    """Like `run_source`, for a `text` that executes no student code.

    If the worker dies, `WorkerDiedError` therefore reports a compiler crash.
    """
    try:
        return run_source(worker, text, deadline)
    except WorkerDiedError as error:
        if error.failure is PROCESS_EXITED:
            raise WorkerDiedError(COMPILER_CRASHED) from None
        raise


def read_compiler_output(worker: Worker) -> str:
    """Return the compiler's latest output, with the worker's directory removed from paths."""
    return worker.read_file("messages").replace(f"{worker.directory}/", "")


def pad_to_line(line: int, text: str) -> str:
    """Return `text` padded to start at line `line + 1`, with its columns unchanged.

    Line 1 is reserved for the grader's own code.
    """
    return "\n" * line + text


def convert_to_declaration(text: str) -> str:
    """Return `text`, bound to `it` if it is a bare expression, which is legal only at top level."""
    return text if parse_keyword(text) in DECLARATION_KEYWORDS else f"val it = {text}"


def _read_compiler_errors(worker: Worker) -> list[str]:
    """Return the errors in the compiler's latest output, without its warnings."""
    diagnostics = re.split(rf"(?m)^(?={re.escape(SOURCE_FILE)}:)", read_compiler_output(worker))
    return [diagnostic for diagnostic in diagnostics if re.match(r"\S+ [Ee]rror", diagnostic)]


def read_error_lines(worker: Worker) -> list[int]:
    """Return the line number of each error in the compiler's latest output."""
    return [
        int(line)
        for error in _read_compiler_errors(worker)
        for line in re.findall(r"^\S+?:(\d+)", error)
    ]


def format_compile_errors(worker: Worker, file: str) -> str:
    """Return the compiler's first two errors, with locations in the student's `file`."""
    errors = "".join(_read_compiler_errors(worker)[:2])
    errors = re.sub(rf"(?s)Found near(?:(?!\n\S).)*?{SML_HARNESS}\.(?:begun|done).*", "", errors)
    ignored_prefixes = ("val ", "[", "uncaught", "  raised at")
    lines = [line for line in errors.splitlines() if not line.startswith(ignored_prefixes)]
    return clean_compiler_output("\n".join(lines), file).strip()


def clean_compiler_output(text: str, file: str) -> str:
    """Return compiler output `text` without harness names, and with locations mapped to `file`."""

    def format_location(location: re.Match[str]) -> str:
        lines = re.sub(r"(?<![.\d])\d+", lambda line: str(max(int(line[0]) - 1, 1)), location[1])
        return f"{file}:{lines}"

    cleaned = re.sub(rf"(?:\?\.)?{SML_HARNESS}[\w']*\.?|\?\.", "", text)
    cleaned = cleaned.replace("\a", "nothing")  # Poly/ML's end-of-input character
    return re.sub(rf"{re.escape(SOURCE_FILE)}:([\d.-]*)", format_location, cleaned)


def parse_keyword(text: str) -> str:
    """Return the first word of `text`, such as `fun` or `val`."""
    return re.split(r"\W", text.strip())[0]
