"""Datatypes, and an evaluator of expressions."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from returns.result import Failure, Result, Success

from trickfold.classroom import task


@dataclass(frozen=True)
class Lit:
    value: int


@dataclass(frozen=True)
class Var:
    name: str


@dataclass(frozen=True)
class Sub:
    left: Expr
    right: Expr


@dataclass(frozen=True)
class Quot:
    left: Expr
    right: Expr


@dataclass(frozen=True)
class Bind:
    name: str
    value: Expr
    body: Expr


Expr = Lit | Var | Sub | Quot | Bind


@dataclass(frozen=True)
class Tip:
    pass


@dataclass(frozen=True)
class Fork:
    left: Tree
    key: int
    right: Tree


Tree = Tip | Fork


@dataclass(frozen=True)
class Push:
    number: int


@dataclass(frozen=True)
class Pop:
    pass


@dataclass(frozen=True)
class Swap:
    pass


@dataclass(frozen=True)
class Minus:
    pass


@dataclass(frozen=True)
class Copy:
    pass


Command = Push | Pop | Swap | Minus | Copy


class Date(NamedTuple):
    year: int
    month: int
    day: int


def evaluate(expr: Expr, known: list[tuple[str, int]]) -> Result[int, str]:
    """The value, or the first failure from the left: an unknown name, or "zero" for a division.
    A name means its first pair in the list. Division rounds down."""
    match expr:
        case Lit(value):
            return Success(value)
        case Var(name):
            return next((Success(value) for key, value in known if key == name), Failure(name))
        case Bind(name, value, body):
            return evaluate(value, known).bind(lambda v: evaluate(body, [(name, v), *known]))
    return evaluate(expr.left, known).bind(
        lambda a: evaluate(expr.right, known).bind(lambda b: _combined(expr, a, b))
    )


def _combined(expr, a, b):
    if isinstance(expr, Sub):
        return Success(a - b)
    return Success(a // b) if b else Failure("zero")


@task(any_order=True)
def free_names(expr: Expr) -> list[str]:
    """Each name that is used where no Bind gives it a value, once."""
    match expr:
        case Lit():
            return []
        case Var(name):
            return [name]
        case Bind(name, value, body):
            return sorted({*free_names(value), *(set(free_names(body)) - {name})})
    return sorted({*free_names(expr.left), *free_names(expr.right)})


def keys(tree: Tree) -> list[int]:
    """From left to right."""
    return [] if tree == Tip() else [*keys(tree.left), tree.key, *keys(tree.right)]


def is_search_tree(tree: Tree) -> bool:
    """Whether the keys rise from left to right."""
    return keys(tree) == sorted(set(keys(tree)))


@task(when=lambda tree, key: is_search_tree(tree))
def inserted(tree: Tree, key: int) -> Tree:
    """The search tree with the key at a tip, unless it has the key already."""
    if tree == Tip():
        return Fork(tree, key, tree)
    if key < tree.key:
        return Fork(inserted(tree.left, key), tree.key, tree.right)
    return tree if key == tree.key else Fork(tree.left, tree.key, inserted(tree.right, key))


def are_mirrors(first: Tree, second: Tree) -> bool:
    if Tip() in (first, second):
        return first == second
    outer, inner = are_mirrors(first.left, second.right), are_mirrors(first.right, second.left)
    return first.key == second.key and outer and inner


def run(commands: list[Command], start: int) -> list[int]:
    """The stack, top first, that begins as [start]. A command that lacks operands does nothing.
    Minus takes the top from the number below it."""
    stack = [start]
    for command in commands:
        match command, stack:
            case Push(number), _:
                stack = [number, *stack]
            case Pop(), [_, *rest]:
                stack = rest
            case Copy(), [top, *_]:
                stack = [top, *stack]
            case Swap(), [top, below, *rest]:
                stack = [below, top, *rest]
            case Minus(), [top, below, *rest]:
                stack = [below - top, *rest]
    return stack


def is_earlier(first: Date, second: Date) -> bool:
    return first < second
