"""Games and views as JSON. docs/saving.md describes the format."""

from trickfold.saving.games import BadSave, dumps, loads
from trickfold.saving.views import view_json

__all__ = ["BadSave", "dumps", "loads", "view_json"]
