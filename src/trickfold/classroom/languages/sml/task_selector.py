"""Find a task's function in a loaded submission, or the reason that it cannot be called."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, islice

from trickfold.classroom.execution.program import (
    Declaration,
    Program,
    find_task_structure,
    resolve_dependencies,
)
from trickfold.classroom.execution.protocol import (
    NOT_DEFINED,
    Crashed,
    ErrorReply,
    Missing,
    NoCompile,
    NotRun,
    Ok,
)
from trickfold.classroom.execution.worker import Worker
from trickfold.classroom.languages.sml.codecs import Codecs, format_task_selection, format_task_type
from trickfold.classroom.languages.sml.compiler import (
    START_MARKER,
    clean_compiler_output,
    compile_source,
    format_compile_errors,
    parse_keyword,
    read_compiler_output,
    run_source,
)
from trickfold.classroom.languages.sml.imports import find_support_structures
from trickfold.classroom.languages.sml.tokens import tokenize_sml
from trickfold.classroom.specification.model import Exercise, Task
from trickfold.classroom.types.descriptor import SML_HARNESS, collect_descriptors

MODULE_KEYWORDS = ("structure", "functor", "signature")
GRADED_STRUCTURE = f"{SML_HARNESS}Marked"
ABSTRACT_TYPE_MISMATCH = (
    "its type does not go with the other tasks'. All must use one type for the abstract one"
)
MAX_COMBINATIONS_PER_SIZE = 4
_UNRESOLVED_TYPE_VARIABLE = re.compile(r"\?\.X\d|\b_[a-z]\b")


@dataclass(frozen=True)
class TaskSelector:
    """Selects `task` as the function that the harness in `worker` executes."""

    worker: Worker
    program: Program
    exercise: Exercise
    task: Task
    deadline: float

    def select(self) -> ErrorReply | None:
        """Select the task and return `None`, or return the failure that prevents it."""
        if not self.scope_preludes:  # a Basis library function of that name does not count
            return NOT_DEFINED
        if failure := self._instantiate_structure():
            return failure
        if any(
            map(self._can_compile_with_any_prelude, self._generate_selection_source_candidates())
        ):
            return None
        if self.task.members:
            return NoCompile(ABSTRACT_TYPE_MISMATCH)
        if actual_type := next(filter(None, map(self._infer_type, self.scope_preludes)), ""):
            return NoCompile(
                self._describe_changed_datatype() or self._describe_type_mismatch(actual_type)
            )
        if self.structure:
            return Missing(f"{self.structure} does not have it")
        if self.definitions and parse_keyword(self.definitions[-1].text) == "functor":
            setting = 'Settings(sml_structure="...")'
            return NotRun(
                f"it is inside a functor, which is marked only if the exercise has {setting}"
            )
        return Missing(f"it is not defined{', or it is hidden' if self.definitions else ''}")

    def _generate_selection_source_candidates(self) -> Iterator[str]:
        """Yield SML that selects the task, decoding the fields of fewer and fewer exceptions.

        An exception that is declared without the exercise's fields is still a valid result.
        """
        defined = {name for item in self.program.declarations for name in item.defines}
        fields = self.exercise.exception_fields
        basis_exceptions = [name for name in fields if name not in defined]
        exception_types = {name: item.descriptor for name, item in fields.items() if item.names}
        for count in range(len(exception_types), -1, -1):
            for subset in islice(combinations(exception_types, count), MAX_COMBINATIONS_PER_SIZE):
                yield format_task_selection(
                    self.task, basis_exceptions, {name: exception_types[name] for name in subset}
                )

    @property
    def name(self) -> str:
        """The SML name to look up. For a group, it is that of the first usable member."""
        return self.task.active_members[0].sml_name

    @property
    def structure(self) -> str:
        return self.exercise.settings.sml_structure

    def _instantiate_structure(self) -> ErrorReply | None:
        """Evaluate the `sml_structure` setting, if any. Return the failure, or `None`."""
        text = f"{START_MARKER} structure {GRADED_STRUCTURE} = {self.structure}"
        outcome = run_source(self.worker, text, self.deadline) if self.structure else Ok()
        if outcome == Ok():
            return None
        if isinstance(outcome, NoCompile):
            errors = re.sub(
                r"(?m)^\S*:[\d.-]+:? *[Ee]rror:", "", format_compile_errors(self.worker, "")
            ).strip()
            return NoCompile(f"the structure to mark is {self.structure}, which fails: {errors}")
        return Crashed(f"making the structure {self.structure} raised an exception")

    @cached_property
    def definitions(self) -> list[Declaration]:
        return [
            declaration
            for declaration in self.program.declarations
            if self.name in declaration.defines
        ]

    @cached_property
    def scope_preludes(self) -> list[str]:
        """Alternative SML declarations that bring the function into scope.

        None of them resolves its name to a Basis library function.
        """
        name, declarations = self.name, self.program.declarations
        structures = [
            defined[:-1] for item in declarations for defined in item.defines if defined[-1] == "."
        ]
        open_all = " ".join(f"open {item}" for item in structures)
        support = " ".join(find_support_structures(self.exercise))  # may be opened only locally
        if self.structure:
            prefixes = "", open_all, f"open {support}" if support else ""
            return [
                f"{item} val {name} = () open {GRADED_STRUCTURE}"
                for item in dict.fromkeys(prefixes)
            ]
        home_structure = find_task_structure(self.program, self.exercise, self.task)
        is_top_level = any(
            not item.scope and parse_keyword(item.text) not in MODULE_KEYWORDS
            for item in self.definitions
        )
        shadowing = "" if is_top_level else f"val {name} = ()"
        open_home = f"open {home_structure}" if home_structure else ""
        if not self.definitions:
            return [
                f"{open_home} {shadowing} {text}" for text in self._generate_fallback_preludes()
            ]
        preludes = list(
            dict.fromkeys([f"{shadowing} {open_home}", f"{shadowing} {open_all} {open_home}"])
        )
        if support:
            preludes.append(f"{preludes[0]} val own' = {name} open {support} val {name} = own'")
        return [
            *preludes,
            *(f"{preludes[0]} {text}" for text in self._generate_shadowed_type_preludes()),
        ]

    def _generate_fallback_preludes(self) -> Iterator[str]:
        """Yield SML for each declaration that mentions the name and so might define it.

        Static analysis found no definition, so the compiler decides.
        """
        for declaration in reversed(self.program.declarations):
            if self.name in declaration.text and not declaration.failure:
                if self.name not in (token.text for token in tokenize_sml(declaration.text)):
                    continue
                if parse_keyword(declaration.text) in ("val", "local", "abstype"):
                    yield declaration.text
                elif parse_keyword(declaration.text) == "structure" and declaration.defines:
                    yield f"open {declaration.defines[0].rstrip('.')}"

    def _generate_shadowed_type_preludes(self) -> Iterator[str]:
        """Yield the function and its dependencies, if a later datatype shadows an earlier type."""
        definition = self.definitions[-1]
        index = self.program.declarations.index(definition) + 1
        above, below = self.program.declarations[:index], self.program.declarations[index:]
        types = [
            item for item in above if parse_keyword(item.text) in ("datatype", "type", "exception")
        ]
        later_names = {
            name
            for item in below
            if parse_keyword(item.text) == "datatype"
            for name in item.defines
        }
        if any(later_names.intersection(item.defines) for item in types):
            names = [item.sml_name for item in self.task.active_members]
            required = [
                *types,
                *(
                    dependency
                    for name in names
                    for dependency in resolve_dependencies(above, name, in_order=True)
                ),
            ]
            yield "\n".join(
                item.text for item in above if item in required and item.scope == definition.scope
            )

    def _can_compile_with_any_prelude(self, text: str) -> bool:
        """Return whether `text` compiles after any of the scope preludes."""
        attempts = (f"val () = let {prelude} {text} in () end" for prelude in self.scope_preludes)
        return any(
            compile_source(self.worker, attempt, self.deadline) == Ok() for attempt in attempts
        )

    def _infer_type(self, prelude: str) -> str:
        """Return the function's type after `prelude` as the compiler prints it, if bound."""
        query = (
            f"val () = {SML_HARNESS}.printTypes (); local {prelude} in val it' = {self.name} end"
        )
        run_source(self.worker, query, self.deadline)
        match = re.search(r"(?s)val it' =.*?:(.*?)(?=\n\S|\Z)", read_compiler_output(self.worker))
        return " ".join(match[1].split()) if match and match[1].strip() != "unit" else ""

    def _describe_changed_datatype(self) -> str | None:
        """Return a message for the task's innermost missing or changed datatype, or `None`."""
        descriptors = [
            descriptor
            for descriptor in self.task.declared_signature.all_descriptors
            if descriptor.sml_constructors()
        ]
        for descriptor in sorted(
            descriptors, key=lambda descriptor: len(collect_descriptors([descriptor]))
        ):
            name = descriptor.sml.split()[-1]
            for constructor in descriptor.sml_constructors():
                if not self._can_compile_with_any_prelude(f"val _ = {constructor}"):
                    return f"the exercise's type {name} has {constructor}, which the file lacks"
            if not self._can_compile_with_any_prelude(Codecs([descriptor]).format_declarations()):
                return f"the type {name} is not as the exercise has it; copy it from the starter"
        return None

    def _describe_type_mismatch(self, inferred_type: str) -> str:
        line = f"{self.definitions[-1].line}:" if self.definitions else ""
        file = (self.definitions and self.definitions[-1].file) or self.program.file
        expected = format_task_type(self.task, self.task.declared_signature)
        actual = clean_compiler_output(inferred_type, self.program.file)
        message = f"its type should be {expected}, but is {actual}"
        if actual == expected:
            message += "; two types have one name, so look for a datatype that is declared twice"
        if _UNRESOLVED_TYPE_VARIABLE.search(inferred_type):
            advice = "write it with fun" if self.task.variables else "annotate it"
            message += f"; the compiler could not settle a part of that type, so {advice}"
        return f"{file}:{line} {message}"
