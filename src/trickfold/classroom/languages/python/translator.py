"""The `Translator` protocol, for Python, which can express every exercise."""

from trickfold.classroom.generation.suite import TestSuite
from trickfold.classroom.languages.python.starter import generate_python_starter


class PythonTranslator:
    needs_compiler = False

    def can_express(self, suite: TestSuite) -> bool:
        return True

    def validate_exercise(self, suite: TestSuite) -> None:
        """Loading the exercise has validated it already."""

    def list_warnings(self, suite: TestSuite) -> list[str]:
        return []

    def format_starter(self, suite: TestSuite) -> str:
        return generate_python_starter(suite)
