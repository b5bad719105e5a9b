"""Every public name is in the manual."""

import inspect
import re
from importlib import import_module

import trickfold
from trickfold.catalog import GAMES

from helpers import ROOT

PACKAGES = ("classroom", "display", "saving", "simulation", "records", "testing", "position")
MODULES = [
    *(getattr(trickfold, name) for name in GAMES),
    *(import_module(f"trickfold.{name}") for name in PACKAGES),
]
EXPORTS = [(module, name) for module in (trickfold, *MODULES) for name in module.__all__]


def test_the_api_page_names_every_export():
    words = set(re.findall(r"\w+", (ROOT / "docs/api.md").read_text(encoding="utf-8")))
    assert [name for _, name in EXPORTS if name not in words] == []


def test_no_module_shares_a_name_with_an_exported_function():
    functions = {name for module, name in EXPORTS if inspect.isfunction(getattr(module, name))}
    assert not functions & {file.stem for file in (ROOT / "src").rglob("*.py")}
