"""Runs in the worker: calls a submitted function once, and converts the outcome to a `Reply`."""

import re
import sys
import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from trickfold.classroom.diagnostics import (
    Code,
    Location,
    build_diagnostic,
)
from trickfold.classroom.execution.protocol import (
    Exhausted,
    Limit,
    NotRun,
    Reply,
    Undefined,
    Unimplemented,
    Wrong,
)
from trickfold.classroom.languages.python.hints import (
    suggest_error_fix,
    suggest_iterator_to_list_fix,
)
from trickfold.classroom.languages.python.worker.watchdog import RECURSION_LIMIT
from trickfold.classroom.name_analysis import SOURCE
from trickfold.classroom.reference.answers import EXCEPTION_ARGUMENT_NAME, Raised, Returned
from trickfold.classroom.specification.versions import explain_newer_library
from trickfold.classroom.types.descriptor import (
    ArgumentMisuseError,
    Scope,
    TypeDescriptor,
    TypeMismatchError,
    UndeclaredConstructorError,
)
from trickfold.classroom.types.encoding import serialize_value
from trickfold.classroom.types.exceptions import ExceptionFields
from trickfold.classroom.types.primitives import ARGUMENT_EXCEPTION
from trickfold.classroom.types.signature import Signature
from trickfold.classroom.types.values import EncodedValue


class FailedDependency(BaseException):
    """The submission called a name whose declaration failed to load.

    It is a `BaseException`, so that `except Exception` in the submission cannot catch it.
    """


@dataclass(frozen=True)
class Invocation:
    function: Callable[..., object]
    signature: Signature
    exceptions: Mapping[str, ExceptionFields]
    """The exceptions that the exercise declares, by name."""
    may_change_arguments: bool
    source: str

    def run(self, arguments: EncodedValue, scope: Scope) -> Reply:
        """Call `function` on the decoded `arguments`, and return its result or its failure."""
        try:
            values = self.signature.argument_type.decode(arguments, scope)
            reply = self._encode_result(self.function(*values), scope)
        except BaseException as error:
            return self._classify_error(error, scope)
        if self.may_change_arguments:
            return reply
        mutated_argument = self.signature.find_mutated_argument(values, arguments, scope)
        return reply if mutated_argument is None else Wrong("it changes its argument")

    def _encode_result(self, result: object, scope: Scope) -> Reply:
        """Return `result` as a `Returned`, or `Wrong` if it does not have the return type.

        Encoding runs submitted code if `result` is lazy or is a function, so it can raise.
        """
        return_type = self.signature.return_type
        try:
            return Returned(serialize_value(return_type.encode(result, scope)))
        except TypeMismatchError as error:
            return _build_type_mismatch(return_type, result, error.args[0])
        except (ValueError, AttributeError) as error:
            if find_error_line(error):
                raise
            return _build_type_mismatch(return_type, result, result)

    def _classify_error(self, error: BaseException, scope: Scope) -> Reply:
        """Return the reply that reports `error`, which the submission raised."""
        line, exception = find_error_line(error), format_error(error)
        location = Location(line, is_parenthetical=True) if line else ""
        message = build_diagnostic(t"it raised {exception}{location}")
        # As in an `except` clause, a subclass of a declared exception matches it.
        class_names = [base.__name__ for base in type(error).__mro__]
        declared_names = [name for name in class_names if name in self.exceptions]
        match error:
            case _ if error is ARGUMENT_EXCEPTION:
                return Raised(EXCEPTION_ARGUMENT_NAME, message)
            case _ if declared_names:
                with suppress(Exception):  # a field is missing or has the wrong type
                    serialized_fields = self.exceptions[declared_names[0]].serialize_from(
                        error, scope
                    )
                    return Raised(
                        declared_names[0], message, json=serialized_fields, exception=exception
                    )
                return Raised(declared_names[0], message, exception=exception)
            case _ if limit := _find_exceeded_limit(error):
                return Exhausted(message, limit=limit)
            case UndeclaredConstructorError(args=(type_name, constructor)):
                requirement = f"the exercise's type {type_name} has {constructor}"
                name = constructor.partition(".")[0]
                return Undefined(f"{requirement}, which is missing or changed", name=name)
            case FailedDependency(args=(name,)):
                return Undefined(f"it needs {name}", name=name)
            case _ if version_message := explain_newer_library(error, self.source):
                return NotRun(build_diagnostic(t"{version_message}; {message}"))
            case ArgumentMisuseError():
                return Wrong(build_diagnostic(t"{error}{location}"))
            case NameError(name=str(name)) if type(error) is NameError:
                return Undefined(message, suggest_error_fix(error, self.source), name=name)
            case NotImplementedError():
                return _build_unimplemented(error, location)
        return Raised(
            class_names[0], message, suggest_error_fix(error, self.source), exception=exception
        )


def _build_unimplemented(error: NotImplementedError, location: Location | str) -> Unimplemented:
    """Return the reply for a stub, which is the task itself or a function that the task calls."""
    frames = traceback.extract_tb(error.__traceback__)
    functions = [frame.name for frame in frames if frame.filename == SOURCE]
    stub = t"raises NotImplementedError{location}"
    if len(functions) > 1:
        return Unimplemented(build_diagnostic(t"it calls {functions[-1]}, which {stub}"))
    return Unimplemented(build_diagnostic(t"it {stub}", Code.STUB_BODY))


def _find_exceeded_limit(error: BaseException) -> Limit | None:
    """Return the resource limit that `error` indicates, or `None`."""
    match error:
        case RecursionError():
            # Calls through builtins are also limited by the size of the C stack.
            depth = sum(1 for _ in traceback.walk_tb(error.__traceback__))
            limit = sys.getrecursionlimit()
            return Limit.MACHINE if limit > RECURSION_LIMIT and depth < limit / 8 else Limit.STACK
        case MemoryError():
            return Limit.MEMORY
        case OverflowError():
            return Limit.MACHINE
        case ValueError() if "sys.set_int_max_str_digits" in format_error(error):
            return Limit.MACHINE
    return None


def _build_type_mismatch(
    return_type: TypeDescriptor, result: object, invalid_value: object
) -> Wrong:
    """Return the failure for a `result` that is, contains or returns `invalid_value`."""
    if issubclass(result if isinstance(result, type) else type(result), Exception):
        return Wrong(f"it returns an exception, but should raise it or give {return_type.python}")
    name = f"{type(invalid_value).__module__}.{type(invalid_value).__name__}"
    name = re.sub(r"^(?:builtins|submission|__main__|returns\.\w+|trickfold[\w.]*)\.", "", name)
    if invalid_value is result:
        description = _format_value(result)
    elif callable(result):
        description = f"a function that gives {_format_value(invalid_value)}"
    else:
        description = f"{_format_value(result)}, which holds a value"
    message = (
        f"it returns {description} of type {name}, but the type should be {return_type.python}"
    )
    return Wrong(
        message,
        "Is a return missing?"
        if invalid_value is None
        else suggest_iterator_to_list_fix(invalid_value, return_type),
    )


def _format_value(value: object) -> str:
    """Return `repr(value)`, truncated, or a placeholder if `repr` raises."""
    with suppress(Exception):
        return repr(value)[:200]
    return "a value"


def find_error_line(error: BaseException) -> int | None:
    """Return the submission's innermost line in the traceback of `error`, or `None`."""
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == SOURCE]
    if not lines and error.__cause__:  # a generator wraps StopIteration in RuntimeError
        return find_error_line(error.__cause__)
    return lines[-1] if lines else None


def format_error(error: BaseException) -> str:
    """Return the type and message of `error` as one line of at most 500 characters."""
    if isinstance(error, FailedDependency):
        return f"NameError: {error.args[0]} failed"
    with suppress(Exception):
        return " ".join(f"{type(error).__name__}: {error}".removesuffix(": ")[:500].split())
    return type(error).__name__
