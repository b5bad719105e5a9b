"""Mutation testing: make small changes to the pure layers, and list those that no test notices.

python tests/tools/mutate.py HOW_MANY [FILE...]

The changes are a seeded sample. They reach properties and module-level tables as well as functions,
and no source file is written to.
"""

import ast
import os
import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from copy import deepcopy
from importlib.machinery import SourceFileLoader
from pathlib import Path
from random import Random

import hypothesis
import pytest

ROOT = Path(__file__).resolve().parents[2]
PURE = ("core", "engine", "bridge", "hearts", "games")
FLOORS = [ROOT / "src/trickfold" / floor for floor in PURE]
PAIRS = "Add-Sub Mult-Add Mod-Mult BitAnd-BitOr BitXor-BitOr LShift-RShift And-Or USub-UAdd"
PAIRS += " Eq-NotEq Lt-LtE Gt-GtE Is-IsNot In-NotIn"
SWAPS = {a: b for pair in PAIRS.split() for a, b in (pair.split("-"), pair.split("-")[::-1])}
NAMES = {
    "min": "max",
    "max": "min",
    "all": "any",
    "any": "all",
    "sorted": "list",
    "reversed": "iter",
}


def changes(node):
    """The nodes that might stand in this one's place."""
    match node:
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Name(name, ast.Load()) if name in NAMES:
            yield ast.Name(NAMES[name], ast.Load())
        case ast.UnaryOp(ast.Not() | ast.Invert(), operand):
            yield operand
        case ast.BoolOp(_, values):
            yield from values
        case ast.IfExp(_, body, orelse):
            yield from (body, orelse)
        case ast.If(_, body, orelse):
            yield from (ast.If(ast.Constant(always), body, orelse) for always in (False, True))
    if type(node).__name__ in SWAPS:
        yield getattr(ast, SWAPS[type(node).__name__])()


def places(node, line=0):
    """Each child outside the annotations, as its parent, field, index and line."""
    for field, value in ast.iter_fields(node):
        for index, child in enumerate(value if isinstance(value, list) else [value]):
            if isinstance(child, ast.AST) and field not in ("annotation", "returns"):
                yield node, field, index, child, getattr(child, "lineno", line)
                yield from places(child, getattr(child, "lineno", line))


def mutants(file):
    tree = ast.parse(file.read_text(encoding="utf-8"))
    for parent, field, index, child, line in list(places(tree)):
        whole = getattr(parent, field)
        for new in changes(deepcopy(child)):
            several = isinstance(whole, list)
            setattr(parent, field, [*whole[:index], new, *whole[index + 1 :]] if several else new)
            shown = [ast.unparse(n).partition("\n")[0] or type(n).__name__ for n in (child, new)]
            yield file, f"{file.relative_to(ROOT)}:{line}: {' -> '.join(shown)}", ast.unparse(tree)
            setattr(parent, field, whole)


def survives(mutant):
    file, _, source = mutant
    if child := os.fork():
        return os.waitpid(child, 0)[1] == 0
    resource.setrlimit(resource.RLIMIT_CPU, (150, 150))
    resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    original = SourceFileLoader.get_code
    SourceFileLoader.get_code = lambda self, name: (
        compile(source, self.path, "exec") if self.path == str(file) else original(self, name)
    )
    hypothesis.settings.register_profile("quick", phases=["explicit", "generate"])
    hypothesis.settings.load_profile("quick")
    tests = [f"tests/{floor.stem}" for floor in FLOORS]
    tests.sort(key=lambda folder: Path(folder).name not in (file.stem, file.parent.name))
    tests[1:1] = [
        "tests/display",
        "tests/advice/test_heuristics.py",
        *map(str, FLOORS),
    ]  # these are quick
    tests += ["sml_parity/test_hearts.py", "tests/saving", "tests/simulation"]
    tests += ["tests/advice", "tests/position", "tests/testing"]
    os._exit(pytest.main(["-xq", "--assert=plain", "-pno:cacheprovider", "-m", "", *tests]))


if __name__ == "__main__":
    os.chdir(ROOT)
    files = [Path(name).resolve() for name in sys.argv[2:]]
    files = files or [file for floor in FLOORS for file in sorted(floor.glob("*.py")) or [floor]]
    assert survives((files[0], "", files[0].read_text(encoding="utf-8"))), "the tests fail as it is"
    everyone = [mutant for file in files for mutant in mutants(file)]
    sample = Random(1).sample(everyone, len(everyone))[: int(sys.argv[1])]
    with ProcessPoolExecutor() as pool:
        for mutant, survived in zip(sample, pool.map(survives, sample), strict=True):
            if survived:
                print(mutant[1], flush=True)
    print(len(sample), "of", len(everyone), "mutants")
