"""Parse an exercise file into an `Exercise`, and report the line of any invalid definition."""

import ast
import inspect
from collections.abc import Iterator, Sequence
from itertools import filterfalse
from math import inf

from trickfold.classroom.specification.annotations import AnnotationResolver
from trickfold.classroom.specification.datatypes import Bindings, DeclaredType, bind_to_variable
from trickfold.classroom.specification.exceptions import (
    find_exception_names,
    resolve_exception_fields,
)
from trickfold.classroom.specification.forbidden_names import can_enforce
from trickfold.classroom.specification.groups import build_task_groups
from trickfold.classroom.specification.importer import (
    LoadedExercise,
    describe_load_error,
    execute_exercise,
)
from trickfold.classroom.specification.model import BUILTIN_EXERCISES, Exercise, Task
from trickfold.classroom.specification.options import CannotCheck, Options, Settings
from trickfold.classroom.specification.provided_code import (
    extract_provided_code,
    format_starter_defaults,
    is_provided,
)
from trickfold.classroom.specification.top_level import InvalidExerciseError, TopLevel
from trickfold.classroom.specification.type_parameters import format_type_parameters
from trickfold.classroom.types.algebraic import compute_min_depth
from trickfold.classroom.types.descriptor import collect_descriptors, is_plain_data, is_recursive
from trickfold.classroom.types.functions import is_function, split_function_type
from trickfold.classroom.types.primitives import EXCEPTION
from trickfold.classroom.types.signature import Signature
from trickfold.files.modules import described
from trickfold.files.text import read_small_file


def find_exercise(name: str) -> Exercise:
    """Return the exercise `name`, which is a path or the name of a built-in exercise.

    Raise `CannotCheck` if it is unreadable or invalid.
    """
    if name.lower() in BUILTIN_EXERCISES:
        name = str(BUILTIN_EXERCISES[name.lower()])
    elif not name.lower().endswith(".py"):
        builtin_names = ", ".join(BUILTIN_EXERCISES)
        raise CannotCheck(f"an exercise is a .py file, or one of {builtin_names}; not {name!r}")
    try:
        source = read_small_file(name)
    except ValueError as error:
        raise CannotCheck(f"{name}: {error}") from error
    return read_exercise(source, name)


def read_exercise(source: str, file: str) -> Exercise:
    """Execute `source`, the text of `file`, and return the exercise that it defines.

    Raise `CannotCheck`, with the line number, if the exercise is invalid.
    """
    try:
        tree = ast.parse(source, file)
    except (SyntaxError, ValueError, RecursionError) as error:
        raise describe_load_error(error, file) from error
    try:
        _reject_shadowed_types(tree)
        return _build_exercise(source, file, tree, execute_exercise(source, file))
    except CannotCheck:
        raise
    except InvalidExerciseError as error:
        raise build_exercise_error(file, error) from None
    except SyntaxError as error:
        raise CannotCheck(f"{file}: a quoted annotation is no type: {error.text!r}") from error
    except Exception as error:
        raise build_internal_error(f"reading {file}", error) from error


def build_exercise_error(file: str, error: InvalidExerciseError) -> CannotCheck:
    """Return `error` as a `CannotCheck` whose message starts with `file` and the line number."""
    line, reason = error.args
    return CannotCheck(f"{file}:{line}: {reason}")


def build_internal_error(activity: str, error: BaseException) -> CannotCheck:
    """Return a `CannotCheck` that reports `error`, raised during `activity`, as a trickfold bug."""
    reason = f"trickfold failed while {activity}, with {described(error)}"
    return CannotCheck(f"{reason}. This is a bug in trickfold, not in your file")


def _build_exercise(source: str, file: str, tree: ast.Module, loaded: LoadedExercise) -> Exercise:
    settings = loaded.names.get("SETTINGS")
    settings = settings if isinstance(settings, Settings) else Settings()
    modules = {
        name.removesuffix(".py"): ast.parse(text)
        for name, text in loaded.support.items()
        if name.endswith(".py")
    }
    top_level = TopLevel(tree, loaded.names, modules, settings.sml_names)
    functions = {
        node.name: node
        for node in tree.body
        if isinstance(node, ast.FunctionDef)
        if not node.name.startswith("_") and not is_provided(node.name, top_level)
    }
    if not functions:
        raise InvalidExerciseError(
            1, "there is no task: no function whose name starts with a letter"
        )
    exceptions = find_exception_names(top_level, source)
    provided = extract_provided_code(source, tree, top_level, functions, exceptions)

    def build_tasks(resolver: AnnotationResolver) -> tuple[Task, ...]:
        tasks = tuple(_build_task(node, resolver) for node in functions.values())
        for annotation in provided.types:
            resolver.resolve(annotation, bind_to_variable)
        return tasks

    # The first pass finds the unions in use, which determine the classes that are variants.
    first_pass = AnnotationResolver(top_level)
    build_tasks(first_pass)
    resolver = AnnotationResolver(
        top_level,
        [name for name in first_pass.datatypes.named if top_level.list_union_members(name)],
    )
    tasks = build_tasks(resolver)
    exception_fields = {name: resolve_exception_fields(name, resolver) for name in exceptions}
    declared_types = tuple(resolver.datatypes.named.values())
    groups = build_task_groups(tasks, declared_types)
    for task in tasks:
        if reason := next(_find_task_errors(task), None):
            raise InvalidExerciseError(task.line, reason)
    _validate_sml_names(top_level, tasks, declared_types)
    return Exercise(
        file=file,
        source=source,
        docstring=ast.get_docstring(tree) or "",
        tasks=tasks,
        groups=groups,
        types=declared_types,
        exceptions=tuple(top_level.names[name] for name in exceptions),
        exception_fields=exception_fields,
        provided=provided,
        settings=settings,
        names=top_level.names,
        branches=loaded.branches,
        support=loaded.support,
        defining_modules=top_level.defining_modules,
        classes=top_level.classes,
        class_declarations=resolver.datatypes.class_declarations,
        alias_declarations=resolver.datatypes.alias_declarations,
    )


def _validate_sml_names(
    top_level: TopLevel, tasks: Sequence[Task], types: Sequence[DeclaredType]
) -> None:
    """Raise `InvalidExerciseError` if a key of `sml_names` is not a task, type or constructor."""
    known_names = [*(task.name for task in tasks), *(declared_type.name for declared_type in types)]
    known_names += [variant.python for declared_type in types for variant in declared_type.variants]
    known_names += [name.partition(".")[2] for name in known_names]
    for name in top_level.sml_names:
        if name not in known_names:
            reason = (
                f"sml_names has {name}, which is no task, and no type or constructor of a task's"
            )
            raise InvalidExerciseError(top_level.get_line_number("SETTINGS"), reason)


def _reject_shadowed_types(tree: ast.Module) -> None:
    """Raise `InvalidExerciseError` if a function shadows an annotation's type.

    A task named `list` is an example.
    """
    annotations = [
        annotation
        for node in ast.walk(tree)
        for annotation in (getattr(node, "annotation", None), getattr(node, "returns", None))
        if annotation
    ]
    for annotation in annotations:
        subscripted = [
            node.value for node in ast.walk(annotation) if isinstance(node, ast.Subscript)
        ]
        type_names = {ast.unparse(node) for node in (annotation, *subscripted)}
        for node in tree.body:
            if isinstance(node, ast.FunctionDef) and node.name in type_names:
                reason = f"the task {node.name} hides the type {node.name}"
                raise InvalidExerciseError(
                    node.lineno, f"{reason}, which line {annotation.lineno} uses; rename it"
                )


def _build_task(node: ast.FunctionDef, resolver: AnnotationResolver) -> Task:
    """Return the task that `node` defines.

    Raise `InvalidExerciseError` if its signature is not supported.
    """
    arguments, name, returns = node.args, node.name, node.returns
    if arguments.vararg or arguments.kwarg or arguments.kwonlyargs:
        raise InvalidExerciseError(
            node.lineno, f"{name} must take plain parameters, with no * or **"
        )
    annotations = {}
    for parameter in (*arguments.posonlyargs, *arguments.args):
        if parameter.annotation is None:
            reason = f"{name} has no annotation for {parameter.arg}; a helper's name starts with _"
            raise InvalidExerciseError(parameter.lineno, reason)
        annotations[parameter.arg] = parameter.annotation
    if returns is None:
        raise InvalidExerciseError(node.lineno, f"{name} has no annotation for its result")

    def instantiate(bindings: Bindings) -> Signature:
        parameters = tuple(
            resolver.resolve(annotation, bindings) for annotation in annotations.values()
        )
        return Signature(parameters, resolver.resolve(returns, bindings))

    solution, declared_signature = resolver.top_level.names[name], instantiate(bind_to_variable)
    type_names = [
        descriptor.python
        for descriptor in (*declared_signature.parameters, declared_signature.return_type)
    ]
    type_parameters = resolver.top_level.list_type_parameters(name, type_names)
    task = Task(
        name=name,
        sml_name=resolver.top_level.sml_names.get(name, name),
        line=node.lineno,
        parameters=tuple(annotations),
        instantiate=instantiate,
        docstring=inspect.cleandoc(ast.get_docstring(node) or ""),
        docstring_line=_find_docstring_line(node),
        defaults=format_starter_defaults(node, resolver.top_level),
        solution=solution,
        options=getattr(solution, "task_options", Options()),
        type_parameters=format_type_parameters(type_parameters),
        instantiations={
            vars(parameter)["name"]: resolver.list_instantiations(parameter)
            for parameter in type_parameters
        },
    )
    _ = task.signatures  # resolve eagerly, to reject an unsupported annotation now
    return task


def _find_docstring_line(node: ast.FunctionDef) -> int:
    """Return the line on which the text of the docstring of `node` begins."""
    docstring = ast.get_docstring(node, clean=False) or ""
    return node.body[0].lineno + docstring.removesuffix(docstring.lstrip()).count("\n")


def _find_task_errors(task: Task) -> Iterator[str]:
    """Yield a message for each invalid option or untestable type of `task`."""
    options, signature = task.options, task.signatures[0]
    if type(options.points) not in (int, float) or not 0 <= options.points < inf:
        yield f"the points of {task.name} must be a number, 0 or more"
    if options.any_order and not any(
        descriptor.is_sequence for descriptor in collect_descriptors([signature.return_type])
    ):
        yield f"{task.name} has any_order, but returns no list"
    if options.accept and signature.probe_types:
        yield f"accept cannot judge a function; let {task.name} take that function's arguments too"
    if options.sml_val and task.parameters:
        yield f"{task.name} has parameters, so it is no val; leave out sml_val"
    for option, names in (("forbid", options.forbid), ("require", options.require)):
        is_collection = isinstance(names, str | Sequence | set | frozenset)
        if not (is_collection and all(isinstance(name, str) for name in names)):
            yield f'{option} takes names in quotes, as in {option}=("map", "sorted")'
    usage = 'takes names, operators and keywords such as "map", "%" and "for"'
    for name in filterfalse(can_enforce, options.forbidden):
        reason = f"the ban on {name!r} cannot be enforced"
        yield f"{reason}. forbid {usage}; functional=True bans every loop"
    for name in filterfalse(can_enforce, options.required):
        yield f"{name!r} cannot be required. require {usage}; recursive=True requires recursion"
    other_parameters = [
        descriptor for descriptor in signature.parameters if descriptor != EXCEPTION
    ]
    if EXCEPTION in collect_descriptors([*other_parameters, signature.return_type]):
        yield "Exception can only be the whole type of a parameter"
    for descriptor in collect_descriptors([*signature.parameters, *signature.probe_types]):
        if is_function(descriptor) and not is_plain_data(split_function_type(descriptor)[0]):
            yield (
                f"a {descriptor.python} cannot be generated, as it takes a function or an iterator "
                "itself; give it plain values"
            )
    for descriptor in signature.all_descriptors:
        if compute_min_depth([descriptor]) == inf and is_recursive(descriptor):
            yield f"no {descriptor.python} can be built, since it has no base case"
