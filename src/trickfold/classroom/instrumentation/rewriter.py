"""Instrument an exercise's AST with probes that count steps and record branch coverage.

>>> tree, branches = instrument_ast(ast.parse("def sign(n): return 1 if n else 0"))
>>> print(ast.unparse(tree.body[0].body[1].body[-1]))
return 1 if __counter__.record_condition(1, n) else 0
>>> [branch.uncovered_reason for branch in branches]
['it is never run', '`n` is never true', '`n` is never false']
"""

import ast
from dataclasses import dataclass
from itertools import count

from trickfold.classroom.instrumentation.step_counter import CoverageEvent

COUNTER_NAME = "__counter__"
_BRANCHING_STATEMENTS = (ast.If, ast.Match, ast.For, ast.While, ast.Try)
_COMPARISON_OPERATORS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq)


@dataclass(frozen=True)
class Branch:
    """A coverage target: a branch that at least one test case should take."""

    event: CoverageEvent
    line: int
    uncovered_reason: str
    """The reason to report if no test case takes the branch."""
    raises: str = ""
    """The exception that the branch's first statement raises, or an empty string."""


def instrument_ast(tree: ast.Module, first_probe_id: int = 0) -> tuple[ast.Module, list[Branch]]:
    """Instrument `tree` in place, and return it with its branches.

    Line numbers are preserved. Probes are numbered from `first_probe_id`.
    """
    instrumenter = _Instrumenter(first_probe_id)
    return ast.fix_missing_locations(instrumenter.visit(tree)), instrumenter.branches


def _build_probe_call(method: str, *arguments: ast.expr | int, location: ast.AST) -> ast.expr:
    """Return a call of the step counter's `method`, at the source position of `location`."""
    function = ast.Attribute(ast.Name(COUNTER_NAME, ast.Load()), method, ast.Load())
    nodes = [
        argument if isinstance(argument, ast.expr) else ast.Constant(argument)
        for argument in arguments
    ]
    return ast.copy_location(ast.Call(function, nodes, []), location)


def _build_probe_statement(method: str, argument: int, location: ast.AST) -> ast.stmt:
    return ast.copy_location(
        ast.Expr(_build_probe_call(method, argument, location=location)), location
    )


class _Instrumenter(ast.NodeTransformer):
    """Instruments functions and lambdas. Module-level code is left unchanged."""

    def __init__(self, first_probe_id: int) -> None:
        self.branches: list[Branch] = []
        self.probe_ids = count(first_probe_id)

    def visit_Module(self, node: ast.Module) -> ast.AST:
        for statement in node.body:
            for outermost in _find_outermost_functions(statement):
                self.visit(outermost)
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        body_start = 1 if ast.get_docstring(node) is not None and len(node.body) > 1 else 0
        is_generator = any(isinstance(child, ast.Yield | ast.YieldFrom) for child in ast.walk(node))
        node.decorator_list = [self.visit(decorator) for decorator in node.decorator_list]
        body = self._instrument_block(node.body[body_start:])
        if not is_generator:  # a generator is suspended, so its call depth is not tracked
            on_enter = _build_probe_statement("adjust_depth", 1, node)
            on_exit = _build_probe_statement("adjust_depth", -1, node)
            body = [on_enter, ast.copy_location(ast.Try(body, [], [], finalbody=[on_exit]), node)]
        node.body[body_start:] = body
        return node

    def visit_Lambda(self, node: ast.Lambda) -> ast.AST:
        probe = _build_probe_call("record_step", next(self.probe_ids), location=node.body)
        instrumented = ast.BoolOp(ast.And(), [probe, self.visit(node.body)])
        node.body = ast.copy_location(instrumented, node.body)
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        node.value = node.value and self.visit(node.value)  # skip the annotation
        return node

    # Statements

    def visit_If(self, node: ast.If | ast.While) -> ast.AST:
        node.test = self._instrument_condition(node.test)
        is_elif = len(node.orelse) == 1 and isinstance(node.orelse[0], ast.If)
        node.body = self._instrument_block(node.body)
        node.orelse = (
            [self.visit(node.orelse[0])] if is_elif else self._instrument_block(node.orelse)
        )
        return node

    def visit_While(self, node: ast.While) -> ast.AST:
        return self.visit_If(node)

    def visit_For(self, node: ast.For) -> ast.AST:
        node.iter = self.visit(node.iter)
        node.body = self._instrument_block(node.body)
        node.orelse = self._instrument_block(node.orelse)
        return node

    def visit_match_case(self, node: ast.match_case) -> ast.AST:
        node.guard = node.guard and self._instrument_condition(node.guard)
        node.body = self._instrument_block(node.body)
        return node

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> ast.AST:
        node.body = self._instrument_block(node.body)
        return node

    def _instrument_block(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        """Return `statements` with a probe first, and after each statement that may exit early."""
        instrumented, starts_branch = [], True
        for statement in statements:
            if starts_branch:
                probe_id, line = next(self.probe_ids), statement.lineno
                raises = _find_raised_exception(statement)
                self.branches.append(Branch((probe_id, True), line, "it is never run", raises))
                instrumented.append(_build_probe_statement("record_step", probe_id, statement))
            starts_branch = isinstance(statement, _BRANCHING_STATEMENTS)
            instrumented.append(self.visit(statement))
        return instrumented

    # Expressions

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        node.test = self._instrument_condition(node.test, required_outcomes=(True, False))
        node.body, node.orelse = self.visit(node.body), self.visit(node.orelse)
        return node

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.AST:
        """Instrument the operands. The last one may not be a condition, as in `items or []`."""
        *conditions, last_operand = node.values
        node.values = [
            self._instrument_condition(condition, _list_unlikely_truth_values(condition))
            for condition in conditions
        ]
        if isinstance(last_operand, ast.Compare):
            node.values.append(
                self._instrument_condition(last_operand, _list_unlikely_truth_values(last_operand))
            )
        else:
            node.values.append(self.visit(last_operand))
        return node

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        node.iter = self.visit(node.iter)
        item_probe = _build_probe_call("record_step", next(self.probe_ids), location=node.iter)
        node.ifs = [
            item_probe,
            *(
                self._instrument_condition(condition, _list_unlikely_truth_values(condition))
                for condition in node.ifs
            ),
        ]
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        return self._instrument_condition(node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        return _build_probe_call("perturb_float", node, location=node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        """Perturb `x` in `round(x, digits)`, which is sensitive to noise even if `x` is exact."""
        self.generic_visit(node)
        match node:
            case ast.Call(ast.Name("round"), [ast.Call() | ast.Name() as number, digits]):
                node.args = [
                    _build_probe_call("perturb_float", number, True, location=number),
                    digits,
                ]
        return node

    def _instrument_condition(
        self, test: ast.expr, required_outcomes: tuple[bool, ...] = ()
    ) -> ast.expr:
        """Return `test` wrapped in a probe, and add a branch for each of `required_outcomes`."""
        probe_id = next(self.probe_ids)
        for outcome in required_outcomes:
            uncovered_reason = f"`{ast.unparse(test)}` is never {str(outcome).lower()}"
            self.branches.append(Branch((probe_id, outcome), test.lineno, uncovered_reason))
        if not isinstance(test, ast.Compare):
            return _build_probe_call("record_condition", probe_id, self.visit(test), location=test)
        self.generic_visit(test)
        if all(isinstance(operator, _COMPARISON_OPERATORS) for operator in test.ops):
            operands = enumerate([test.left, *test.comparators])
            test.left, *test.comparators = [
                _build_probe_call("record_operand", probe_id, *indexed_operand, location=test)
                for indexed_operand in operands
            ]
        return _build_probe_call("record_condition", probe_id, test, location=test)


def _find_outermost_functions(node: ast.AST) -> list[ast.AST]:
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        return [node]
    return [
        function
        for child in ast.iter_child_nodes(node)
        for function in _find_outermost_functions(child)
    ]


def _list_unlikely_truth_values(test: ast.expr) -> tuple[bool, ...]:
    """Return the outcomes of `test` that random inputs rarely produce, such as a true `a == b`."""
    match test:
        case ast.Compare(ops=[ast.NotEq() | ast.NotIn()]):
            return (False,)
        case ast.Compare():
            return (True,)
    return ()


def _find_raised_exception(statement: ast.stmt) -> str:
    """Return the name of the exception that `statement` always raises, or an empty string."""
    match statement:
        case ast.Raise(ast.Call(raised) | (ast.Name() as raised)):
            return ast.unparse(raised)
        case ast.Assert(ast.Constant(False)) | ast.Expr(ast.Call(ast.Name("assert_never"))):
            return "AssertionError"
    return ""
