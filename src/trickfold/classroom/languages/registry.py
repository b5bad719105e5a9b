"""The languages that a submission may be in."""

from collections.abc import Mapping

from trickfold.classroom.execution.language import Language
from trickfold.classroom.languages.python.language import PYTHON
from trickfold.classroom.languages.sml.language import POLYML

LANGUAGES: Mapping[str, Language] = {"py": PYTHON, "sml": POLYML}
"""By file suffix. Only `Runtime` depends on the compiler, so either serves for the rest."""
