"""Stubs for the names that Jupyter predefines in a notebook, since a worker has no Jupyter."""

import builtins
import sys
from functools import cache
from types import ModuleType


class Anything:
    """A null object: every call and every attribute access returns the object itself."""

    def __call__(self, *arguments: object, **keywords: object) -> Anything:
        return self

    def __getattr__(self, name: str) -> Anything:
        return self


def display(*values: object, **options: object) -> None:
    print(*values, sep="\n")


def _get_stub_attribute(name: str) -> Anything:
    if name.startswith("__"):
        raise AttributeError(name)
    return Anything()


@cache
def install_ipython_stubs() -> None:
    """Add `display` and `get_ipython` to the builtins, and register stub IPython modules."""
    builtin_stubs = {"display": display, "get_ipython": Anything()}
    # `from IPython.display import *` bypasses `__getattr__`, so define these explicitly.
    display_classes = dict.fromkeys(("HTML", "Markdown", "Image", "Latex", "Math"), Anything())
    vars(builtins).update(builtin_stubs)
    for name in ("IPython", "IPython.display", "IPython.core", "IPython.core.display"):
        sys.modules[name] = ModuleType(name)
        vars(sys.modules[name]).update(
            builtin_stubs, __getattr__=_get_stub_attribute, **display_classes
        )
    vars(sys.modules["IPython"])["display"] = sys.modules["IPython.display"]
