"""Thousands of generated inputs go through a real compiler and through Python, and must agree."""

from pathlib import Path

import pytest

from trickfold.classroom import check

from helpers import for_each_compiler, for_each_compiler_unmarked

HERE = Path(__file__).parent


@for_each_compiler_unmarked
@pytest.mark.parametrize(
    "name", ["hearts", "bridge", pytest.param("tutorial", marks=pytest.mark.slow)]
)
def test_sml_and_python_agree(compiler, name):
    assert check(name, HERE / f"{name}.sml", compiler=compiler.name, functional=True, timeout=30)


@pytest.mark.slow
@for_each_compiler
def test_the_whole_fold_agrees_unless_a_rule_is_changed(compiler, tmp_path):
    source, wrong = HERE / "bridge.sml", tmp_path / "wrong.sml"
    wrong.write_text(source.read_text().replace("prefer trump (prefer", "(prefer"))
    assert check(HERE / "whole_hand.py", source, compiler=compiler.name, timeout=30)
    marks = check(HERE / "whole_hand.py", wrong, compiler=compiler.name, timeout=30)
    assert marks.functions["outcome"].verdict == "wrong"
