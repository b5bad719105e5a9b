"""The `Translator` protocol, for Standard ML."""

from collections.abc import Iterable

from trickfold.classroom.generation.suite import TestSuite
from trickfold.classroom.languages.sml import validation
from trickfold.classroom.languages.sml.starter.generator import generate_sml_starter


class SmlTranslator:
    needs_compiler = True

    def can_express(self, suite: TestSuite) -> bool:
        return validation.is_expressible_in_sml(suite)

    def validate_exercise(self, suite: TestSuite) -> None:
        validation.validate_for_sml(suite)

    def list_warnings(self, suite: TestSuite) -> Iterable[str]:
        return validation.find_non_ascii_case_warnings(suite)

    def format_starter(self, suite: TestSuite) -> str:
        return generate_sml_starter(suite)
