"""The pure floors have no mutation, no input or output, and no hidden chance."""

import ast
import subprocess
import sys

import pytest

from trickfold.classroom.languages.python.style import collect_module_names, find_style_warnings

from helpers import ROOT

SOURCE = ROOT / "src/trickfold"
PURE_FLOORS = {"core", "engine", "advice", "bridge", "hearts", "games"}
PURE_FILES = sorted(
    file
    for file in SOURCE.rglob("*.py")
    if file.relative_to(SOURCE).parts[0].removesuffix(".py") in PURE_FLOORS
)
PURE_IMPORTS = {
    *(
        "abc",
        "difflib",
        "numbers",
        "math",
        "statistics",
        "bisect",
        "collections",
        "dataclasses",
        "enum",
        "functools",
        "hashlib",
        "itertools",
    ),
    *(
        "operator",
        "re",
        "returns",
        "struct",
        "toolz",
        "trickfold",
        "types",
        "typing",
        "unicodedata",
    ),
}
EFFECTS = {
    "print",
    "input",
    "open",
    "exec",
    "eval",
    "setattr",
    "delattr",
    "id",
    "hash",
    "cache",
    "lru_cache",
}
MUTATORS = {
    *("append", "extend", "insert", "pop", "popitem", "clear", "sort", "reverse", "update"),
    *("discard", "setdefault", "__setattr__", "__set__", "__setitem__", "__dict__"),
}
# A `Hand` has methods of these names too, which give a new hand.
MUTATORS_OF_SETS = {"add", "remove", "intersection_update", "difference_update"}
CONTAINERS = (ast.Set, ast.SetComp, ast.List, ast.ListComp, ast.Dict, ast.DictComp)
# Python gives a frozen dataclass no other way to convert an argument, or to make a `Hand` of bits.
# Nothing else is excused.
CONVERSIONS = {
    "object.__setattr__(self, 'cards', tuple(map(check_card, self.cards)))",
    "object.__setattr__(self, 'bits', cards.bits if isinstance(cards, Hand) else pack_cards(cards))",  # noqa: E501
    "object.__setattr__(hand, 'bits', bits)",
}
# These run when a class is defined, or only check their arguments.
CHECKS = {
    *("super().__post_init__()", "super().__init_subclass__()"),
    *("import warnings", "warnings.warn(message, stacklevel=4)"),
}
# They remember the answers of pure functions.
CACHES = {
    "solver.py": ["cache"],
    "allocation.py": ["cache", "cache"],
    "bidder.py": ["lru_cache"],
    "trick_game.py": ["lru_cache"],
    "rule_hooks.py": ["lru_cache"],
    "seat.py": ["lru_cache"],
    "ranking.py": ["lru_cache"] * 3,
}
SEES_BITS = ("solver.py", "move_ordering.py")


def is_container(node, names):
    match node:
        case ast.Name(name):
            return name in names
        case ast.Call(ast.Name(name)):
            return name in ("set", "list", "dict")
    return isinstance(node, CONTAINERS)


def containers(tree):
    """The names that are ever given a mutable value, or declared to hold one."""
    for node in ast.walk(tree):
        match node:
            case ast.Assign([ast.Name(name)], value) | ast.NamedExpr(ast.Name(name), value):
                yield from [name] * is_container(value, ())
            case ast.AnnAssign(ast.Name(name), hint) | ast.arg(name, ast.AST() as hint):
                yield from [name] * ast.unparse(hint).startswith(("set", "list", "dict"))


def impurities(node, mutable=None):
    mutable = set(containers(node)) if mutable is None else mutable
    match node:
        case ast.Expr() | ast.Import() if ast.unparse(node) in CONVERSIONS | CHECKS:
            return
        case ast.Expr(ast.Call(ast.Attribute())):  # a method called for its effect
            yield node
        case ast.Global() | ast.Nonlocal() | ast.Delete() | ast.AugAssign():
            yield node
        case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
            yield node
        case ast.Name(name) if name in EFFECTS:
            yield node
        case ast.Attribute(owner, name):
            if name in MUTATORS or (name in MUTATORS_OF_SETS and is_container(owner, mutable)):
                yield node
        case ast.ImportFrom(name) if name.split(".")[0] not in PURE_IMPORTS:
            yield node
        case ast.Import(names) if {n.name.split(".")[0] for n in names} - PURE_IMPORTS:
            yield node
        case ast.ClassDef(decorator_list=decorators):
            spelt = map(ast.unparse, decorators)
            yield from (node for text in spelt if "dataclass" in text and "frozen=True" not in text)
    for child in ast.iter_child_nodes(node):
        yield from impurities(child, mutable)


def tree_of(file):
    return ast.parse(file.read_text(encoding="utf-8"))


@pytest.mark.parametrize("file", PURE_FILES, ids=lambda file: f"{file.parent.name}/{file.name}")
def test_a_pure_module(file):
    excused = CACHES.get(file.name, [])
    assert list(map(ast.unparse, impurities(tree_of(file)))) == excused


def test_private_fields_stay_in_their_class_and_bit_sets_in_core():
    trespasses = [
        f"{file.name}: {ast.unparse(node)}"
        for file in SOURCE.rglob("*.py")
        for node in ast.walk(tree_of(file))
        if isinstance(node, ast.Attribute) and ast.unparse(node.value) not in ("self", "os")
        if (node.attr.startswith("_") and not node.attr.endswith(("__", "_replace")))
        or (
            node.attr in ("bit", "bits", "unplayed_bits")
            and file.parent.name != "core"
            and file.name not in SEES_BITS
        )
    ]
    assert trespasses == []


@pytest.mark.parametrize(
    "code",
    [
        "a.b = 1",
        "a[0] = 1",
        "a += b",
        "a.append(1)",
        "print(1)",
        "seen.add(1)",
        "seen = set()\nnew = 1 in seen or seen.add(1)",
        "def f(seen: set[int]): return seen.add(1)",
        "@total_ordering\n@dataclass\nclass A: ...",
        "def __init__(self): print(1)",
        "def __init__(self): object.__setattr__(self, 'turn', 1)",
        "import re, random",
        "import random",
        "from os import x",
        "@dataclass\nclass A: ...",
        "def f():\n global a",
    ],
)
def test_the_check_sees_an_impurity(code):
    assert list(impurities(ast.parse(code)))


def test_importing_trickfold_loads_only_the_pure_floors():
    script = "import sys; from trickfold import *; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    floors = {name.split(".")[1] for name in loaded if name.startswith("trickfold.")}
    assert floors == PURE_FLOORS
    assert not {"click", "rich"} & set(loaded)


def loops_and_reassignments(tree):
    """A generator may loop, if all that it does there is to yield."""
    for node in ast.walk(tree):
        if isinstance(node, ast.While | ast.AugAssign):
            yield node.lineno
        if isinstance(node, ast.For):
            inside = [each for part in node.body for each in ast.walk(part)]
            if not any(isinstance(each, ast.Yield) for each in inside) or any(
                isinstance(each, ast.Assign | ast.AnnAssign | ast.NamedExpr) for each in inside
            ):
                yield node.lineno
    own = collect_module_names(tree.body)
    for function in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
        yield from (
            it.line for it in find_style_warnings(function, own) if "reassigned" in it.found
        )


@pytest.mark.parametrize("folder", ["core", "engine"])
def test_no_loop_and_no_reassignment(folder):
    files = sorted((SOURCE / folder).glob("*.py"))
    assert [(f.name, at) for f in files for at in loops_and_reassignments(tree_of(f))] == []


@pytest.mark.parametrize(
    "body", ["while a: yield a", "for b in a: f(b)", "for b in a: c = b; yield c", "a = a + 1"]
)
def test_the_check_sees_a_loop_or_a_reassignment(body):
    assert list(loops_and_reassignments(ast.parse(f"def f(a):\n    {body}")))
