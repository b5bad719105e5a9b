"""Split an SML file into declarations, including those inside a top-level structure.

Brackets and blocks such as `let ... end` determine where a declaration ends. If they are
unbalanced, indentation determines it.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, takewhile

from trickfold.classroom.execution.program import Declaration
from trickfold.classroom.execution.protocol import NoCompile
from trickfold.classroom.languages.sml.definitions import (
    find_infixes,
    parse_declaration,
    parse_definitions,
)
from trickfold.classroom.languages.sml.tokens import (
    BLOCK_KEYWORDS,
    DECLARATION_KEYWORDS,
    FIXITY_KEYWORDS,
    KEYWORDS,
    OPEN_COMMENT,
    Token,
    Tokens,
    tokenize_sml,
)

MAX_DECLARATIONS, MAX_LOOKAHEAD_TOKENS = 2000, 2000
_CONTINUATION_KEYWORDS = KEYWORDS - {"let", "end"}
"""Keywords that cannot start or end an expression by themselves."""
_OPENERS_BY_CLOSER = {")": ("(",), "]": ("[",), "}": ("{",), "end": ("in", *BLOCK_KEYWORDS[1:])}


def parse_declarations(source: str, file: str) -> list[Declaration]:
    """Return the declarations of `source`. `file` names it in syntax errors.

    A structure gives its inner declarations, each with the structure as its scope, followed by an
    empty declaration that defines the structure's name.
    """
    file_tokens, parsed, index = tokenize_sml(source), list[Declaration](), 0
    scope, opener = "", file_tokens[0] if file_tokens else None
    infixes = find_infixes(file_tokens)
    while index < len(file_tokens):
        token = file_tokens[index]
        if token.text == ";":
            parsed[-1:] = [replace(item, ends_unit=not scope) for item in parsed[-1:]]
            index += 1
        elif token.text == OPEN_COMMENT:
            error = NoCompile(f"{file}:{token.line}: this comment is never closed")
            parsed.append(Declaration(token.line, "", failure=error, scope=scope))
            index += 1
        elif not scope and (body_start := _find_structure_body_start(file_tokens, index)):
            scope, opener, index = file_tokens[index + 1].text, token, body_start
        elif scope and opener and _is_structure_end(file_tokens, index, opener):
            parsed.append(Declaration(token.line, "", (f"{scope}.",), scope=scope))
            has_signature = _has_token_at(file_tokens, index + 1, ":", ":>")
            scope, index = (
                "",
                _find_declaration_end(file_tokens, index + 1, opener)
                if has_signature
                else index + 1,
            )
        else:
            is_over_limit = len(parsed) > MAX_DECLARATIONS  # the rest becomes one declaration
            end = (
                len(file_tokens)
                if is_over_limit
                else _find_declaration_end(file_tokens, index, opener if scope else None)
            )
            pieces = _flatten_local(
                file_tokens[index:end], file_tokens[end : end + MAX_LOOKAHEAD_TOKENS]
            )
            parsed += [
                replace(parse_declaration(item, source, infixes), scope=scope) for item in pieces
            ]
            index = end
    if scope and opener:
        error = NoCompile(f"{file}:{opener.line}: structure {scope} has no end")
        parsed += [Declaration(opener.line, "", (f"{scope}.",), scope=scope)]
        parsed += [Declaration(opener.line, "", failure=error)]
    return parsed


def _has_token_at(file_tokens: Tokens, index: int, *texts: str) -> bool:
    return index < len(file_tokens) and file_tokens[index].text in texts


def _find_structure_body_start(file_tokens: Tokens, start: int) -> int | None:
    """Return the index after `struct` if `structure NAME : SIGNATURE = struct` is at `start`.

    The signature is optional. Return `None` for any other declaration.
    """
    depth = 0
    for index in range(
        start + 2, len(file_tokens) if file_tokens[start].text == "structure" else 0
    ):
        text = file_tokens[index].text
        depth += (text == "sig") - (text == "end")
        if text == "struct" and not depth:
            return index + 1 if file_tokens[index - 1].text == "=" else None
        if text in DECLARATION_KEYWORDS and not depth and file_tokens[index - 1].text != "where":
            break
    return None


def _is_structure_end(file_tokens: Tokens, index: int, opener: Token) -> bool:
    """Return whether the token at `index` is the `end` of the structure that `opener` starts.

    A surplus `end` in the middle of the structure does not close it.
    """
    if file_tokens[index].text != "end":
        return False
    next_token = next(
        (token for token in file_tokens[index + 1 : index + 3] if token.text != ";"), None
    )
    if not next_token or (
        file_tokens[index].begins_line and file_tokens[index].column <= opener.column
    ):
        return True
    rest = takewhile(
        lambda token: token.text != "structure",
        file_tokens[index + 1 : index + MAX_LOOKAHEAD_TOKENS],
    )
    is_surplus = any(depth < 0 for depth in _compute_block_depths(rest))
    return not is_surplus and (not next_token.begins_line or next_token.column <= opener.column)


def _compute_block_depths(token_stream: Iterable[Token]) -> Iterator[int]:
    """Yield the number of open blocks after each token."""
    return accumulate(
        (token.text in BLOCK_KEYWORDS) - (token.text == "end") for token in token_stream
    )


def _flatten_local(declaration_tokens: Tokens, later_tokens: Tokens) -> list[Tokens]:
    """Split a `local` block into its inner declarations. Return any other declaration whole.

    The block also stays whole if one of its private names could capture a use in `later_tokens`.
    """
    depths = (
        list(_compute_block_depths(declaration_tokens))
        if declaration_tokens[0].text == "local"
        else []
    )
    in_index = next(
        (
            index
            for index, depth in enumerate(depths)
            if (declaration_tokens[index].text, depth) == ("in", 1)
        ),
        0,
    )
    if (
        not in_index
        or depths[-1]
        or declaration_tokens[-1].text != "end"
        or len(declaration_tokens) > MAX_LOOKAHEAD_TOKENS
    ):
        return [declaration_tokens]
    hidden, redefined = (
        {name for part in parse_definitions(section, ()) for name in part.defines}
        for section in (declaration_tokens[:in_index], later_tokens or declaration_tokens[:1])
    )
    captured = (hidden - redefined) & {token.text for token in later_tokens}
    if captured or any(
        token.text in ("open", *FIXITY_KEYWORDS) for token in declaration_tokens[:in_index]
    ):
        return [declaration_tokens]
    return [
        *_split_declarations(declaration_tokens[1:in_index]),
        *_split_declarations(declaration_tokens[in_index + 1 : -1]),
    ]


def _split_declarations(block_tokens: Tokens) -> Iterator[Tokens]:
    index = 0
    while index < len(block_tokens):
        if block_tokens[index].text == ";":
            index += 1
        else:
            start, index = index, _find_declaration_end(block_tokens, index, None)
            yield block_tokens[start:index]


def _find_declaration_end(file_tokens: Tokens, start: int, structure_opener: Token | None) -> int:
    """Return the index just past the declaration that begins at `start`."""
    stack, indent = list[str](), file_tokens[start].column
    for index in range(start, len(file_tokens)):
        text, previous = file_tokens[index].text, file_tokens[index - 1].text
        starts_declaration = (
            text in DECLARATION_KEYWORDS
            and index > start
            and previous not in ("=", "where", "sharing")
        )
        starts_declaration = starts_declaration or (text in ("val", "fun") and index > start)
        if not stack and (
            starts_declaration
            or text == ";"
            or (structure_opener and _is_structure_end(file_tokens, index, structure_opener))
        ):
            return max(index, start + 1)
        is_unexpected = (
            file_tokens[index].begins_line
            and file_tokens[index].column <= indent
            and _is_unexpected_token(previous, text)
        )
        if not stack and index > start and (text == OPEN_COMMENT or is_unexpected):
            return index
        if text in ("(", "[", "{", *BLOCK_KEYWORDS):
            stack.append(text)
        elif text == "in" and stack[-1:] == ["let"]:
            stack[-1] = "in"
        elif text in _OPENERS_BY_CLOSER and stack and stack[-1] in _OPENERS_BY_CLOSER[text]:
            stack.pop()
        elif text in _OPENERS_BY_CLOSER or (
            starts_declaration
            and stack[-1] not in BLOCK_KEYWORDS
            and file_tokens[start].text not in ("functor", "structure")
        ):
            break
    else:
        if not stack:
            return len(file_tokens)
    return _find_end_by_indentation(file_tokens, start, structure_opener)


def _is_unexpected_token(previous: str, text: str) -> bool:
    """Return whether the unindented token `text` cannot continue a line that ends in `previous`."""
    follows_value = (
        previous[0] == '"' or previous[0].isalnum()
    ) and previous not in _CONTINUATION_KEYWORDS
    may_have_ended = previous in _OPENERS_BY_CLOSER or follows_value
    may_begin = text not in _CONTINUATION_KEYWORDS and (text[0].isalnum() or text == "//")
    return text in _OPENERS_BY_CLOSER or (may_have_ended and may_begin)


def _find_end_by_indentation(
    file_tokens: Tokens, start: int, structure_opener: Token | None
) -> int:
    """Return the index just past the unbalanced declaration at `start`, judged by indentation."""
    for index in range(start + 1, len(file_tokens)):
        token = file_tokens[index]
        is_unindented = token.begins_line and token.column <= file_tokens[start].column
        closes_structure = (
            structure_opener
            and token.column <= structure_opener.column
            and _is_structure_end(file_tokens, index, structure_opener)
        )
        is_barely_indented = token.begins_line and token.column <= file_tokens[start].column + 4
        starts_function = (
            is_barely_indented
            and token.text == "fun"
            and file_tokens[index - 1].text not in (*BLOCK_KEYWORDS, "in")
        )
        if starts_function or (
            is_unindented and (token.text in DECLARATION_KEYWORDS or closes_structure)
        ):
            return index
    return len(file_tokens)
