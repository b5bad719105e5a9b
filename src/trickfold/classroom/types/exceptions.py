"""The data in an exception. Only its typed fields are compared, not its message."""

from dataclasses import dataclass

from trickfold.classroom.types.descriptor import Scope, TypeDescriptor
from trickfold.classroom.types.encoding import serialize_value


@dataclass(frozen=True)
class ExceptionFields:
    names: tuple[str, ...]
    descriptor: TypeDescriptor
    """The descriptor of the tuple of all the fields."""

    def serialize_from(self, error: BaseException, scope: Scope) -> str:
        """Return the encoded fields of `error` as JSON, or an empty string if there are no fields.

        Raise `TypeMismatchError` if a field does not match its type.
        """
        if not self.names:
            return ""
        has_attributes = all(hasattr(error, name) for name in self.names)
        values = [getattr(error, name) for name in self.names] if has_attributes else error.args
        return serialize_value(self.descriptor.encode(tuple(values[: len(self.names)]), scope))
