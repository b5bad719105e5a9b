"""Parse a Python file into top-level declarations, recovering from syntax errors."""

import ast
import re
import warnings
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import batched, pairwise

from trickfold.classroom.diagnostics import (
    Code,
    Diagnostic,
    Location,
    build_diagnostic,
    join_lines,
)
from trickfold.classroom.execution.characters import suggest_character_fixes
from trickfold.classroom.execution.program import WILDCARD_NAME, Declaration
from trickfold.classroom.execution.protocol import NoCompile, NotRun, Unimplemented
from trickfold.classroom.execution.style_warnings import StyleWarning
from trickfold.classroom.languages.python.style import (
    ModuleNames,
    collect_module_names,
    find_mutated_names,
    find_style_warnings,
)
from trickfold.classroom.name_analysis import (
    SOURCE,
    find_free_names,
    has_functions,
    has_recursion,
    list_bound_names,
)
from trickfold.classroom.specification.versions import explain_newer_syntax

MAX_JOINED_CHUNKS = 40
"""The most chunks that are joined in an attempt to parse one statement."""
MAX_SYNTAX_ERRORS = 100
"""After this many syntax errors, the rest of the file or cell is treated as one chunk."""
MAX_MUTATION_WARNINGS = 40
"""The most style warnings that a global name gets from the statements that mutate it."""
CELL_MARKER_PATTERN = re.compile(r"# %% box: (.+)")
"""The line that begins each cell of a file from a site. A syntax error affects only its cell."""
_STATEMENT_START_PATTERN = re.compile(
    r"(?!(?:else|elif|except|finally|return)\b|\.\.\. )[^\s#)\]}]"
)
_DEFINITION_PATTERN = re.compile(
    r"^\s*(?:>>> *)?(?:async\s+)?(?:def|class)\s+(\w+)|\Atype\s+(\w+)|\A(\w+)\s*[:=(]", re.MULTILINE
)
_IMPORT_PATTERN = re.compile(r"\s*(?:lazy\s+)?(?:from|import)\b")

# Suppress compiler warnings about the submission, such as for the invalid escape "\d".
warnings.filterwarnings("ignore", module=SOURCE)


@dataclass(frozen=True)
class _FileContext:
    """The file-wide information that is needed to build one declaration."""

    lines: Sequence[str]
    names: ModuleNames
    mutation_warnings: Mapping[str, list[StyleWarning]]
    """For each global name, the style warnings of the statements that mutate its value."""


def parse_python_declarations(source: str, file: str) -> list[Declaration]:
    """Return the top-level declarations of `source`. Error messages name it as `file`.

    Code that does not parse becomes a declaration whose `failure` is set.
    """
    lines = source.split("\n")
    cell_starts = [
        index for index, line in enumerate(lines) if index and CELL_MARKER_PATTERN.fullmatch(line)
    ]
    chunks = [
        chunk
        for cell in pairwise([0, *cell_starts, len(lines)])
        for chunk in _split_into_chunks(lines, *cell)
    ]
    statements = [
        node for _, _, tree in chunks if isinstance(tree, ast.Module) for node in tree.body
    ]
    module_names, mutation_warnings = (
        collect_module_names(statements),
        defaultdict[str, list[StyleWarning]](list),
    )
    for statement in statements:
        for name in find_mutated_names(statement):
            mutation_warnings[name] += _collect_style_warnings([statement], module_names)
    context = _FileContext(lines, module_names, mutation_warnings)
    parsed: list[Declaration] = []
    for start, end, tree in chunks:
        if not isinstance(tree, ast.Module):
            parsed.append(
                _build_invalid_declaration("\n".join(lines[start:end]), start + 1, tree, file)
            )
            continue
        for group in _group_statements_sharing_line(tree.body):
            parsed.append(_build_declaration(group, context))
            has_previous_in_cell = len(parsed) > 1 and bisect(
                cell_starts, parsed[-2].line - 1
            ) == bisect(cell_starts, start)
            if has_previous_in_cell and (return_node := _find_return_outside_function(group[0])):
                parsed[-2:] = _merge_unindented_return_as_error(parsed[-2:], return_node, file)
    return [*parsed, *_find_misplaced_future_imports(statements, file)]


def _find_return_outside_function(node: ast.AST) -> ast.Return | None:
    """Return the first `return` statement in `node` that is outside any function, if any."""
    if isinstance(node, ast.Return):
        return node
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.expr):
        return None
    return next(filter(None, map(_find_return_outside_function, ast.iter_child_nodes(node))), None)


def _merge_unindented_return_as_error(
    last_two: list[Declaration], return_node: ast.Return, file: str
) -> list[Declaration]:
    """Merge `last_two` into a failed declaration if the first of them defines a function.

    The second contains `return_node`, which was meant to be part of that function.
    """
    previous = last_two[0]
    if not (previous.has_functions and previous.defines):
        return last_two
    message = t"{Location(return_node.lineno, file)}: SyntaxError: 'return' outside function"
    hint = t"Indent {Location(last_two[1].line)}, so that it is a part of {previous.defines[0]}."
    error = NoCompile(build_diagnostic(message), build_diagnostic(hint))
    return [replace(previous, failure=previous.failure or error)]


def _find_misplaced_future_imports(
    statements: Sequence[ast.stmt], file: str
) -> Iterator[Declaration]:
    """Yield a failed declaration for each `__future__` import that follows other code.

    This is the only syntax error that needs the whole file to detect. It fails no task, but Python
    would reject the file.
    """
    code = [
        statement
        for statement in statements
        if not isinstance(getattr(statement, "value", 0), ast.Constant)
    ]
    for previous, statement in pairwise(code):
        if _is_future_import(statement) and not _is_future_import(previous):
            reason = "SyntaxError: from __future__ imports must come before any other code"
            message = build_diagnostic(t"{Location(statement.lineno, file)}: {reason}")
            yield Declaration(statement.lineno, "", failure=NoCompile(message))


def _is_future_import(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.ImportFrom) and statement.module == "__future__"


def parse_declaration_ast(declaration: Declaration) -> ast.Module:
    """Return the AST of `declaration`, with its file's line numbers. It must have no `failure`."""
    return ast.increment_lineno(ast.parse(declaration.text, SOURCE), declaration.line - 1)


def _parse_lines(lines: Sequence[str], start: int, end: int) -> ast.Module | Exception:
    """Return the AST of `lines[start:end]`, or the exception that parsing raised."""
    try:
        return ast.increment_lineno(ast.parse("\n".join(lines[start:end]), SOURCE), start)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return error


def parse_valid_statements(source: str) -> list[ast.stmt]:
    """Return the top-level statements of `source`, skipping any that do not parse."""
    lines = source.split("\n")
    trees = (
        tree
        for _, _, tree in _split_into_chunks(lines, 0, len(lines))
        if isinstance(tree, ast.Module)
    )
    return [statement for tree in trees for statement in tree.body]


def _split_into_chunks(
    lines: Sequence[str], start: int, stop: int
) -> Iterator[tuple[int, int, ast.Module | Exception]]:
    """Split `lines[start:stop]` into chunks, and yield `(start, end, AST or error)` for each.

    Each unindented line may begin a statement. It may also be inside a multi-line string, so a
    chunk that does not parse is retried together with the chunks that follow it.
    """
    if isinstance(whole_tree := _parse_lines(lines, start, stop), ast.Module):
        yield start, stop, whole_tree
        return
    code_lines = [
        (index, line)
        for index, line in enumerate(lines[start:stop], start)
        if line.strip()[:1] not in ("", "#")
    ]
    statement_starts = [
        index
        for (_, previous_line), (index, line) in pairwise(code_lines)
        if _STATEMENT_START_PATTERN.match(line) and previous_line[0] != "@"
    ]
    boundaries, error_count = [stop, *reversed(statement_starts)], 0
    while boundaries:
        attempts = (
            (end, _parse_lines(lines, start, end))
            for end in boundaries[: -MAX_JOINED_CHUNKS - 1 : -1]
        )
        end, tree = first_attempt = next(attempts)
        if not isinstance(tree, ast.Module):
            index = start + (getattr(tree, "lineno", None) or 1) - 1
            if (
                start < index < end
                and re.match(r"\s+def ", lines[index])
                and isinstance(tree, IndentationError)
            ):
                boundaries.append(index)  # a top-level function that is indented by mistake
                continue
            end, tree = next(
                (attempt for attempt in attempts if isinstance(attempt[1], ast.Module)),
                first_attempt,
            )
            error_count += not isinstance(tree, ast.Module)
            end = stop if error_count > MAX_SYNTAX_ERRORS else end
        yield start, end, tree
        start = end
        while boundaries and boundaries[-1] <= end:
            boundaries.pop()


def _group_statements_sharing_line(statements: Sequence[ast.stmt]) -> list[list[ast.stmt]]:
    """Return `statements` in groups, such that statements that share a line are in one group."""
    groups: list[list[ast.stmt]] = []
    for statement in statements:
        if groups and groups[-1][-1].end_lineno == statement.lineno:
            groups[-1].append(statement)
        else:
            groups.append([statement])
    return groups


def _build_declaration(group: Sequence[ast.stmt], context: _FileContext) -> Declaration:
    """Return the declaration for `group`, a group of statements that parsed.

    A global collection also gets the style warnings of the statements that mutate it.
    """
    first_line = min(node.lineno for node in (group[0], *getattr(group[0], "decorator_list", ())))
    text = "\n".join(context.lines[first_line - 1 : group[-1].end_lineno])
    defines = tuple(name for statement in group for name in list_bound_names(statement))
    mutation_warnings = (
        warning
        for name in defines
        for warning in context.mutation_warnings.get(name, [])[:MAX_MUTATION_WARNINGS]
    )
    style_warnings = tuple({*_collect_style_warnings(group, context.names), *mutation_warnings})
    return Declaration(
        line=first_line,
        text=text,
        defines=defines,
        uses=find_free_names(text),
        style_warnings=style_warnings,
        stub_reply=_detect_stub(group[0]),
        is_global_data=any(isinstance(node, ast.Assign | ast.AnnAssign) for node in group),
        has_functions=any(map(has_functions, group)),
        has_recursion=any(map(has_recursion, group)),
    )


def _detect_stub(statement: ast.stmt) -> Unimplemented | None:
    """Return `Unimplemented` if `statement` is a function that only raises NotImplementedError."""
    match statement:
        case ast.FunctionDef(
            body=[ast.Raise(ast.Name("NotImplementedError")) as body]
            | [ast.Expr(ast.Constant()), ast.Raise(ast.Name("NotImplementedError")) as body]
        ):
            message = t"it raises NotImplementedError{Location(body.lineno, is_parenthetical=True)}"
            return Unimplemented(build_diagnostic(message, Code.STUB_BODY))
    return None


def _collect_style_warnings(
    statements: Sequence[ast.stmt], module_names: ModuleNames
) -> list[StyleWarning]:
    """Return the style warnings for `statements`, or none if they are nested too deeply."""
    try:
        return [
            warning
            for statement in statements
            for warning in find_style_warnings(statement, module_names)
        ]
    except RecursionError:
        return []


def _build_invalid_declaration(text: str, line: int, error: Exception, file: str) -> Declaration:
    """Return the declaration for `text`, which starts at `line` and raised `error` when parsed."""
    location = Location(line + (getattr(error, "lineno", None) or 1) - 1, file)
    description = t"{location}: {type(error).__name__}: {_describe_parse_error(error, line)}"
    source_line = (getattr(error, "text", None) or "").strip()[:200]
    message = join_lines(build_diagnostic(description), source_line and f"    {source_line}")
    if version_message := explain_newer_syntax(error):
        not_run = NotRun(join_lines(version_message, message), line=location.line)
        return Declaration(line, text, _guess_defined_names(text), failure=not_run)
    failure = NoCompile(message, _suggest_syntax_fix(error))
    return Declaration(line, text, _guess_defined_names(text), failure=failure)


def _describe_parse_error(error: Exception, first_line: int) -> Diagnostic:
    """Return CPython's message for `error`, whose line numbers count from `first_line`."""
    message = getattr(error, "msg", None) or str(error) or "it is nested too deeply"
    text, *numbers_and_texts = re.split(r"\bline (\d+)", message)
    template = t"{text}"
    for number, text in batched(numbers_and_texts, 2, strict=True):
        template += t"{Location(int(number) + first_line - 1)}{text}"
    return build_diagnostic(template)


def _suggest_syntax_fix(error: Exception) -> str:
    """Return a hint on how to fix the syntax error `error`, or "" if there is none."""
    source_line = (getattr(error, "text", None) or "").rstrip()
    if source_line.lstrip().startswith(">>>"):
        return "Delete each >>> and ... at the start of a line. They are Python's prompts."
    if isinstance(error, IndentationError) and re.match(r"\s+def ", source_line):
        return "Move the def to the margin, and its body as far to the left."
    if "expected an indented block" in str(error):
        is_error_on_header = f"on line {getattr(error, 'lineno', 0)} (" in str(error)
        lines_to_indent = (
            "the lines below it" if is_error_on_header else "that line, and the rest of its block,"
        )
        return f"Indent {lines_to_indent} by four more spaces."
    return "\n".join(suggest_character_fixes(source_line) if "invalid" in str(error) else ())


def _guess_defined_names(text: str) -> tuple[str, ...]:
    """Return the names that the unparsable `text` appears to define, from how it begins."""
    if _IMPORT_PATTERN.match(text):
        if isinstance(
            eager_import := _parse_lines([text.removeprefix("lazy").strip()], 0, 1), ast.Module
        ):
            return tuple(
                name for statement in eager_import.body for name in list_bound_names(statement)
            )
        return (WILDCARD_NAME,)
    definition_match = _DEFINITION_PATTERN.search(text)
    if definition_match is None:
        return ()
    function, alias, variable = definition_match.groups()
    is_call = variable and definition_match[0].endswith("(")
    return () if is_call else (function or alias or variable,)


def extract_literals(declaration: Declaration) -> Iterator[int | str]:
    """Yield the integer and string literals in `declaration`.

    Expressions such as `10**9`, `1 << 20` and `1e9` count as integers, since a sentinel value is
    often written that way.
    """
    for node in ast.walk(parse_declaration_ast(declaration)):
        match node:
            case ast.BinOp(ast.Constant(int(base)), ast.Pow(), ast.Constant(int(exponent))):
                if exponent < 100:
                    yield base**exponent
            case ast.BinOp(ast.Constant(int(number)), ast.LShift(), ast.Constant(int(shift))):
                if shift < 300:
                    yield number << shift
            case ast.Constant(float(number)) if number.is_integer():
                yield int(number)
            case ast.Constant(int() | str() as value):
                yield value
