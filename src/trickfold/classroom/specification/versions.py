"""The features of Python 3.15 that 3.14 lacks. Code that uses one is not at fault on 3.14."""

import ast
import re
import sys
from platform import python_version
from traceback import extract_tb

_BUILTINS = ("frozendict", "sentinel", "ImportCycleError")
_LIBRARY_NAMES = (
    *("math.integer", "math.fmax", "math.fmin", "math.isnormal", "math.issubnormal"),
    *("math.signbit", "re.prefixmatch", "re.Pattern.prefixmatch", "bytearray.take_bytes"),
    *("typing.TypeForm", "typing.NoExtraItems", "typing.disjoint_base"),
    *("unicodedata.block", "unicodedata.iter_graphemes"),
)
_TYPE_ERRORS = re.compile(
    r"for \^=?: 'Counter' and 'Counter'|TypedDict.* keyword argument '(?:closed|extra_items)'"
    r"|type 'slice' is not subscriptable"
)
_UNPACKING_ERROR = re.compile(r"unpacking cannot be used in (?:dict )?comprehension")
_NEW_STATEMENT = re.compile(r"\s*(?:lazy\s+(?:import|from)\s|case\b.*(?<![\w.)\s])\s*\+|case\s+\+)")


def explain_newer_syntax(error: BaseException) -> str | None:
    """Return a message that names the Python version, if 3.15 accepts what `error` rejects."""
    if not isinstance(error, SyntaxError):
        return None
    is_new = _UNPACKING_ERROR.search(error.msg or "") or _NEW_STATEMENT.match(error.text or "")
    return _format_message_if_python_outdated() if is_new else None


def explain_newer_library(error: BaseException, source: str | None = None) -> str | None:
    """Return a message that names the Python version, if 3.15 has what `error` found missing.

    `source` is the code that raised it, in which a plain `sentinel` is an undefined variable.
    """
    match error:
        case NameError(name="sentinel"):
            code = source or extract_tb(error.__traceback__)[-1].line or ""
            is_new = "sentinel(" in code
        case NameError(name=name):
            is_new = name in _BUILTINS
        case TypeError():
            is_new = bool(_TYPE_ERRORS.search(str(error)))
        case AttributeError() | ImportError():
            quoted = set(re.findall(r"'([\w.]+)'", str(error)))
            is_new = any(
                name in quoted or set(name.rsplit(".", 1)) <= quoted for name in _LIBRARY_NAMES
            )
        case _:
            return explain_newer_syntax(error)  # of a module that the code imports
    return _format_message_if_python_outdated() if is_new else None


def find_newer_feature(tree: ast.AST) -> tuple[int, str] | None:
    """Return the line and the name of the first feature in `tree` that needs Python 3.15.

    `ast.parse(feature_version=(3, 14))` accepts all of these.
    """
    for node in ast.walk(tree):
        match node:
            case ast.Import() | ast.ImportFrom() if getattr(node, "is_lazy", False):
                return node.lineno, "lazy import"
            case (
                ast.ListComp(ast.Starred())
                | ast.SetComp(ast.Starred())
                | ast.GeneratorExp(ast.Starred())
                | ast.DictComp(value=None)
            ):
                return node.lineno, "unpacking in a comprehension"
            case ast.MatchValue(ast.UnaryOp(ast.UAdd())):
                return node.lineno, "a unary plus in a pattern"
            case ast.Name("frozendict" as name) | ast.Call(ast.Name("sentinel" as name)):
                return node.lineno, name
    return None


def _format_message_if_python_outdated() -> str | None:
    if sys.version_info >= (3, 15):
        return None
    return f"it needs Python 3.15, and this is Python {python_version()}"
