"""Build type descriptors for an exercise's own classes and aliases.

A generic type has one descriptor per instantiation.
"""

import ast
import dataclasses
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import partial

from trickfold.classroom.specification.top_level import (
    InvalidExerciseError,
    TopLevel,
    get_type_arguments,
    get_type_name,
    to_pascal_case,
)
from trickfold.classroom.specification.type_parameters import format_type_parameters
from trickfold.classroom.types.abstract_types import build_abstract_type, is_abstract
from trickfold.classroom.types.constrained import restrict_to_tags
from trickfold.classroom.types.datatypes import (
    Variant,
    Variants,
    build_datatype,
    build_record_type,
    build_recursive_alias,
)
from trickfold.classroom.types.descriptor import (
    Scope,
    TypeDescriptor,
    format_sml_tuple,
    is_plain_data,
)
from trickfold.classroom.types.primitives import INT, STR, build_type_variable
from trickfold.classroom.types.values import EncodedValue

type Bindings = Callable[[str], TypeDescriptor]
"""Maps a type variable's name to its descriptor."""
MAX_INSTANTIATIONS = 20

DEFAULT_INSTANTIATIONS = {int: INT, str: STR}
"""The types at which an unbounded type parameter is tested."""


def bind_to_variable(name: str) -> TypeDescriptor:
    """Return the type variable `name`. As `Bindings`, this maps each variable to itself."""
    return build_type_variable(name, False)


@dataclass(frozen=True)
class Field:
    name: str
    annotation: str
    is_keyword_only: bool = False


@dataclass(frozen=True)
class ClassDeclaration:
    """A class as a Python starter declares it."""

    type_parameters: str
    """The type parameter list with its brackets, or an empty string."""
    fields: tuple[Field, ...]


@dataclass(frozen=True)
class DeclaredType:
    """A user-defined type, with the information that a starter needs to declare it."""

    name: str
    sml_name: str
    line: int
    variables: tuple[str, ...]
    descriptor: TypeDescriptor
    """The descriptor of the type itself or, for an alias, of the aliased type."""
    classes: tuple[type, ...] = ()
    variants: Sequence[Variant] = ()
    """The constructors of a datatype. An alias, a record or an abstract type has none."""

    @property
    def is_abstract(self) -> bool:
        return bool(self.classes) and is_abstract(self.descriptor)

    @property
    def sml(self) -> str:
        arguments = list(map(bind_to_variable, self.variables))
        return _format_type_names(self.name, self.sml_name, arguments)[1]


def _format_type_names(name: str, sml: str, arguments: Sequence[TypeDescriptor]) -> tuple[str, str]:
    """Return the Python and SML names of an applied type, such as `Tree[int]` and `int tree`."""
    if not arguments:
        return name, sml
    python = f"{name}[{', '.join(argument.python for argument in arguments)}]"
    return python, f"{format_sml_tuple([argument.sml_atom for argument in arguments])} {sml}"


@dataclass(frozen=True)
class _TypeInstance:
    """A user-defined type with a descriptor for each type variable, as in `Tree[int]`."""

    name: str
    sml_name: str
    line: int
    variables: tuple[str, ...]
    arguments: tuple[TypeDescriptor, ...]

    @property
    def type_names(self) -> tuple[str, str]:
        return _format_type_names(self.name, self.sml_name, self.arguments)

    @property
    def is_generic_form(self) -> bool:
        """Whether this is `Tree[A]` itself, the form that a starter declares."""
        return self.arguments == tuple(map(bind_to_variable, self.variables))

    def get_binding(self, variable: str) -> TypeDescriptor:
        """Return the type argument for `variable`.

        Raise `InvalidExerciseError` if it is not declared.
        """
        if variable not in self.variables:
            reason = f"{self.name} uses {variable}, so declare it as {self.name}[{variable}]"
            raise InvalidExerciseError(self.line, reason)
        return self.arguments[self.variables.index(variable)]


class DatatypeResolver:
    """Builds and caches the descriptors of user-defined types, and records their declarations.

    `unions` names the unions that the tasks use. A member of one of them is a variant of that
    datatype.
    """

    def __init__(
        self,
        top_level: TopLevel,
        resolve_annotation: Callable[[ast.expr, Bindings], TypeDescriptor],
        unions: Sequence[str],
    ) -> None:
        self.top_level, self.resolve_annotation, self.unions = top_level, resolve_annotation, unions
        self.named: dict[str, DeclaredType] = {}
        self.class_declarations: dict[str, ClassDeclaration] = {}
        self.alias_declarations: dict[str, str] = {}
        """The statement that declares each alias and union in a Python starter."""
        self._descriptors: dict[tuple[str, tuple[TypeDescriptor, ...]], TypeDescriptor] = {}
        self._visited: set[str] = set()
        self._aliases_in_progress: set[str] = set()
        self._is_in_datatype = False

    def resolve(
        self, name: str, type_arguments: Sequence[TypeDescriptor], bindings: Bindings, line: int
    ) -> TypeDescriptor:
        """Return the descriptor of the type `name` applied to `type_arguments`.

        A generic type with no arguments and no defaults takes its variables from `bindings`. Raise
        `InvalidExerciseError`, at `line`, if the number of arguments is wrong.
        """
        if any(name in self._list_member_names(union) for union in self.unions):
            return self.resolve_union_members([name], type_arguments, bindings, line)
        variables = self.top_level.list_type_variables(name)
        omitted = [
            self.top_level.find_type_parameter(name, variable_name)
            for variable_name in variables[len(type_arguments) :]
        ]
        defaults = [vars(parameter)["default_value"] for parameter in omitted]
        if defaults and all(defaults):
            arguments = dict(zip(variables, type_arguments, strict=False))
            type_arguments = [
                *type_arguments,
                *(self.resolve_annotation(default, arguments.__getitem__) for default in defaults),
            ]
        if type_arguments and len(type_arguments) != len(variables):
            expected_form = f"{name}[{', '.join(variables)}]" if variables else name
            raise InvalidExerciseError(line, f"this type is written {expected_form}")
        if name not in self._visited:
            self._visited.add(name)
            self._instantiate(name, tuple(map(bind_to_variable, variables)))
        return self._instantiate(name, tuple(type_arguments or map(bindings, variables)))

    def resolve_union_members(
        self,
        names: list[str],
        type_arguments: Sequence[TypeDescriptor],
        bindings: Bindings,
        line: int,
    ) -> TypeDescriptor:
        """Return the descriptor of the union of the classes `names`.

        Raise `InvalidExerciseError`, at `line`, unless they are some or all of the members of a
        named union.
        """
        candidates = [*self.unions, *self.top_level.aliases]
        exact_matches = [
            alias
            for alias in self.top_level.aliases
            if set(names) == set(self._list_member_names(alias))
        ]
        supersets = [
            alias for alias in candidates if set(names) <= set(self._list_member_names(alias))
        ]
        if not supersets:
            raise InvalidExerciseError(
                line, f"give this union a name, as in Shape = {' | '.join(sorted(names))}"
            )
        union = (exact_matches or supersets)[0]
        union_descriptor = self.resolve(union, type_arguments, bindings, line)
        members = self._list_member_names(union)
        if exact_matches:
            return union_descriptor
        python = " | ".join(_format_type_names(name, "", type_arguments)[0] for name in names)
        return restrict_to_tags(union_descriptor, [members.index(name) for name in names], python)

    def _list_member_names(self, name: str) -> list[str]:
        return [get_type_name(member) for member in self.top_level.list_union_members(name)]

    def _instantiate(self, name: str, arguments: tuple[TypeDescriptor, ...]) -> TypeDescriptor:
        """Return the descriptor of `name[arguments]`, building it unless it is cached."""
        if (name, arguments) in self._descriptors:
            return self._descriptors[name, arguments]
        top_level = self.top_level
        instance_count = sum(cached_name == name for cached_name, _ in self._descriptors)
        if instance_count > MAX_INSTANTIATIONS + len(top_level.names):
            raise InvalidExerciseError(
                top_level.get_line_number(name),
                f"{name} must refer to itself with its own type variables",
            )
        variables = tuple(top_level.list_type_variables(name))
        instance = _TypeInstance(
            name,
            top_level.get_sml_type_name(name),
            top_level.get_line_number(name),
            variables,
            arguments,
        )
        if top_level.is_abstract(name):
            return self._build_abstract_type(instance)
        has_variants = name in top_level.classes or self._list_member_names(name)
        if has_variants and not self._is_named_tuple(name):
            return self._build_datatype(instance)
        if name in top_level.aliases and top_level.is_recursive_alias(name):
            return self._build_recursive_alias(instance)
        return self._build_alias_or_named_tuple(instance)

    def _build_abstract_type(self, instance: _TypeInstance) -> TypeDescriptor:
        """Return an abstract type's descriptor. Its fields are private, so they are not read."""
        python, sml = instance.type_names
        descriptor = replace(
            build_abstract_type(instance.name, instance.arguments), python=python, sml=sml
        )
        self._declare_type(instance, descriptor, [instance.name])
        self._declare_class(instance.name, {})
        return descriptor

    def _declare_class(self, name: str, annotations: Mapping[str, ast.expr]) -> list[str]:
        """Record the class `name` for the starter, and return the names of its type parameters."""
        is_dataclass = dataclasses.is_dataclass(cls := self.top_level.names[name])
        class_fields = dataclasses.fields(cls) if is_dataclass else ()
        keywords = {field.name for field in class_fields if field.kw_only}
        fields = tuple(
            Field(label, self.resolve_annotation(node, bind_to_variable).python, label in keywords)
            for label, node in annotations.items()
        )
        parameters = self.top_level.list_type_parameters(
            name, (field.annotation for field in fields)
        )
        self.class_declarations[name] = ClassDeclaration(format_type_parameters(parameters), fields)
        return [vars(parameter)["name"] for parameter in parameters]

    def _declare_alias(
        self, instance: _TypeInstance, value: str, is_recursive: bool = False
    ) -> None:
        """Record the alias for the starter. A plain assignment stays one, for `isinstance`."""
        if instance.is_generic_form:
            brackets = format_type_parameters(
                self.top_level.list_type_parameters(instance.name, ())
            )
            is_statement = (
                brackets or is_recursive or instance.name in self.top_level.type_statements
            )
            keyword = "type " if is_statement else ""
            self.alias_declarations[instance.name] = f"{keyword}{instance.name}{brackets} = {value}"

    def _declare_members(self, instance: _TypeInstance) -> None:
        """Record the classes of a datatype for the starter, and their union if it has a name."""
        members = []
        for member in self.top_level.list_union_members(instance.name) or [ast.Name(instance.name)]:
            name = get_type_name(member)
            variables = self._declare_class(name, self._get_dataclass_field_annotations(name))
            inherited = variables if set(variables) <= set(instance.variables) else []
            type_arguments = [
                self.resolve_annotation(argument, bind_to_variable)
                for argument in get_type_arguments(member)
            ]
            members.append(
                _format_type_names(
                    name, "", type_arguments or list(map(bind_to_variable, inherited))
                )[0]
            )
        if instance.name in self.top_level.aliases:
            self._declare_alias(instance, " | ".join(members))

    def _get_dataclass_field_annotations(self, name: str) -> dict[str, ast.expr]:
        """Return the annotation of each dataclass field, without any `ClassVar` or `KW_ONLY`."""
        cls, annotations = self.top_level.names[name], self.top_level.get_annotations(name)
        fields = dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ()
        return {field.name: annotations[field.name] for field in fields}

    def _build_recursive_alias(self, instance: _TypeInstance) -> TypeDescriptor:
        """Return a recursive alias's descriptor, built before the definition that refers to it."""
        definition = Variants()
        descriptor = build_recursive_alias(instance.type_names[0], definition)
        self._descriptors[instance.name, instance.arguments] = descriptor
        self._declare_type(instance, descriptor, [])
        outer_aliases, self._aliases_in_progress = self._aliases_in_progress, set()
        aliased = self.resolve_annotation(
            self.top_level.aliases[instance.name], instance.get_binding
        )
        self._aliases_in_progress = outer_aliases
        definition.all.append(Variant(instance.name, instance.sml_name, (aliased,)))
        self._declare_alias(instance, aliased.python, is_recursive=True)
        return descriptor

    def _declare_type(
        self,
        instance: _TypeInstance,
        descriptor: TypeDescriptor,
        class_names: Sequence[str],
        variants: Sequence[Variant] = (),
    ) -> None:
        """Record the type for the starter, if `instance` is its generic form."""
        if instance.is_generic_form:
            class_objects = tuple(self.top_level.names[name] for name in class_names)
            declared_type = DeclaredType(
                instance.name,
                instance.sml_name,
                instance.line,
                instance.variables,
                descriptor,
                class_objects,
                variants,
            )
            self.named.setdefault(instance.name, declared_type)

    def _is_named_tuple(self, name: str) -> bool:
        return name in self.top_level.classes and issubclass(self.top_level.names[name], tuple)

    def _build_alias_or_named_tuple(self, instance: _TypeInstance) -> TypeDescriptor:
        """Return the descriptor of an alias or a record.

        SML declares aliases and records after the datatypes, so inside a datatype they are
        expanded.
        """
        name, is_record = instance.name, self._is_named_tuple(instance.name)
        if name in self._aliases_in_progress:
            raise InvalidExerciseError(
                instance.line, f"{name} is recursive, which only a dataclass can be"
            )
        self._aliases_in_progress.add(name)
        descriptor = (
            self._build_record(instance)
            if is_record
            else self.resolve_annotation(self.top_level.aliases[name], instance.get_binding)
        )
        self._aliases_in_progress.discard(name)
        python, sml = instance.type_names
        if sml == descriptor.sml:  # the alias adds no SML name, as in Rank = Face | Num
            return descriptor
        self._declare_type(instance, descriptor, [name] if is_record else [])
        if not is_record:
            self._declare_alias(instance, descriptor.python)
        elif instance.is_generic_form:
            self._declare_class(name, self.top_level.get_annotations(name))
        return replace(
            descriptor, python=python, sml=descriptor.sml if self._is_in_datatype else sml
        )

    def _build_record(self, instance: _TypeInstance) -> TypeDescriptor:
        annotations = self.top_level.get_annotations(instance.name)
        fields = {
            label: self.resolve_annotation(node, instance.get_binding)
            for label, node in annotations.items()
        }
        sml = (
            "{"
            + ", ".join(f"{label} : {descriptor.sml}" for label, descriptor in fields.items())
            + "}"
        )
        python, _ = instance.type_names
        return build_record_type(python, sml, tuple(fields), tuple(fields.values()))

    def _build_datatype(self, instance: _TypeInstance) -> TypeDescriptor:
        """Return a datatype's descriptor, built before the variants that may refer to it."""
        name, variants = instance.name, Variants()
        descriptor = self._descriptors[name, instance.arguments] = build_datatype(
            *instance.type_names, variants
        )
        class_names = self._list_member_names(name) or [name]
        self._declare_type(instance, descriptor, class_names, variants.all)
        outer_state = self._aliases_in_progress, self._is_in_datatype
        self._aliases_in_progress, self._is_in_datatype = set(), True
        for member in self.top_level.list_union_members(name):
            bindings = self._bind_member_variables(member, instance.get_binding)
            variants.all += self._build_variants(
                get_type_name(member), bindings, is_standalone=False
            )
        if name in self.top_level.classes:
            variants.all += self._build_variants(name, instance.get_binding, is_standalone=True)
        if instance.is_generic_form:
            self._declare_members(instance)
        self._aliases_in_progress, self._is_in_datatype = outer_state
        if any(
            hasattr(self.top_level.names[class_name], "__post_init__") for class_name in class_names
        ):
            variants.accepts = partial(passes_post_init, descriptor, Scope(self.top_level.names))
        return descriptor

    def _bind_member_variables(self, member: ast.expr, bindings: Bindings) -> Bindings:
        """Return the bindings inside the class `Node`, for a union `member` such as `Node[B]`."""
        type_arguments = [
            self.resolve_annotation(argument, bindings) for argument in get_type_arguments(member)
        ]
        member_bindings = dict(
            zip(
                self.top_level.list_type_variables(get_type_name(member)),
                type_arguments,
                strict=False,
            )
        )
        return lambda name: member_bindings.get(name) or bindings(name)

    def _build_variants(
        self, name: str, bindings: Bindings, is_standalone: bool
    ) -> Iterator[Variant]:
        """Yield one variant for the dataclass `name`, or one per member for a standalone enum.

        Raise `InvalidExerciseError` for any other class.
        """
        cls, annotations = self.top_level.names[name], self.top_level.get_annotations(name)
        sml_names = self.top_level.sml_names
        if issubclass(cls, Enum) and is_standalone and len(cls):
            for member in cls:
                python = f"{name}.{member.name}"
                yield Variant(
                    python,
                    sml_names.get(python)
                    or sml_names.get(member.name)
                    or to_pascal_case(member.name),
                )
            return
        fields = dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else None
        if fields is None or any(
            not field.init or field.name not in annotations for field in fields
        ):
            reason = f"{name} must be a dataclass with plain fields of its own"
            if issubclass(cls, tuple):
                reason = f"{name} is in a union, so make it a @dataclass(frozen=True) instead"
            raise InvalidExerciseError(self.top_level.get_line_number(name), reason)
        descriptors = tuple(
            self.resolve_annotation(annotations[field.name], bindings) for field in fields
        )
        keywords = tuple(field.name if field.kw_only is True else "" for field in fields)
        yield Variant(name, sml_names.get(name, name), descriptors, keywords)


def passes_post_init(descriptor: TypeDescriptor, scope: Scope, encoded_value: EncodedValue) -> bool:
    """Return whether `encoded_value` decodes with no `__post_init__` rejecting or changing it."""
    try:
        value = descriptor.decode(encoded_value, scope)
    except Exception:
        return False
    return not is_plain_data(descriptor) or bool(descriptor.encode(value, scope) == encoded_value)
