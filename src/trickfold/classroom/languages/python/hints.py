"""Hints for the Python errors that beginners make most often."""

import ast
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from importlib import import_module
from traceback import walk_tb

from trickfold.classroom.execution.protocol import FILE_ACCESS_HINT
from trickfold.classroom.types.cards import ENUMS
from trickfold.classroom.types.descriptor import TypeDescriptor

COMMON_LIBRARIES = (
    *("functools", "itertools", "toolz", "math", "operator", "dataclasses", "collections"),
    *("returns.maybe", "returns.result", "returns.pipeline", "trickfold"),
)
"""The modules that a course is likely to use."""
_ITERATOR_AS_LIST_PATTERN = (
    r"'(filter|map|zip|generator|itertools.\w+)' (has no len|object is not subscr)"
)
_PROPERTY_CALLED_PATTERN = r"'(Seat|cached_property)' object is not callable"


def suggest_error_fix(error: BaseException, source: str = "") -> str:
    """Return a hint for `error`, or "" if there is none. `source` is the code that raised it.

    Some errors can be distinguished only by their message text.
    """
    match error:
        case NameError(name=str(name)):
            return _suggest_undefined_name_fix(name, source, _list_names_in_scope(error))
        case PermissionError():
            return FILE_ACCESS_HINT
        case ModuleNotFoundError() if sys.platform == "emscripten":
            return "These pages have Python's own library, trickfold, toolz and returns."
        case ModuleNotFoundError():
            return "If that is a file of yours, hand it in too."
        case TypeError() if "'_Nothing' object is not callable" in str(error):
            return "Nothing is a value already, so write it without brackets."
        case SyntaxError() if capture := re.search(r"name capture '(\w+)' makes", str(error)):
            return f"A plain name in a pattern fits anything. {_suggest_capture_fix(capture[1])}"
        case TypeError() if re.search(_ITERATOR_AS_LIST_PATTERN, str(error)):
            return "That is a lazy stream, and no list yet. Put list(...) round it first."
        case TypeError() if re.search(_PROPERTY_CALLED_PATTERN, str(error)):
            return "The next seat is seat.next, with a seat before the dot and no brackets after."
        case TypeError() if "reduce() arg 2 must support iteration" in str(error):
            return "reduce takes the items before the first state: reduce(step, items, state)."
        case AttributeError() if member_hint := _suggest_enum_member(error):
            return member_hint
        case AttributeError(name=str(name)) if closest := _find_closest_name(name, dir(error.obj)):
            return f"Did you mean {closest}?"
    return ""


def _suggest_capture_fix(name: str) -> str:
    """Return the pattern that was probably intended instead of the capture pattern `name`."""
    if name == "Nothing":
        return "Write Maybe.empty."
    for enum_class in ENUMS:
        if name.upper() in enum_class.__members__:
            return f"Write {enum_class.__name__}.{name.upper()}."
    return f"A class needs brackets, as in {name}()."


def _suggest_enum_member(error: AttributeError) -> str:
    """Return a hint for a misspelled enum member such as `Suit.CLUB`, or an empty string."""
    name = error.name or ""
    enum_by_member = {
        member: enum_class for enum_class in ENUMS for member in enum_class.__members__
    }
    closest = get_close_matches(name.upper(), enum_by_member, n=1, cutoff=0.8)
    is_enum_access = any(error.obj is enum_class for enum_class in ENUMS)
    return (
        f"Did you mean {enum_by_member[closest[0]].__name__}.{closest[0]}?"
        if closest and is_enum_access
        else ""
    )


def suggest_iterator_to_list_fix(actual_value: object, expected_type: TypeDescriptor) -> str:
    """Return a hint if `actual_value` is an iterator where a list is expected."""
    if isinstance(actual_value, Iterator) and "list[" in expected_type.python:
        return "That is a lazy stream, and no list yet. Put list(...) round it, or end with list."
    return ""


def list_exported_names(module: str) -> list[str]:
    """Return the names that `from module import *` binds."""
    names = vars(import_module(module))
    return [name for name in names.get("__all__", names) if not name.startswith("_")]


def _suggest_undefined_name_fix(name: str, source: str, names_in_scope: Iterable[str]) -> str:
    """Return a hint for the undefined `name`: a missing import, or a similar name.

    A lowercase name that is never called, such as `first` or `count`, is more likely the student's
    variable than a library function, so no library function is suggested for it.
    """
    is_module = name in sys.stdlib_module_names and f"{name}." in source
    if name in COMMON_LIBRARIES or is_module:
        return f"Add this above your code: import {name}"
    for enum_class in (enum_class for enum_class in ENUMS if name in enum_class.__members__):
        return f"Did you mean {enum_class.__name__}.{name}?"
    is_called = re.search(rf"\b{name}\s*\(|@{name}\b", source)
    for module in COMMON_LIBRARIES if is_called or name[0].isupper() else ():
        if name in list_exported_names(module):
            return f"Add this above your code: from {module} import {name}"
    if closest := _find_closest_name(name, names_in_scope):
        return f"Did you mean {closest}?"
    return f"Is {name} misspelt, or has it not been given a value?"


def _list_names_in_scope(error: BaseException) -> list[str]:
    """Return the names visible in the last three frames of the module that raised `error`."""
    frames = [frame for frame, _ in walk_tb(error.__traceback__)]
    module_frames = [frame for frame in frames if frame.f_globals is frames[-1].f_globals]
    return [
        name
        for frame in module_frames[-3:]
        for name in (*frame.f_locals, *frame.f_globals, *frame.f_builtins)
    ]


def _find_closest_name(name: str, candidates: Iterable[str]) -> str | None:
    public_names = {other for other in candidates if not other.startswith("_") and other != name}
    return next(iter(get_close_matches(name, sorted(public_names), n=1, cutoff=0.74)), None)


def find_print_instead_of_return(function_source: str, first_line: int) -> int | None:
    """Return the line of a `print` that ends a path in place of a `return`, or `None`.

    `first_line` is the line at which `function_source` starts in its file.
    """

    def find_final_prints(block: Sequence[ast.stmt]) -> Iterator[int]:
        match block[-1:]:
            case [ast.Expr(ast.Call(ast.Name("print"))) | ast.Return(ast.Call(ast.Name("print")))]:
                yield first_line + block[-1].lineno - 1
            case [ast.FunctionDef(body=body) | ast.For(body=body) | ast.While(body=body)]:
                yield from find_final_prints(body)
            case [ast.If(_, body, orelse)]:
                yield from (*find_final_prints(body), *find_final_prints(orelse))
            case [ast.Match(_, cases)]:
                yield from (line for case in cases for line in find_final_prints(case.body))

    return next(find_final_prints(ast.parse(function_source).body), None)
