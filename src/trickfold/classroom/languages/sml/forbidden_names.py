"""Find uses of a task's forbidden names in an SML submission.

A keyword is matched by token. Any other name is resolved by the compiler: the file is compiled
again below a binding that shadows the name with a value of an incompatible type. Each use of the
library's value is then a type error with a line number. A use of the student's own value of that
name is not.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from itertools import accumulate, chain, groupby, pairwise

from trickfold.classroom.execution.program import Declaration, ForbiddenNameUse, Program
from trickfold.classroom.execution.protocol import Ok
from trickfold.classroom.execution.worker import Worker
from trickfold.classroom.languages.sml.compiler import (
    compile_source,
    convert_to_declaration,
    parse_keyword,
    read_error_lines,
)
from trickfold.classroom.languages.sml.tokens import Token, tokenize_sml
from trickfold.classroom.specification.forbidden_names import SML_KEYWORDS
from trickfold.classroom.types.descriptor import SML_HARNESS

COMPILE_TIMEOUT_SECONDS = 30
_TOP_LEVEL_ALIASES = {
    "List": ("app", "foldl", "foldr", "hd", "length", "map", "null", "rev", "tl", "@"),
    "String": ("concat", "explode", "implode", "size", "str", "substring", "^"),
    "Option": ("getOpt", "isSome", "valOf"),
}
"""For each Basis structure, the members that are also bound at top level."""
_MATCHED_BY_TOKEN = (*SML_KEYWORDS, "::", "nil", "true", "false", "SOME", "NONE")

type SourceLocation = tuple[Declaration, int]
"""A declaration, and a line number in the student's file."""


def find_forbidden_uses(
    program: Program, forbidden_names: Collection[str], start_worker: Callable[[], Worker]
) -> Iterator[ForbiddenNameUse]:
    """Yield each use of one of `forbidden_names` in `program`.

    `map` also forbids `List.map` and `Option.map`, and `List` forbids every member of `List`.
    `start_worker` is called at most once, and only if a name must be resolved by the compiler.
    """
    tokens_by_declaration = {
        declaration: tokenize_sml(declaration.text) for declaration in program.declarations
    }
    token_texts = {token.text for token in chain.from_iterable(tokens_by_declaration.values())}
    identifiers = {part for text in token_texts for part in text.split(".")}
    get_compiler = cache(lambda: _ShadowingCompiler(start_worker(), program.declarations))
    for forbidden_name in forbidden_names:
        related_names = {
            forbidden_name.rpartition(".")[2],
            *_TOP_LEVEL_ALIASES.get(forbidden_name, ()),
        }
        if forbidden_name in _MATCHED_BY_TOKEN or forbidden_name.startswith("#"):
            locations = [
                location
                for declaration, source_tokens in tokens_by_declaration.items()
                for location in _find_token_locations(declaration, source_tokens, forbidden_name)
            ]
        elif identifiers & related_names:
            structures = [name for name in identifiers if name[:1].isupper()]
            locations = get_compiler().find_use_locations(forbidden_name, structures)
        else:
            locations = []
        for declaration, line in locations:
            yield from (
                ForbiddenNameUse(forbidden_name, part, line, forbidden_name)
                for part in _find_definitions_at_line(declaration, line)
            )


def _find_token_locations(
    declaration: Declaration, declaration_tokens: Sequence[Token], forbidden_name: str
) -> Iterator[SourceLocation]:
    """Yield each location of `forbidden_name`. A selector such as `#1` spans two tokens."""
    for token, next_token in pairwise([*declaration_tokens, *declaration_tokens[-1:]]):
        selector = token.text + next_token.text if token.text == "#" else ""
        if forbidden_name in (token.text, selector):
            yield declaration, declaration.line + token.line - 1


def _find_definitions_at_line(declaration: Declaration, line: int) -> list[Declaration]:
    """Return the definitions in `declaration` that start on or most recently before `line`."""
    started = [part for part in declaration.parts if part.line <= line]
    return [part for part in started if part.line == started[-1].line]


class _ShadowingCompiler:
    """Compiles a submission inside a functor, so that no code runs and no value stays bound.

    The functor takes the parameter of the student's own functor, if any, whose body needs it.
    """

    def __init__(self, worker: Worker, declarations: Sequence[Declaration]) -> None:
        self.worker = worker
        self.lines = list(_generate_functor_body_lines(declarations))
        for declaration in declarations:
            if parse_keyword(declaration.text) == "signature":
                compile_source(
                    worker, declaration.text, worker.get_elapsed_seconds() + COMPILE_TIMEOUT_SECONDS
                )
        for parameter in [*_find_functor_parameters(declarations), "()"]:
            self.functor_parameter = parameter
            if self._can_compile(""):
                break
        self.baseline_errors = self._count_errors_by_line("")

    def find_use_locations(
        self, forbidden_name: str, structures: Sequence[str]
    ) -> list[SourceLocation]:
        """Return the locations that gain a compile error when `forbidden_name` is shadowed."""
        prelude = self._format_shadowing_declarations(forbidden_name, structures)
        new_errors = self._count_errors_by_line(prelude) - self.baseline_errors
        return [
            location
            for index, (_, location) in enumerate(self.lines)
            if index in new_errors and location
        ]

    def _format_shadowing_declarations(self, forbidden_name: str, structures: Sequence[str]) -> str:
        """Return SML that shadows `forbidden_name` and its aliases, including in `structures`."""
        qualifier, _, name = forbidden_name.rpartition(".")
        if name[0].isupper() and not qualifier:
            bindings = " ".join(map(_format_shadowing_binding, _TOP_LEVEL_ALIASES.get(name, ())))
            return f"structure {name} = struct end {bindings}"
        owners = [
            owner
            for owner in ([qualifier] if qualifier else structures)
            if self._has_member(owner, name)
        ]
        shadows = [
            f"structure {owner} = struct open {owner} {_format_shadowing_binding(name)} end"
            for owner in owners
        ]
        if not qualifier or name in _TOP_LEVEL_ALIASES.get(qualifier, ()):
            shadows.append(_format_shadowing_binding(name))
        return " ".join(shadows)

    def _has_member(self, structure: str, name: str) -> bool:
        return self._can_compile(f"val _ = {structure}.{name}")

    def _count_errors_by_line(self, prelude: str) -> Counter[int]:
        """Return the error count for each index of `self.lines`, compiled below `prelude`.

        `prelude` is line 1 of the compiled file, so line 2 has index 0.
        """
        if self._can_compile("\n".join([prelude, *(text for text, _ in self.lines)])):
            return Counter()
        return Counter(line - 2 for line in read_error_lines(self.worker))

    def _can_compile(self, text: str) -> bool:
        functor = f"functor {SML_HARNESS}Trial {self.functor_parameter} = struct {text}\nend"
        return (
            compile_source(
                self.worker, functor, self.worker.get_elapsed_seconds() + COMPILE_TIMEOUT_SECONDS
            )
            == Ok()
        )


def _find_functor_parameters(declarations: Sequence[Declaration]) -> Iterator[str]:
    """Yield the parameter of each functor in `declarations`, in parentheses and on one line."""
    for text in (
        declaration.text
        for declaration in declarations
        if parse_keyword(declaration.text) == "functor"
    ):
        token_texts = [token.text for token in tokenize_sml(text)][2:]
        depths = accumulate((token_text == "(") - (token_text == ")") for token_text in token_texts)
        end = next((index for index, depth in enumerate(depths) if depth == 0), 0)
        yield " ".join(token_texts[: end + 1])


def _format_shadowing_binding(name: str) -> str:
    return f"val op {name} = {SML_HARNESS}.Banned"


def _generate_functor_body_lines(
    declarations: Sequence[Declaration],
) -> Iterator[tuple[str, SourceLocation | None]]:
    """Yield the lines of a functor body that contains `declarations`, each with its location.

    Signatures are omitted. The location is `None` for a line that opens or closes a scope.
    """
    non_signatures = (
        declaration
        for declaration in declarations
        if parse_keyword(declaration.text) != "signature"
    )
    for scope, group in groupby(non_signatures, key=lambda declaration: declaration.scope):
        yield (f"structure {scope} = struct" if scope else ""), None
        for declaration in (declaration for declaration in group if declaration.text):
            lines = _convert_for_structure_body(declaration.text).split("\n")
            for offset, text in enumerate(lines):
                yield text, (declaration, declaration.line + offset)
            for name in declaration.defines if parse_keyword(declaration.text) == "val" else ():
                # `val f = rev` is a type error only once `f` is applied.
                yield f"val _ = fn x' => op {name} x'", (declaration, declaration.line)
        yield ("end" if scope else ""), None


def _convert_for_structure_body(text: str) -> str:
    """Return `text` in a form that is legal inside a structure, with the same line numbers.

    A functor cannot be nested in a structure, so only its body is kept.
    """
    if parse_keyword(text) != "functor":
        return convert_to_declaration(text)
    body_openers = (token for token in tokenize_sml(text) if token.text in ("struct", "let"))
    opener = next(body_openers, None)
    if opener is None:  # the body only applies another functor
        return ""
    return f"structure {SML_HARNESS}Body = " + "\n" * (opener.line - 1) + text[opener.start :]
