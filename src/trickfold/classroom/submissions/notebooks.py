"""Converts a notebook to one source file, equivalent to running its cells in order in Jupyter.

Line numbers are preserved: anything that is not Python becomes a blank line.
"""

import ast
import json
import re
import warnings
from collections.abc import Collection, Iterator
from textwrap import dedent

from toolz import pipe

from trickfold.classroom.execution.protocol import NotRun
from trickfold.classroom.languages.python.declarations import parse_python_declarations

MAX_MAGICS, MAX_NON_CODE_CELL_LENGTH = 200, 20_000
LINE_NUMBER_NOTE = "lines are counted through the notebook's code cells"
_PYTHON_CELL_MAGICS = ("time", "capture", "prun")
"""Cell magics that run their body as Python and keep its definitions in the namespace."""
_CELL_MAGIC = re.compile(r"\s*%%(\S*)")
_PROMPT = re.compile(r" *(?:>>>|\.\.\.|In \[\d+\]:| *\.{3,}:)(?: |$)")
_LINE_MAGIC = re.compile(
    r"(?P<indent>\s*)(?P<target>[\w.,\[\]() ]+=\s*)?"
    r"(?:%(?:time|prun)(?: +-\S+)* +(?P<python>.+)|[%!].*|\?.*|[\w.*\[\]]+\?\??\s*)"
)

warnings.filterwarnings("ignore", module="<cell>")


def parse_cells(text: str) -> tuple[list[str], list[str]]:
    """Return the code cells and the non-code cells, such as Markdown, of the notebook `text`.

    Raise `ValueError` if `text` is not a Jupyter notebook.
    """
    try:
        cells = [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(text)["cells"]]
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise ValueError("this is not a notebook that Jupyter wrote") from error
    code = [re.sub(r"\r\n?", "\n", source) for cell_type, source in cells if cell_type == "code"]
    return code, [
        source[:MAX_NON_CODE_CELL_LENGTH] for cell_type, source in cells if cell_type != "code"
    ]


def convert_to_python(cells: list[str]) -> tuple[str, list[str]]:
    """Return the source code of `cells`, and a note on each cell that was not fully included.

    >>> convert_to_python(["%time x = 1", "%%html\\n  <p>", " y = !ls"])
    ('x = 1\\n\\n\\ny = []', [])
    """
    python_cells = [_strip_magics(cell) for cell in cells]
    validity = [
        _find_syntax_error(cell) is None or _needs_newer_python(cell) for cell in python_cells
    ]
    valid_source = "\n".join(
        cell for cell, is_valid in zip(python_cells, validity, strict=True) if is_valid
    )
    valid_declarations = [] if all(validity) else parse_python_declarations(valid_source, "")
    defined = {name for declaration in valid_declarations for name in declaration.defines}
    sources, notes = [], []
    for number, (cell, code, is_valid) in enumerate(
        zip(cells, python_cells, validity, strict=True), 1
    ):
        sources.append(code if is_valid else _recover_definitions(code, defined))
        if not is_valid:
            notes.append(f"code cell {number} does not compile")
        elif "def " in cell and not code.strip():
            notes.append(f"code cell {number} begins with {cell.split()[0][:40]}, so it is not run")
    return "\n".join(sources), notes


def _strip_magics(cell: str) -> str:
    lines = pipe(cell.split("\n"), _strip_prompts, _dedent_lines)
    if magic := _CELL_MAGIC.match("\n".join(lines)):
        if magic[1] not in _PYTHON_CELL_MAGICS:
            return "\n".join("" for _ in lines)
        magic_index = magic[0].count("\n")
        lines[magic_index] = ""
        body = _dedent_lines(lines)
        is_nested = _CELL_MAGIC.match("\n".join(body)) and magic_index < MAX_MAGICS
        return _strip_magics("\n".join(body)) if is_nested else _strip_line_magics(body)
    return _strip_line_magics(lines)


def _strip_prompts(lines: list[str]) -> list[str]:
    """Return `lines` without the prompts of a pasted interactive session."""
    if not _find_first_code_line(lines).lstrip().startswith((">>>", "In [")):
        return lines
    return [line[match.end() :] if (match := _PROMPT.match(line)) else line for line in lines]


def _dedent_lines(lines: list[str]) -> list[str]:
    """Return `lines` without the first line's indentation, and then without any common indentation.

    IPython removes the former, and its later versions remove the latter.
    """
    first_line = _find_first_code_line(lines)
    indent = first_line.removesuffix(first_line.lstrip())
    if not indent:
        return lines
    return dedent("\n".join(line.removeprefix(indent) for line in lines)).split("\n")


def _find_first_code_line(lines: list[str]) -> str:
    return next((line for line in lines if line.strip()[:1] not in ("", "#")), "")


def _strip_line_magics(lines: list[str]) -> str:
    """Return `lines` joined, with each line magic replaced by Python.

    Only a line with a syntax error can be a magic, so strings and bracketed text are unchanged.
    """
    lines = list(lines)
    for _ in range(MAX_MAGICS):
        index = _find_syntax_error("\n".join(lines))
        if (
            index is None
            or index >= len(lines)
            or not (magic := _LINE_MAGIC.fullmatch(lines[index]))
        ):
            break
        if not magic["python"]:
            for continuation_index in _find_continuation_lines(lines, index):
                lines[continuation_index] = ""
        placeholder = "[]" if magic["target"] else "pass"
        lines[index] = magic["indent"] + (magic["target"] or "") + (magic["python"] or placeholder)
    return "\n".join(lines)


def _find_continuation_lines(lines: list[str], index: int) -> list[int]:
    end = index
    while end + 1 < len(lines) and lines[end].endswith("\\"):
        end += 1
    return list(range(index + 1, end + 1))


def _find_syntax_error(code: str) -> int | None:
    """Return the zero-based line index of the first syntax error in `code`, or `None`."""
    try:
        ast.parse(code, "<cell>")
    except SyntaxError as error:
        return (error.lineno or 1) - 1
    except ValueError, RecursionError, MemoryError:
        return 0
    return None


def _needs_newer_python(cell: str) -> bool:
    """Return whether every syntax error in `cell` is valid syntax in a later Python."""
    errors = [
        declaration.failure
        for declaration in parse_python_declarations(cell, "")
        if declaration.failure
    ]
    return bool(errors) and all(isinstance(error, NotRun) for error in errors)


def _recover_definitions(cell: str, defined: Collection[str]) -> str:
    """Return the invalid `cell` with only the definitions of names that are not in `defined`.

    Jupyter runs none of such a cell. These definitions are kept so that they can be graded, or
    their syntax errors reported.
    """
    kept_lines = dict(_enumerate_new_definition_lines(cell, defined))
    return "\n".join(kept_lines.get(index, "") for index in range(cell.count("\n") + 1))


def _enumerate_new_definition_lines(
    cell: str, defined: Collection[str]
) -> Iterator[tuple[int, str]]:
    for declaration in parse_python_declarations(cell, ""):
        is_new = declaration.defines and not any(name in defined for name in declaration.defines)
        is_contained = not declaration.failure or declaration.text.lstrip().startswith(
            ("def ", "class ", "@")
        )
        if is_new and is_contained:
            yield from enumerate(declaration.text.split("\n"), declaration.line - 1)
