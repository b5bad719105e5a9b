"""Generates a Python starter: types, provided code, and each task's signature and docstring."""

import ast
import re
from collections.abc import Iterator, Sequence
from enum import Enum
from textwrap import indent

from toolz import groupby, unique

from trickfold.classroom.generation.suite import TestSuite
from trickfold.classroom.specification.datatypes import DeclaredType
from trickfold.classroom.specification.model import Exercise, Task
from trickfold.classroom.specification.options import CannotCheck
from trickfold.classroom.types.descriptor import TypeDescriptor

ABSTRACT_TYPE_HINT = "Choose how to represent it. You may use any other type instead."
_KEYWORD_ONLY = " = field(kw_only=True)"
_PRIVATE_METHOD_PATTERN = r"_[^_].*|__(?:post_init|init|str|repr)__"
_RUN_EXAMPLES = """\
if __name__ == "__main__":  # run this file to try the examples
    import doctest

    loosely = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE | doctest.IGNORE_EXCEPTION_DETAIL
    print(doctest.testmod(optionflags=loosely))"""


def generate_python_starter(suite: TestSuite) -> str:
    """Return the source code of the Python starter for `suite`."""
    exercise, provided = suite.exercise, dict(suite.exercise.provided.definitions)
    prerequisites = list(
        unique(
            line for descriptor in exercise.all_descriptors for line in descriptor.python_preamble
        )
    )
    declared = [
        _format_exception_class(exercise, exception)
        for exception in exercise.exceptions
        if exception.__name__ not in exercise.defining_modules
    ]
    local_types = [
        named_type
        for named_type in exercise.types
        if named_type.name not in exercise.defining_modules
    ]
    declared += [
        text
        for named_type in local_types
        for text in _generate_type_declarations(exercise, named_type)
    ]
    declared = [
        text for text in declared if _parse_declared_name(text) not in exercise.defining_modules
    ]
    types = [
        provided.pop(_parse_declared_name(text), text)
        for text in unique(declared, key=_parse_declared_name)
    ]
    aliases = [
        exercise.alias_declarations[named_type.name]
        for named_type in local_types
        if not named_type.classes
    ]
    imports = [
        *filter(_is_import, prerequisites),
        *_generate_class_definition_imports(types),
        *exercise.provided.imports,
    ]
    imports += _generate_support_imports(exercise)
    header = [
        _format_docstring(exercise.docstring),
        _merge_imports(imports),
        "\n".join(line for line in prerequisites if line.startswith("#")),
        "\n".join(line for line in sorted(prerequisites) if re.match(r"\w+ = ", line)),
    ]
    parts = [
        "\n\n".join(filter(None, header)),
        *(text for text in prerequisites if text.startswith("class ")),
        *types,
        "\n".join(aliases),
        *provided.values(),
        *(
            _format_function_stub(task, suite.parse_docstring(task).runnable)
            for task in exercise.tasks
        ),
        _RUN_EXAMPLES if any(">>>" in task.docstring for task in exercise.tasks) else "",
    ]
    return "\n\n\n".join(filter(None, parts)) + "\n"


def _is_import(line: str) -> bool:
    return line.startswith(("from ", "import "))


def _parse_declared_name(declaration: str) -> str:
    """Return the name of the class or union that `declaration` defines."""
    return str(re.findall(r"(?m)^(?:class |type )?(\w+)", declaration)[0])


def _generate_class_definition_imports(types: Sequence[str]) -> Iterator[str]:
    modules = {
        "dataclass": "dataclasses",
        "Enum": "enum",
        "NamedTuple": "typing",
    }
    header_lines = [
        line for text in types for line in text.split("\n") if line.startswith(("@", "class"))
    ]
    for name, module in modules.items():
        if any(re.search(rf"[@( ]{name}\b", line.removeprefix("class ")) for line in header_lines):
            yield f"from {module} import {name}"
    if any(_KEYWORD_ONLY in text for text in types):
        yield "from dataclasses import field"


def _generate_support_imports(exercise: Exercise) -> Iterator[str]:
    """Yield imports for the types and other names that `exercise` takes from support files."""
    classes = [
        *exercise.exceptions,
        *(cls for named_type in exercise.types for cls in named_type.classes),
    ]
    names = [
        *(named_type.name for named_type in exercise.types),
        *(cls.__name__ for cls in classes),
    ]
    yield from (
        f"from {exercise.defining_modules[name]} import {name}"
        for name in names
        if name in exercise.defining_modules
    )
    for node in exercise.tree.body:
        match node:
            case ast.ImportFrom(module) | ast.Import([ast.alias(module)]) if (
                f"{module}.py" in exercise.support
            ):
                yield ast.unparse(node).removeprefix("lazy ")


def _merge_imports(imports: Sequence[str]) -> str:
    """Return `imports` as one line per module, with trickfold's last.

    A `noqa` comment stops a linter from removing an import that a task will need.
    """
    lines = sorted({line for line in imports if line.startswith("import ")})
    by_module = groupby(
        lambda line: line.split()[1], (line for line in imports if line.startswith("from "))
    )
    for module in sorted(by_module, key=lambda name: (name.startswith("trickfold"), name)):
        names = {name for line in by_module[module] for name in line.split(" ", 3)[3].split(", ")}
        if "*" in names:
            names = {"*"}
        noqa_comment = "  # noqa: F401" if module.startswith(("trickfold", "returns")) else ""
        lines.append(f"from {module} import {', '.join(sorted(names))}{noqa_comment}")
    return "\n".join(lines)


def _format_docstring(text: str) -> str:
    if not text:
        return ""
    text = f"\n{text}" if text.startswith(">>>") else text
    escaped = text.replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
    return f'"""{escaped}\n"""' if "\n" in text or text.endswith('"') else f'"""{escaped}"""'


def _format_exception_class(exercise: Exercise, cls: type) -> str:
    fields = exercise.exception_fields[cls.__name__]
    lines = _format_fields(fields.names, fields.descriptor.get_components())
    return ("@dataclass\n" if lines else "") + _format_class(exercise, cls, ["Exception"], lines)


def _generate_type_declarations(exercise: Exercise, named_type: DeclaredType) -> Iterator[str]:
    """Yield the class definitions of `named_type`, then their union if there are several."""
    for cls in named_type.classes:
        fields = exercise.class_declarations[cls.__name__].fields
        lines = [f"{field.name}: {field.annotation}" for field in fields]
        if named_type.is_abstract:
            stub = _format_class(exercise, cls, [], [f"...  # {ABSTRACT_TYPE_HINT}"])
            yield f"@dataclass(frozen=True)\n{stub}"
        elif issubclass(cls, Enum):
            has_literal_values = all(type(member.value) in (int, str) for member in cls)
            values = [
                member.value if has_literal_values else number
                for number, member in enumerate(cls, 1)
            ]
            lines = [
                f"{member.name} = {value!r}" for member, value in zip(cls, values, strict=True)
            ]
            yield _format_class(exercise, cls, ["Enum"], lines)
        elif not named_type.variants:
            yield _format_class(exercise, cls, ["NamedTuple"], lines)
        elif fields and all(field.is_keyword_only for field in fields):
            yield "@dataclass(frozen=True, kw_only=True)\n" + _format_class(
                exercise, cls, [], lines
            )
        else:
            pairs = zip(lines, fields, strict=True)
            lines = [
                line + _KEYWORD_ONLY if field.is_keyword_only else line for line, field in pairs
            ]
            yield "@dataclass(frozen=True)\n" + _format_class(exercise, cls, [], lines)
    if len(named_type.classes) > 1:
        yield exercise.alias_declarations[named_type.name]


def _format_fields(names: Sequence[str], descriptors: Sequence[TypeDescriptor]) -> list[str]:
    return [
        f"{name}: {descriptor.python}" for name, descriptor in zip(names, descriptors, strict=True)
    ]


def _format_class(exercise: Exercise, cls: type, bases: list[str], lines: list[str]) -> str:
    if "is_abstract" not in vars(cls):
        _reject_public_methods(exercise, cls.__name__)
    paragraphs = [_format_docstring(exercise.get_class_docstring(cls)), "\n".join(lines)]
    body = "\n\n".join(filter(None, paragraphs)) or "pass"
    base_list = f"({', '.join(bases)})" if bases else ""
    declaration = exercise.class_declarations.get(cls.__name__)
    type_parameters = declaration.type_parameters if declaration else ""
    return f"class {cls.__name__}{type_parameters}{base_list}:\n{indent(body, '    ')}"


def _reject_public_methods(exercise: Exercise, name: str) -> None:
    """Raise `CannotCheck` if the class `name` has a public method that students are not given.

    Including the method could reveal the reference solution, and omitting it could leave students
    without a method that they need.
    """
    for node in exercise.classes[name].body:
        is_public = isinstance(node, ast.FunctionDef) and not re.fullmatch(
            _PRIVATE_METHOD_PATTERN, node.name
        )
        if (
            is_public
            and name not in exercise.provided.definitions
            and name not in exercise.defining_modules
        ):
            raise CannotCheck(
                f"{exercise.file}:{node.lineno}: the starter would lack this method. Put @provided "
                f"on {name} to hand it out, or begin the method's name with one _ to keep it back"
            )


def _format_function_stub(task: Task, docstring: str) -> str:
    """Return the stub for `task`. A blank line keeps the rules out of the doctest output."""
    fields = _format_fields(task.parameters, task.declared_signature.parameters)
    required_count = len(fields) - len(task.defaults)
    optional = zip(fields[required_count:], task.defaults, strict=True)
    with_defaults = [f"{field} = {value}" for field, value in optional]
    parameters = ", ".join(fields[:required_count] + with_defaults)
    full_docstring = ("\n\n" if ">>>" in docstring else "\n").join(
        filter(None, [docstring, task.rules])
    )
    body = f"{_format_docstring(full_docstring)}\nraise NotImplementedError".strip()
    return_type = task.declared_signature.return_type.python
    header = f"def {task.name}{task.type_parameters}({parameters}) -> {return_type}"
    return f"{header}:\n{indent(body, '    ')}"
