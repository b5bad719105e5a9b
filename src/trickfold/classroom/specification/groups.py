"""Group the tasks that share an abstract type.

None of them can be tested alone, so each group is tested as one task.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from toolz import merge_with

from trickfold.classroom.specification.datatypes import (
    DEFAULT_INSTANTIATIONS,
    Bindings,
    DeclaredType,
)
from trickfold.classroom.specification.model import Task
from trickfold.classroom.specification.options import Options
from trickfold.classroom.specification.top_level import InvalidExerciseError
from trickfold.classroom.types.abstract_types import find_abstract_type_names, is_abstract
from trickfold.classroom.types.containers import (
    build_list_type,
    build_sequence_type,
    build_variadic_tuple_type,
)
from trickfold.classroom.types.descriptor import TypeDescriptor, collect_descriptors
from trickfold.classroom.types.operations import (
    Operation,
    build_sequence_signature,
    get_signature_operations,
)
from trickfold.classroom.types.signature import Signature
from trickfold.classroom.types.tuples_and_options import (
    build_maybe_type,
    build_option_type,
    build_result_type,
    build_tuple_type,
)

_ALLOWED_CONTAINERS: Sequence[Callable[..., TypeDescriptor]] = (
    *(build_tuple_type, build_list_type, build_variadic_tuple_type, build_sequence_type),
    *(build_option_type, build_maybe_type, build_result_type),
)


def build_task_groups(tasks: Sequence[Task], types: Sequence[DeclaredType]) -> tuple[Task, ...]:
    """Return one group task per connected component of abstract types in `tasks`.

    Two types are connected if a task uses both. Raise `InvalidExerciseError` if a group cannot be
    graded.
    """
    components = list[set[str]]()
    for names in filter(None, map(_find_task_abstract_type_names, tasks)):
        disjoint = [other for other in components if not other & names]
        components = [*disjoint, names.union(*(other for other in components if other & names))]
    groups = []
    for component in components:
        members = tuple(task for task in tasks if _find_task_abstract_type_names(task) & component)
        group_types = [declared_type for declared_type in types if declared_type.name in component]
        groups.append(_build_group(members, group_types))
        for line, reason in (
            *_find_member_errors(members),
            *_find_unconstructible_or_unobservable_types(groups[-1], group_types),
        ):
            raise InvalidExerciseError(line, reason)
    return tuple(groups)


def _find_task_abstract_type_names(task: Task) -> set[str]:
    return {
        *find_abstract_type_names(task.declared_signature.argument_type),
        *find_abstract_type_names(task.declared_signature.return_type),
    }


def _build_group(members: tuple[Task, ...], types: Sequence[DeclaredType]) -> Task:
    """Return a task whose only argument is an operation sequence over `members`."""

    def instantiate(bindings: Bindings) -> Signature:
        return build_sequence_signature(
            tuple(Operation(member.name, member.instantiate(bindings)) for member in members)
        )

    name = " and ".join(declared_type.name for declared_type in types)
    return replace(
        members[0],
        name=name,
        line=types[0].line,
        parameters=("script",),
        instantiate=instantiate,
        options=Options(),
        members=members,
        instantiations=merge_with(
            _choose_first_non_default_instantiations,
            *(dict(member.instantiations) for member in members),
        ),
    )


def _choose_first_non_default_instantiations(
    instantiations: list[Sequence[TypeDescriptor]],
) -> Sequence[TypeDescriptor]:
    """Return a member's bound or constraints, if any member restricts the type variable."""
    default = tuple(DEFAULT_INSTANTIATIONS.values())
    return next((descriptors for descriptors in instantiations if descriptors != default), default)


def _find_member_errors(members: Sequence[Task]) -> Iterator[tuple[int, str]]:
    """Yield the line and message of each option or type that a group member cannot have."""
    for task in members:
        options, result_type = task.options, task.declared_signature.return_type
        prefix = f"{task.name} has an abstract type, so it cannot"
        if options.accept:
            yield task.line, f"{prefix} have accept: later calls depend on its one right answer"
        if options.cases:
            yield task.line, f"{prefix} have cases; put an example in its docstring"
        if options.any_order and find_abstract_type_names(result_type):
            yield task.line, f"{prefix} return those in any order"
        if any(
            descriptor.is_executable and not is_abstract(descriptor)
            for descriptor in collect_descriptors([result_type])
        ):
            yield task.line, f"{prefix} return a function or an iterator"
        for descriptor in task.declared_signature.all_descriptors:
            is_allowed_container = any(map(descriptor.is_built_by, _ALLOWED_CONTAINERS))
            if not is_allowed_container and any(
                map(find_abstract_type_names, descriptor.get_components())
            ):
                reason = "an abstract type can be only in a tuple, a list, an option or a Result"
                yield task.line, f"{task.name} has one in {descriptor.python}, but {reason}"


def _find_unconstructible_or_unobservable_types(
    group: Task, types: Sequence[DeclaredType]
) -> Iterator[tuple[int, str]]:
    """Yield the line and message for each of `types` that cannot be constructed or observed.

    A type may be constructed from another, or be observable only through another.
    """
    operations = get_signature_operations(group.declared_signature)
    constructible, observable = set[str](), set[str]()
    for operation in operations * len(types):
        if operation.required_types <= constructible:
            constructible |= operation.produced_types
        if operation.is_observer or operation.produced_types & observable:
            observable |= operation.required_types
    for declared_type in types:
        if declared_type.name not in constructible:
            advice = f"add one that gives a {declared_type.name} and takes none"
            yield declared_type.line, f"no task can make the first {declared_type.name}; {advice}"
        if declared_type.name not in observable:
            advice = f"add one that takes a {declared_type.name}, and gives a value of a plain type"
            yield declared_type.line, f"no task can observe a {declared_type.name}; {advice}"
