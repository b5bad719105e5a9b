"""Static analysis of an SML declaration: names defined and used, and imperative features."""

import re
from collections.abc import Collection, Iterator
from itertools import accumulate, dropwhile, pairwise, takewhile

from trickfold.classroom.execution.program import Declaration
from trickfold.classroom.execution.protocol import Unimplemented
from trickfold.classroom.execution.style_warnings import StyleWarning, build_style_warning
from trickfold.classroom.languages.sml.tokens import (
    BLOCK_KEYWORDS,
    DECLARATION_KEYWORDS,
    KEYWORDS,
    Token,
    Tokens,
)
from trickfold.classroom.name_analysis import has_cycle

MAX_VALUE_TOKENS = 200
"""How many tokens after `val name =` are searched for `name`. The limit avoids quadratic time."""
_OPERATOR_CHARACTERS = "!%&$+-/<>?@\\^|*"
_NON_VARIABLES = ("true", "false", "nil", "op", "rec", "ref", "as", "of")
_SYSTEM_ACCESS = re.compile(r"(?:OS|Posix|Unix|Socket|INetSock|BinIO)\.|TextIO\.open")
_ARRAY_STRUCTURES = (
    "Array",
    "Array2",
    "ArraySlice",
    "CharArray",
    "IntArray",
    "RealArray",
    "Word8Array",
)


def find_infixes(tokens: Tokens) -> set[str]:
    """Return the infix identifiers of the Basis library, and those that `tokens` declare."""
    infixes = {"o", "div", "mod", "before"}
    for index, token in enumerate(tokens):
        if token.text in ("infix", "infixr"):
            following = [later_token.text for later_token in tokens[index + 1 : index + 50]]
            operands = takewhile(
                lambda text: text not in (*DECLARATION_KEYWORDS, ";", "in", "end"), following
            )
            infixes |= {text for text in operands if not text.isdigit()}
    return infixes


def parse_declaration(tokens: Tokens, source: str, infixes: Collection[str]) -> Declaration:
    """Return the `Declaration` that `tokens` span in `source`."""
    first, parts = tokens[0], tuple(parse_definitions(tokens, infixes))
    text = " " * first.column + source[first.start : tokens[-1].end]
    defines = tuple(name for part in parts for name in part.defines)
    uses = frozenset().union(*(part.uses for part in parts))
    return Declaration(first.line, text, defines, uses, parts=parts)


def parse_definitions(tokens: Tokens, infixes: Collection[str]) -> Iterator[Declaration]:
    """Yield each definition in `tokens`, including those inside `local` or joined by `and`."""
    boundaries, stack = [0], list[str]()
    for index, token in enumerate(tokens):
        is_outside_expression = set(stack) <= {"local", "struct", "abstype"}
        if (
            index
            and is_outside_expression
            and (token.text in DECLARATION_KEYWORDS or token.text == "and")
        ):
            boundaries.append(index)
        if token.text == "let" and tokens[boundaries[-1]].text in ("structure", "functor"):
            stack.append("local")  # this `let` contains a structure, not an expression
        elif token.text in BLOCK_KEYWORDS:
            stack.append(token.text)
        elif token.text == "end" and stack:
            stack.pop()
    keyword = ""
    for start, end in pairwise([*boundaries, len(tokens)]):
        part = tokens[start:end]
        keyword = keyword if part[0].text == "and" else part[0].text
        texts = [token.text for token in part]
        names = {
            name
            for token in _drop_record_labels(part)
            for name in _list_referenced_names(token.text)
        }
        defines = _find_defined_names(keyword, texts[1:], infixes)
        yield Declaration(
            line=part[0].line,
            text="",
            defines=defines,
            uses=frozenset(names - (_find_local_variables(keyword, texts) - set(infixes))),
            style_warnings=tuple(_find_style_warnings(part)),
            stub_reply=_detect_stub(keyword, texts),
            has_functions="fun" in (keyword, *texts) or "fn" in texts,
            has_recursion=has_cycle(dict(_build_call_graph(texts, infixes))),
            system_line=next((token.line for token in part if _SYSTEM_ACCESS.match(token.text)), 0),
            is_joined=part[0].text == "and",
        )


def _build_call_graph(texts: list[str], infixes: Collection[str]) -> Iterator[tuple[str, set[str]]]:
    """Yield the name of each function defined in `texts`, with the names that it may call."""
    for start, text in enumerate(texts, start=1):
        if text in ("fun", "rec", "and"):
            clauses = ["fun", *_take_function_clauses(texts[start:])]
            for name in _parse_function_name(_take_tokens_before_equals(clauses[1:]), infixes):
                body = list(_drop_clause_names(clauses, name))
                variables = _find_pattern_variables(body) - set(_find_applied_names(body, infixes))
                yield name, set(body) - variables


def _take_function_clauses(texts: list[str]) -> Iterator[str]:
    depth = 0
    for text in texts:
        depth += (text in BLOCK_KEYWORDS) - (text == "end")
        if depth < 0 or (depth == 0 and text in ("in", "and", *DECLARATION_KEYWORDS)):
            return
        yield text


def _drop_clause_names(clauses: list[str], name: str) -> Iterator[str]:
    """Yield `clauses` without the `name` in the head of each clause, which is not a call."""
    is_in_head = False
    for text, next_text in pairwise([*clauses, ""]):
        if text in ("fun", "|", "=", "=>"):
            is_in_head = text in ("fun", "|")
        if text != name or not is_in_head or next_text == "=>":  # `=>` ends a `case` pattern
            yield text


def _find_applied_names(texts: list[str], infixes: Collection[str]) -> Iterator[str]:
    """Yield `infixes` and each name that is applied to an argument, like `f` in `1 + f xs`."""

    def is_operand(text: str) -> bool:
        return (text[0].isalnum() or text[0] == '"') and text not in (*KEYWORDS, *infixes)

    yield from infixes
    for previous, text, next_text in zip(texts, texts[1:], texts[2:], strict=False):
        is_argument = is_operand(previous) or previous in (")", "]", "end")
        if not is_argument and (is_operand(next_text) or next_text in ("(", "[")):
            yield text


def _detect_stub(keyword: str, texts: list[str]) -> Unimplemented | None:
    """Return `Unimplemented` if the definition is still the starter's stub, otherwise `None`.

    A string token is masked with `"`, so only the length of the stub's message can be compared.
    """
    body, message = (
        texts[len(_take_tokens_before_equals(texts)) + 1 :],
        '"' * len('"NotYetImplemented"'),
    )
    if keyword == "val" and body == ["(", ")"]:
        return Unimplemented("it is still ()")
    stubs = ["raise", "Fail", message], ["raise", "General.Fail", message]
    is_stub = keyword == "fun" and body in stubs
    return Unimplemented("it raises NotYetImplemented") if is_stub else None


def _find_local_variables(keyword: str, texts: list[str]) -> set[str]:
    """Return the variables that a definition binds locally.

    In `val map = map`, the second `map` is free: it is not the one being defined.
    """
    if keyword == "val" and "rec" not in texts[:2]:
        texts = texts[len(_take_tokens_before_equals(texts)) :]
    return (
        _find_pattern_variables(texts) - set(_find_read_before_shadowing(texts))
        if keyword in ("fun", "val")
        else set()
    )


def _find_read_before_shadowing(texts: list[str]) -> Iterator[str]:
    """Yield each outer name that is read before it is shadowed: `let val length = length xs`."""
    for index, (keyword, name, operator) in enumerate(
        zip(texts, texts[1:], texts[2:], strict=False)
    ):
        if keyword == "val" and operator == "=":
            start = index + len((keyword, name, operator))
            following = texts[start : start + MAX_VALUE_TOKENS]
            value = list(takewhile(lambda text: text not in ("val", "fun", "in"), following))
            if (
                name in value
                and name not in _find_pattern_variables(value)
                and name not in _find_pattern_variables(texts[:index])
            ):
                yield name


def _take_tokens_before_equals(texts: list[str]) -> list[str]:
    """Return the tokens before a definition's `=`, skipping any `=` in a record pattern."""
    depths = accumulate((text == "{") - (text == "}") for text in texts)
    equals_indices = (
        index for index, depth in enumerate(depths) if texts[index] == "=" and not depth
    )
    return texts[: next(equals_indices, len(texts))]


def _drop_record_labels(tokens: Tokens) -> Iterator[Token]:
    """Yield `tokens` without record labels, which are not identifiers."""
    texts = ["", *(token.text for token in tokens), ""]
    brace_depths = accumulate((text == "{") - (text == "}") for text in texts)
    for depth, previous, token, next_text in zip(
        brace_depths, texts, tokens, texts[2:], strict=False
    ):
        if previous != "#" and not (depth and previous in ("{", ",") and next_text in ("=", ":")):
            yield token


def _list_referenced_names(text: str) -> tuple[str, ...]:
    """Return the names that the identifier `text` may refer to.

    `Cards.value` uses the structure `Cards.` and possibly the submission's definition of `value`.
    """
    structure, _, name = text.rpartition(".")
    if not structure:
        return (name,)
    return () if structure in ("List", "Int", "String") else (name, f"{structure}.")


def _is_variable(text: str) -> bool:
    return text[0].islower() and "." not in text and text not in _NON_VARIABLES


def _find_defined_names(
    keyword: str, texts: list[str], infixes: Collection[str]
) -> tuple[str, ...]:
    head = _take_tokens_before_equals(texts)
    names = [text for text in head if text[0].isalpha() and text not in ("op", "rec")]
    if keyword == "datatype":
        constructors = [name for previous, name in pairwise(texts) if previous in ("=", "|")]
        return (*names[-1:], *constructors)
    if keyword == "val":
        pattern = [
            text for text, next_text in pairwise([*head, ""]) if "=" not in (text, next_text)
        ]
        return tuple(
            head
            if len(head) == 1 and head != ["_"]
            else sorted(_find_pattern_variables(["val", *pattern]))
        )
    if keyword == "fun":
        return _parse_function_name(head, infixes)
    if keyword == "structure":
        return tuple(f"{name}." for name in names[:1])
    return tuple(names[:1]) if keyword in ("type", "exception") else ()


def _parse_function_name(head: list[str], infixes: Collection[str]) -> tuple[str, ...]:
    """Return the name in `head` as a tuple of at most one item.

    The forms are `fun f x`, `fun op ++ (a, b)`, `fun a ++ b` and `fun (a ++ b) c`.
    """
    head = list(dropwhile(lambda text: text == "op" or text.startswith("'"), head))
    depths = accumulate((text in "([{") - (text in ")]}") for text in head)
    texts_with_depth = zip(depths, head, strict=True)
    before_annotation = takewhile(lambda pair: pair != (0, ":"), texts_with_depth)
    operators = [
        (depth, text)
        for depth, text in before_annotation
        if text in infixes or (text[0] in _OPERATOR_CHARACTERS and text != "|")
    ]
    outermost = [text for depth, text in operators if depth == 0]
    if not outermost and head[:1] == ["("]:
        return tuple(text for _, text in operators[:1])
    return tuple(outermost[:1] or head[:1])


def _find_pattern_variables(texts: list[str]) -> set[str]:
    """Return the variables that patterns in `texts` bind, ignoring type annotations."""
    bound, in_pattern, in_type = set(), False, False
    for text in texts:
        if text in ("fun", "val", "fn", "of", "|", "and", "handle", "=", "=>"):
            in_pattern, in_type = text not in ("=", "=>"), False
        elif text in (":", ","):
            in_type = text == ":"
        elif in_pattern and not in_type and _is_variable(text):
            bound.add(text)
    return bound


def _find_style_warnings(tokens: Tokens) -> Iterator[StyleWarning]:
    for token in tokens:
        if token.text == "ref" or token.text.startswith(":="):
            yield build_style_warning(
                token.line, "a ref" if token.text == "ref" else "an assignment, :=", "state"
            )
        elif token.text == "while":
            yield build_style_warning(token.line, "a while loop", "while")
        elif token.text.partition(".")[0] in _ARRAY_STRUCTURES:
            yield build_style_warning(token.line, "an array", "array")
