"""Multi-file SML submissions. Each `use` is replaced by the contents of the file that it names."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from trickfold.classroom.execution.program import (
    WILDCARD_NAME,
    Declaration,
    Program,
    assign_to_file,
)
from trickfold.classroom.execution.protocol import NoCompile
from trickfold.classroom.languages.sml.compiler import parse_keyword
from trickfold.classroom.languages.sml.declarations import parse_declarations
from trickfold.classroom.languages.sml.tokens import tokenize_sml
from trickfold.classroom.specification.model import Exercise


def find_used_files(source: str) -> Iterator[str]:
    """Yield the path in each `use` in `source`.

    >>> list(find_used_files('use "a.sml"; (* use "b.sml" *) val _ = use ("c.sml")'))
    ['a.sml', 'c.sml']
    """
    if re.search(r'\buse\W*"', source):
        source_tokens = [token for token in tokenize_sml(source) if token.text != "("]
        for token, next_token in pairwise(source_tokens):
            if token.text == "use" and next_token.text.startswith('"'):
                yield source[next_token.start + 1 : next_token.end - 1]


def parse_program(file: str, source: str, other_files: Mapping[str, str]) -> Program:
    """Return the `Program` for `source`, with the `other_files` that it uses expanded inline.

    A file is expanded only at its first `use`. A support file is loaded separately, so its text in
    `other_files` is empty.
    """
    unexpanded = dict(other_files)

    def expand_uses(name: str, text: str) -> tuple[str, list[Declaration]]:
        parsed: list[Declaration] = []
        for declaration in parse_declarations(text, name):
            paths = (
                []
                if parse_keyword(declaration.text) == "fun"
                else list(find_used_files(declaration.text))
            )
            if missing := [path for path in paths if path not in other_files]:
                location = f"{name}:{declaration.line}"
                reason = f"{location}: it uses {missing[0]}, which was not handed in with it"
                declaration = replace(
                    declaration, defines=(WILDCARD_NAME,), failure=NoCompile(reason)
                )
            if missing or not paths:
                parsed.append(declaration if name == file else assign_to_file(declaration, name))
                continue
            expansions = [expand_uses(path, unexpanded.pop(path, "")) for path in paths]
            text = text.replace(
                declaration.text.strip(), ";".join(file_text for file_text, _ in expansions), 1
            )
            parsed += [declaration for _, included in expansions for declaration in included]
        return text, parsed

    return Program(file, *expand_uses(file, source))


@lru_cache(4)
def parse_support_programs(exercise: Exercise) -> list[Program]:
    """Return a `Program` for each SML support file of `exercise`."""
    support = exercise.select_support_files("sml")
    return [parse_program(name, text, dict.fromkeys(support, "")) for name, text in support.items()]


def find_support_structures(exercise: Exercise) -> list[str]:
    """Return the names of the structures that the SML support files of `exercise` define."""
    support_declarations = (
        declaration
        for support in parse_support_programs(exercise)
        for declaration in support.declarations
    )
    return [
        name[:-1]
        for declaration in support_declarations
        for name in declaration.defines
        if name.endswith(".")
    ]
