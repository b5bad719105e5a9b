"""The static model of a submission: its declarations and the dependencies between them."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from trickfold.classroom.execution.protocol import ErrorReply
from trickfold.classroom.execution.style_warnings import StyleWarning
from trickfold.classroom.name_analysis import walk_dependencies
from trickfold.classroom.specification.model import Exercise, Task

WILDCARD_NAME = "*"
"""A wildcard in `Declaration.defines`: the declaration might define any name."""


@dataclass(frozen=True, eq=False)
class Declaration:
    """A part of a file that loads, or fails to load, independently of the other parts."""

    line: int
    text: str
    defines: tuple[str, ...] = ()
    uses: frozenset[str] = frozenset()
    style_warnings: tuple[StyleWarning, ...] = ()
    failure: ErrorReply | None = None
    """An error that static analysis found, such as a syntax error."""
    scope: str = ""
    """The name of the enclosing SML structure, if any."""
    parts: tuple[Declaration, ...] = ()
    """The nested definitions, if there are several."""
    file: str = ""
    """The path of the imported file that contains it. Empty for the main file."""
    stub_reply: ErrorReply | None = None
    """The reply to every call, if it is a function whose whole body is the starter's stub."""
    is_global_data: bool = False
    """In Python, whether it is an assignment, whose value other code may mutate."""
    has_functions: bool = False
    has_recursion: bool = False
    """Whether a function in it, such as a local helper, recurses within this declaration."""
    system_line: int = 0
    """In SML, the first line that accesses files or the operating system, or 0 if none does."""
    ends_unit: bool = False
    """Whether a `;` follows it and ends the compilation unit, where SML must resolve its types."""
    is_joined: bool = False
    """Whether SML's `and` joins it to the previous definition, allowing mutual recursion."""

    @property
    def definitions(self) -> tuple[Declaration, ...]:
        return self.parts or (self,)

    @property
    def is_function(self) -> bool:
        """Whether it is an undecorated Python function, which runs no code as it loads."""
        return self.text.startswith("def ")

    @property
    def is_import(self) -> bool:
        return self.text.startswith(("from ", "import ", "lazy from ", "lazy import "))


def assign_to_file(declaration: Declaration, file: str) -> Declaration:
    """Return `declaration` located in the imported `file`, which its style warnings also name."""
    style_warnings = tuple(
        replace(warning, found=f"{warning.found}, in {file}")
        for warning in declaration.style_warnings
    )
    parts = tuple(assign_to_file(part, file) for part in declaration.parts)
    return replace(declaration, file=file, style_warnings=style_warnings, parts=parts)


@dataclass(frozen=True)
class ForbiddenNameUse:
    """An occurrence of `name`, at `line` of `definition`, that matches `forbidden_name`."""

    forbidden_name: str
    definition: Declaration
    line: int
    name: str


@dataclass(frozen=True)
class Program:
    """A parsed submission: its main file, and the student's other files that it imports."""

    file: str
    source: str
    declarations: Sequence[Declaration]
    is_notebook: bool = False
    modules: Mapping[str, str] = field(default_factory=dict)
    """The source of the student's other Python files, by path. They run only when imported."""
    imported: Sequence[Declaration] = ()
    """The declarations of those files. Each name is qualified with its module name."""

    @property
    def definitions(self) -> list[Declaration]:
        declarations = (*self.imported, *self.declarations)
        return [
            definition for declaration in declarations for definition in declaration.definitions
        ]

    def find_enclosing_declarations(
        self, definitions: Collection[Declaration]
    ) -> list[Declaration]:
        """Return the top-level declarations that contain any of `definitions`."""
        declarations = (*self.imported, *self.declarations)
        return [
            declaration
            for declaration in declarations
            if any(definition in definitions for definition in declaration.definitions)
        ]


def find_task_structure(program: Program, exercise: Exercise, task: Task) -> str:
    """Return the name of the SML structure in which `task` is graded, or "" for the top level.

    Unless the settings name one, it is the first structure that defines the most tasks of the group
    of `task`. All ungrouped tasks count as one group.
    """
    if configured_structure := exercise.settings.sml_structure:
        return configured_structure
    group = exercise.get_test_unit(task)
    ungrouped_tasks = [other for other in exercise.tasks if exercise.get_test_unit(other) is other]
    task_names = {member.sml_name for member in group.members or ungrouped_tasks}
    task_names_by_scope = dict[str, set[str]]()
    for declaration in program.declarations:
        defined_tasks = task_names.intersection(declaration.defines)
        task_names_by_scope.setdefault(declaration.scope, set()).update(defined_tasks)
    return max(task_names_by_scope, key=lambda scope: len(task_names_by_scope[scope]), default="")


def resolve_dependencies(
    declarations: Sequence[Declaration], name: str, in_order: bool
) -> Iterator[Declaration]:
    """Yield the definition of `name`, and then its transitive dependencies, nearest first.

    `in_order` selects SML's scoping: a name refers to its nearest definition above, or to one
    joined by `and`. In Python it refers to the last definition in the file, except that `f =
    cache(f)` reads the previous one.
    """
    indexes_by_name = dict[str, list[int]]()
    for index, declaration in enumerate(declarations):
        for defined_name in declaration.defines:
            indexes_by_name.setdefault(defined_name, []).append(index)

    def resolve_uses(user_index: int) -> Iterator[int]:
        scope_end = (
            _find_joined_declarations_end(declarations, user_index)
            if in_order
            else len(declarations)
        )
        can_refer_to_itself = declarations[user_index].has_functions and not in_order
        for used_name in sorted(declarations[user_index].uses & indexes_by_name.keys()):
            in_scope = (index for index in indexes_by_name[used_name] if index < scope_end)
            yield from [index for index in in_scope if index != user_index or can_refer_to_itself][
                -1:
            ]

    reached = walk_dependencies(indexes_by_name.get(name, [])[-1:], resolve_uses)
    return (declarations[index] for index in reached)


def _find_joined_declarations_end(declarations: Sequence[Declaration], index: int) -> int:
    """Return the index just past the declarations that `and` joins to declaration `index`."""
    end = index + 1
    while end < len(declarations) and declarations[end].is_joined:
        end += 1
    return end
