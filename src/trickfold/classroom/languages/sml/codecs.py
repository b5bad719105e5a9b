"""Generate SML that converts between the harness's encoded values and a submission's datatypes."""

from collections.abc import Mapping, Sequence

from trickfold.classroom.specification.model import Task
from trickfold.classroom.types.abstract_types import is_abstract
from trickfold.classroom.types.descriptor import (
    SML_HARNESS,
    TypeDescriptor,
    collect_descriptors,
    format_sml_tuple,
)
from trickfold.classroom.types.operations import get_signature_operations
from trickfold.classroom.types.signature import Signature


class Codecs:
    """Mutually recursive SML decoders and encoders for `descriptors` and their component types."""

    def __init__(self, descriptors: Sequence[TypeDescriptor]) -> None:
        self.codec_ids = {
            descriptor: codec_id
            for codec_id, descriptor in enumerate(collect_descriptors(descriptors))
        }

    def format_declarations(self) -> str:
        """Return the SML declarations of all codecs, and of a value store per abstract type.

        The compiler infers an abstract type from the tasks, so its name is never needed.
        """
        stores, functions = [], []
        for descriptor, codec_id in self.codec_ids.items():
            decoder, encoder = descriptor.codec(self.codec_ids.__getitem__)
            functions += [f"read{codec_id}' t' = ({decoder})", f"write{codec_id}' v' = ({encoder})"]
            if is_abstract(descriptor):
                stores.append(f"val held{codec_id}' = {SML_HARNESS}.newStore ()\n")
        return "".join(stores) + "fun " + "\nand ".join(functions)

    def format_executor(
        self, task: Task, signature: Signature, exception_types: Mapping[str, TypeDescriptor]
    ) -> str:
        """Return an SML expression that executes a test case of `task` at `signature`.

        `exception_types` maps the name of an exception to the type descriptor of its fields.
        """
        argument_id, result_id = (
            self.codec_ids[signature.argument_type],
            self.codec_ids[signature.return_type],
        )
        probed_ids = [self.codec_ids[descriptor] for descriptor in signature.probe_types]
        function = (
            self._format_sequence_runner(task, signature)
            if task.members
            else _format_uncurried_task(task)
        )
        for name, descriptor in exception_types.items():
            wrapped_exception = (
                f"{SML_HARNESS}.WithFields (e', write{self.codec_ids[descriptor]}' v')"
            )
            function = (
                f"(fn x' => {function} x' handle e' as {name} v' => raise {wrapped_exception})"
            )
        decoder, encoder = f"read{argument_id}'", f"write{result_id}'"
        return f"{SML_HARNESS}.makeExecutor ({probed_ids}, {decoder}, {function}, {encoder})"

    def _format_sequence_runner(self, group: Task, signature: Signature) -> str:
        """Return an SML function that runs an operation sequence on the members of `group`."""
        handlers = []
        for member, operation in zip(
            group.members, get_signature_operations(signature), strict=True
        ):
            argument_type, result_type = (
                operation.signature.argument_type,
                operation.signature.return_type,
            )
            call = f"{_format_uncurried_task(member)} (read{self.codec_ids[argument_type]}' t')"
            encoded_result = f"write{self.codec_ids[result_type]}' ({call})"
            body = encoded_result if member in group.active_members else f"{SML_HARNESS}.garbled ()"
            handlers.append(f"fn t' => {body}")
        return f"({SML_HARNESS}.runSequence [{', '.join(handlers)}])"


def _format_uncurried_task(task: Task) -> str:
    """Return an SML function that applies `task` to its arguments, given as one tuple."""
    names = [f"x{index}'" for index in range(len(task.parameters))]
    arguments = " ".join(names) if task.options.curried and names else format_sml_tuple(names)
    applied_arguments = "" if task.options.sml_val else arguments
    return f"(fn {format_sml_tuple(names)} => {task.sml_name} {applied_arguments})"


def format_task_selection(
    task: Task, basis_exceptions: Sequence[str], exception_types: Mapping[str, TypeDescriptor]
) -> str:
    """Return SML declarations that make the harness execute `task`, at each of its signatures.

    `basis_exceptions` names the exercise's exceptions that the submission does not declare.
    `exception_types` maps the name of an exception to the type descriptor of its fields.
    """
    descriptors = [
        descriptor
        for signature in task.signatures
        for descriptor in (signature.argument_type, signature.return_type)
    ]
    codecs = Codecs([*descriptors, *exception_types.values()])
    executors = ", ".join(
        codecs.format_executor(task, signature, exception_types) for signature in task.signatures
    )
    names = ", ".join(f'"{name}"' for name in basis_exceptions)
    return (
        f"{codecs.format_declarations()}\nval () = {SML_HARNESS}.select ([{names}], [{executors}])"
    )


def format_task_type(task: Task, signature: Signature) -> str:
    """Return the type of `task` at `signature`, in SML syntax."""
    if task.options.sml_val:
        return signature.return_type.sml
    if task.options.curried and task.parameters:
        return " -> ".join(
            [
                *(descriptor.sml_atom for descriptor in signature.parameters),
                signature.return_type.sml,
            ]
        )
    return f"{signature.argument_type.sml} -> {signature.return_type.sml}"
