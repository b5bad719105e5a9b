"""The calls that a solution makes to its function arguments during one test case."""

from collections.abc import Sequence

from trickfold.classroom.instrumentation.step_counter import STEP_COUNTER
from trickfold.classroom.types.encoding import serialize_value
from trickfold.classroom.types.functions import attach_builtin_name
from trickfold.classroom.types.values import EncodedValue, Function

STEPS_PER_CALL = 40
"""A call generates a result and crosses a pipe, so it costs as much as many branches."""


class CallLimitError(BaseException):
    """The limit on calls to function arguments was exceeded."""


class FunctionArgumentError(BaseException):
    """A function argument written by the instructor raised an exception, which is `__cause__`."""


class CallRecorder:
    """Applies, counts and logs calls to function arguments.

    A worker refers to a function by its handle, which is its index in `functions`.
    """

    def __init__(self, max_calls: int, functions: Sequence[Function] = ()) -> None:
        self.remaining_calls, self.functions = max_calls, list(functions)
        self._handles = {function: handle for handle, function in enumerate(functions)}
        self.log: dict[Function, dict[EncodedValue, EncodedValue]] = {}

    def apply(self, function: Function, arguments: EncodedValue) -> EncodedValue:
        """Return the memoized result of `function` on `arguments`.

        Raise `CallLimitError` if the call limit is exceeded, and `FunctionArgumentError` if
        `function` raises.
        """
        self.remaining_calls -= 1
        STEP_COUNTER.trace.steps += STEPS_PER_CALL
        if self.remaining_calls < 0:
            raise CallLimitError
        results = self.log.setdefault(function, {})
        if arguments not in results:
            try:
                results[arguments] = function.apply(arguments)
            except Exception as error:
                raise FunctionArgumentError from error
        return results[arguments]

    def serialize(self, encoded: EncodedValue) -> str:
        """Return `encoded` as JSON, with each function replaced by its handle."""
        return serialize_value(encoded, self._assign_handle)

    def _assign_handle(self, function: object) -> int:
        assert isinstance(function, Function)
        if function not in self._handles:
            self._handles[function] = len(self.functions)
            self.functions.append(function)
        return self._handles[function]

    def reply_to_call(self, handle: int, arguments: EncodedValue) -> str:
        """Return the serialized reply to a worker's call of the function with `handle`."""
        return self.serialize(self.apply(self.functions[handle], arguments))

    def tabulate_functions(
        self, encoded: EncodedValue, enclosing: tuple[Function, ...] = ()
    ) -> EncodedValue:
        """Return `encoded` with each function replaced by the table of its logged calls.

        `enclosing` holds the functions whose tables are being built, to bound the recursion.
        """
        if isinstance(encoded, tuple):
            return (encoded[0], *[self.tabulate_functions(part, enclosing) for part in encoded[1:]])
        if not isinstance(encoded, Function):
            return encoded
        calls = {} if encoded in enclosing or len(enclosing) > 30 else self.log.get(encoded, {})
        rows = [
            (0, arguments, self.tabulate_functions(result, (*enclosing, encoded)))
            for arguments, result in calls.items()
        ]
        return attach_builtin_name(encoded, (0, *rows))
