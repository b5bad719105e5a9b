"""Test generation produces deep values that satisfy an invariant, or warns the instructor."""

import pytest

from trickfold.classroom.generation.warnings import generate_suite_warnings
from trickfold.classroom.grading.grader import Grader
from trickfold.classroom.languages.python.language import PYTHON
from trickfold.classroom.specification.loader import read_exercise

from marked import EXERCISE_IMPORTS, collect_failures, grade_with, make_suite

pytestmark = pytest.mark.slow

SEARCH_TREE = f"""{EXERCISE_IMPORTS}
@dataclass(frozen=True)
class Leaf: ...
@dataclass(frozen=True)
class Node:
    left: "Tree"
    key: int
    right: "Tree"
Tree = Leaf | Node
def _keys(t): return [*_keys(t.left), t.key, *_keys(t.right)] if isinstance(t, Node) else []
def _without_largest(t):
    if isinstance(t.right, Leaf):
        return t.left
    return Node(t.left, t.key, _without_largest(t.right))
@task(when=lambda t, key: _keys(t) == sorted(set(_keys(t))))
def remove(t: Tree, key: int) -> Tree:
    if isinstance(t, Leaf):
        return t
    if key < t.key:
        return Node(remove(t.left, key), t.key, t.right)
    if key > t.key:
        return Node(t.left, t.key, remove(t.right, key))
    if isinstance(t.left, Leaf):
        return t.right
    return Node(_without_largest(t.left), _keys(t.left)[-1], t.right)
"""
QUADTREE = f"""{EXERCISE_IMPORTS}
@dataclass(frozen=True)
class Points:
    points: list[tuple[int, int]]
@dataclass(frozen=True)
class Split:
    x: int
    y: int
    quarters: "tuple[Quad, Quad, Quad, Quad]"
Quad = Points | Split
def _all(q): return q.points if isinstance(q, Points) else [p for it in q.quarters for p in _all(it)]
def _quarter(q, p): return 2 * (p[0] >= q.x) + (p[1] >= q.y)
def _is_sound(q):
    return isinstance(q, Points) or all(
        _is_sound(it) and _all(it) and all(_quarter(q, p) == n for p in _all(it))
        for n, it in enumerate(q.quarters)
    )
@task(when=lambda q, p: _is_sound(q))
def holds(q: Quad, p: tuple[int, int]) -> bool:
    return p in q.points if isinstance(q, Points) else holds(q.quarters[_quarter(q, p)], p)
"""


@pytest.mark.parametrize("seed", range(4))
def test_search_tree_cases_detect_dropped_subtree(seed):
    grader = Grader(make_suite(read_exercise(SEARCH_TREE, "week.py"), seed))
    assert grade_with(grader, PYTHON, SEARCH_TREE)
    drops_subtree = SEARCH_TREE.replace("        return t.left\n", "        return Leaf()\n")
    assert collect_failures(grade_with(grader, PYTHON, drops_subtree)) == {"remove": "wrong"}


def test_quadtree_cases_detect_missing_recursion_or_warn():
    suite = make_suite(read_exercise(QUADTREE, "week.py"))
    shallow_answer = QUADTREE.replace("holds(q.quarters[_quarter(q, p)], p)", "False")
    is_caught = not grade_with(Grader(suite), PYTHON, shallow_answer)
    assert is_caught or "shallow" in str(list(generate_suite_warnings(suite)))


def test_shallow_value_warning_when_precondition_limits_size():
    size_limited_source = SEARCH_TREE.replace(
        "_keys(t) == sorted(set(_keys(t)))", "len(_keys(t)) < 3"
    )
    assert "shallow" in str(
        list(generate_suite_warnings(make_suite(read_exercise(size_limited_source, "week.py"))))
    )
