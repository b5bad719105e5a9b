"""The data model: an exercise is a typed reference solution, with one task per function."""

import ast
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import cycle
from pathlib import Path
from typing import Any

from toolz import concat

from trickfold.classroom.instrumentation.rewriter import Branch
from trickfold.classroom.specification.datatypes import (
    DEFAULT_INSTANTIATIONS,
    Bindings,
    ClassDeclaration,
    DeclaredType,
    bind_to_variable,
)
from trickfold.classroom.specification.options import Options, Settings
from trickfold.classroom.specification.provided_code import ProvidedCode
from trickfold.classroom.types.descriptor import TypeDescriptor, collect_descriptors
from trickfold.classroom.types.exceptions import ExceptionFields
from trickfold.classroom.types.primitives import INT, build_type_variable
from trickfold.classroom.types.signature import Signature

SOURCE_EXTENSIONS = {"py": (".py",), "sml": (".sml", ".sig", ".fun")}
BUILTIN_EXERCISES = {
    name: Path(__file__).parents[1] / f"exercises/{name}.py"
    for name in ("bridge", "hearts", "tutorial")
}


@dataclass(frozen=True, eq=False)
class Task:
    """A function that students implement, or a group of them that share an abstract type."""

    name: str
    sml_name: str
    line: int
    parameters: tuple[str, ...]
    instantiate: Callable[[Bindings], Signature]
    """Returns the task's signature under the given bindings of its type variables."""
    docstring: str
    docstring_line: int
    defaults: tuple[str, ...]
    """The source text of the trailing parameters' default values."""
    solution: Callable[..., object]
    options: Options
    type_parameters: str
    """The bracketed type parameter list that a Python starter declares, or an empty string."""
    instantiations: Mapping[str, Sequence[TypeDescriptor]]
    """The types at which each type variable is tested."""
    members: tuple[Task, ...] = ()
    """A group's tasks. They are tested together, as one task that takes an operation sequence."""
    excluded_members: frozenset[str] = frozenset()
    """The members that an operation sequence may not call, because the student's versions fail."""

    @property
    def active_members(self) -> list[Task]:
        """A group's members that are not excluded or, for a plain task, the task itself."""
        return [
            member for member in self.members or [self] if member.name not in self.excluded_members
        ]

    @property
    def rules(self) -> str:
        """The starter's text that tells a student what loses points, and what does not."""
        lines = []
        if self.options.forbidden:
            lines.append(f"Do not use: {', '.join(self.options.forbidden)}.")
        if self.options.required:
            lines.append(f"Use {' or '.join(self.options.required)}.")
        if self.options.recursive:
            lines.append("Write it by recursion.")
        if self.options.functional:
            lines.append("Use no loop and no mutation.")
        if ">>>" in self.docstring and (self.options.accept or self.options.any_order):
            lines.append("An example shows one right answer, and there may be others.")
        return "\n".join(lines)

    @cached_property
    def declared_signature(self) -> Signature:
        """The signature as declared, with its type variables unbound."""
        return self.instantiate(bind_to_variable)

    @cached_property
    def variables(self) -> list[str]:
        return sorted(
            descriptor.python
            for descriptor in self.declared_signature.all_descriptors
            if descriptor.is_built_by(build_type_variable)
        )

    @cached_property
    def signatures(self) -> list[Signature]:
        """The signatures at which the task is tested. Without type variables there is only one."""
        # In a group, values flow between the members' type variables, so all get the same type.
        mixed_patterns = [] if self.members else [[0, 1], [1, 0]]
        instantiation_count = max(map(len, self.instantiations.values()), default=1)
        patterns = [[0], *mixed_patterns, *([index] for index in range(1, instantiation_count))]
        bindings = dict.fromkeys(map(self._bind_variables, patterns))
        return [self.instantiate(partial(_get_binding, dict(pairs))) for pairs in bindings]

    def _bind_variables(self, indices: Sequence[int]) -> tuple[tuple[str, TypeDescriptor], ...]:
        """Pair each variable with one of its instantiations, by cycling through `indices`."""
        pairs = zip(self.variables, cycle(indices))
        choices = ((name, self.get_instantiations(name), index) for name, index in pairs)
        return tuple(
            (name, descriptors[index % len(descriptors)]) for name, descriptors, index in choices
        )

    def get_instantiations(self, name: str) -> Sequence[TypeDescriptor]:
        """Return the types at which the type variable `name` is tested."""
        return self.instantiations.get(name, tuple(DEFAULT_INSTANTIATIONS.values()))


def _get_binding(bindings: Mapping[str, TypeDescriptor], name: str) -> TypeDescriptor:
    return bindings.get(name, INT)


@dataclass(frozen=True, eq=False)
class Exercise:
    """A parsed and validated exercise file."""

    file: str
    source: str
    docstring: str
    tasks: tuple[Task, ...]
    groups: tuple[Task, ...]
    """One task per abstract type. Types that occur in the same task share a group."""
    types: tuple[DeclaredType, ...]
    exceptions: tuple[type, ...]
    exception_fields: Mapping[str, ExceptionFields]
    provided: ProvidedCode
    settings: Settings
    names: Mapping[str, Any]
    """The file's global namespace."""
    branches: Sequence[Branch]
    support: Mapping[str, str]
    """The text of each support file, by file name."""
    defining_modules: Mapping[str, str]
    """The defining module of each class or alias that comes from a support file."""
    classes: Mapping[str, ast.ClassDef]
    class_declarations: Mapping[str, ClassDeclaration]
    alias_declarations: Mapping[str, str]
    """How a Python starter declares each class and each alias."""

    @property
    def name(self) -> str:
        return Path(self.file).stem

    @property
    def is_builtin(self) -> bool:
        return Path(self.file) in BUILTIN_EXERCISES.values()

    @property
    def is_tutorial(self) -> bool:
        return Path(self.file) == BUILTIN_EXERCISES["tutorial"]

    def get_test_unit(self, task: Task) -> Task:
        """Return the group that contains `task`, or `task` itself if there is none."""
        return next((group for group in self.groups if task in group.members), task)

    @cached_property
    def tree(self) -> ast.Module:
        return ast.parse(self.source)

    def select_support_files(self, suffix: str) -> dict[str, str]:
        """Return the text of each support file in the language of `suffix`, by file name."""
        extensions = SOURCE_EXTENSIONS[suffix]
        return {
            name: text for name, text in self.support.items() if name.lower().endswith(extensions)
        }

    @property
    def data_files(self) -> dict[str, str]:
        """The support files that are not source code. A submission may open them by name."""
        extensions = tuple(concat(SOURCE_EXTENSIONS.values()))
        return {
            name: text
            for name, text in self.support.items()
            if not name.lower().endswith(extensions)
        }

    def get_class_docstring(self, cls: type) -> str:
        """Return the source docstring of `cls`, since Python generates one for a dataclass."""
        return ast.get_docstring(self.classes[cls.__name__]) or ""

    @cached_property
    def all_descriptors(self) -> list[TypeDescriptor]:
        """The descriptor of every type that a starter mentions."""
        in_tasks = [
            descriptor
            for task in self.tasks
            for descriptor in task.declared_signature.all_descriptors
        ]
        in_exceptions = [
            descriptor
            for fields in self.exception_fields.values()
            for descriptor in fields.descriptor.get_components()
        ]
        return collect_descriptors(
            [*in_tasks, *(declared_type.descriptor for declared_type in self.types), *in_exceptions]
        )
