"""Read the support files that an exercise lists in `Settings(support=...)`."""

import ast
from pathlib import Path

from trickfold.classroom.specification.top_level import InvalidExerciseError
from trickfold.files.text import read_small_file


def read_support_files(tree: ast.Module, file: str) -> dict[str, str]:
    """Return the text of each support file of the exercise `file`, by file name.

    The exercise cannot run without them, so their names are read from its AST, `tree`. Raise
    `InvalidExerciseError` if a name is invalid or a file is unreadable.
    """
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    settings_calls = (call for call in calls if ast.unparse(call.func).endswith("Settings"))
    support_nodes = [
        keyword.value
        for call in settings_calls
        for keyword in call.keywords
        if keyword.arg == "support"
    ]
    return {
        name: _read_support_file(name, file, node.lineno)
        for node in support_nodes
        for name in _parse_file_names(node)
    }


def _parse_file_names(node: ast.expr) -> list[str]:
    items = node.elts if isinstance(node, ast.Tuple | ast.List) else [node]
    names = [item.value for item in items if isinstance(item, ast.Constant)]
    if len(names) < len(items) or not all(isinstance(name, str) for name in names):
        raise InvalidExerciseError(
            node.lineno, 'support takes names in quotes, as in support=("course.sml",)'
        )
    return list(map(str, names))


def _read_support_file(name: str, file: str, line: int) -> str:
    if Path(name).name != name or name == Path(file).name:
        raise InvalidExerciseError(
            line, f"a support file is another file in this directory; not {name}"
        )
    try:
        return read_small_file(str(Path(file).with_name(name)))
    except ValueError as error:
        raise InvalidExerciseError(
            line, f"the support file {name} cannot be read: {error}"
        ) from None
