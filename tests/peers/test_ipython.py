"""A notebook passes exactly when running its cells in IPython defines the correct function."""

import json
import subprocess
import sys

import pytest

from trickfold.classroom import check

from odd_notebooks import CORRECT_CELL, EDGE_CASE_NOTEBOOKS, WRONG_CELL

IPYTHON_SCRIPT = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
for cell in json.load(sys.stdin):
    shell.run_cell(cell)
total = shell.user_ns.get("total")
answer = total([1, 2]) if total else None
print(f"\\ntotal gives {answer}")
"""
REDEFINITION_NOTEBOOKS = [
    [CORRECT_CELL, WRONG_CELL],
    [CORRECT_CELL, f"%%time\n{WRONG_CELL}"],
    [CORRECT_CELL, f"%%capture\n{WRONG_CELL}"],
    [WRONG_CELL, f"%%writefile new.py\n{CORRECT_CELL}"],
    [CORRECT_CELL, 'if __name__ == "__main__":\n    total = len'],
    [WRONG_CELL, f"{CORRECT_CELL}\nprint("],
]


def can_run_offline(cells):
    return not any("pip install" in cell for cell in cells)


@pytest.mark.parametrize(
    "cells", [*filter(can_run_offline, EDGE_CASE_NOTEBOOKS), *REDEFINITION_NOTEBOOKS]
)
def test_notebook_loader_selects_same_definition_as_ipython(cells, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    command = [sys.executable, "-c", IPYTHON_SCRIPT]
    ipython_process = subprocess.run(
        command, input=json.dumps(cells), capture_output=True, text=True
    )
    ipython_result = ipython_process.stdout.rpartition("total gives ")[2].splitlines()[0]
    notebook = {"cells": [{"cell_type": "code", "source": cell} for cell in cells]}
    (tmp_path / "week.py").write_text("def total(ns: list[int]) -> int: return sum(ns)")
    (tmp_path / "ann.py").write_text(json.dumps(notebook))
    # IPython skips a cell with a syntax error, but a function defined only there is still graded.
    is_recovered = ipython_result == "None" and cells == [f"{CORRECT_CELL}\n\ndef spare(:"]
    assert bool(check("week.py", "ann.py")) == (ipython_result == "3" or is_recovered), (
        ipython_process.stdout
    )
