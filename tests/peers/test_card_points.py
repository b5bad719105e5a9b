"""Briscola, Schnapsen, Skat and Belote, each against an independent engine."""

import pytest

from trickfold.games.belote import rules as belote_rules
from trickfold.games.briscola.rules import BriscolaTerms
from trickfold.games.schnapsen.rules import SchnapsenTerms
from trickfold.games.skat import rules as skat_rules

import lockstep_points as peers
from lockstep import compare_hands


@pytest.mark.parametrize(
    ("compare_hand", "rare_rule_count"),
    [
        (peers.compare_briscola_hand, 2),
        (peers.compare_schnapsen_hand, 7),
        (peers.compare_skat_hand, 6),
        (peers.compare_belote_hand, 8),
    ],
)
def test_point_trick_game_matches_reference_engine(compare_hand, rare_rule_count):
    coverage = compare_hands(compare_hand, 1500)
    assert len(coverage) == rare_rule_count and min(coverage.values()) >= 2, coverage


@pytest.mark.parametrize(
    ("compare_hand", "owner", "name", "mutated_value"),
    [
        (peers.compare_briscola_hand, BriscolaTerms, "rank_order", "A K Q J"),
        (peers.compare_schnapsen_hand, SchnapsenTerms, "rank_order", "A K Q J 10"),
        (peers.compare_skat_hand, skat_rules, "JACKS", skat_rules.JACKS[::-1]),
        (peers.compare_belote_hand, belote_rules, "LAST_TRICK_POINTS", 0),
    ],
)
def test_comparison_detects_mutated_rule(compare_hand, owner, name, mutated_value, monkeypatch):
    monkeypatch.setattr(owner, name, mutated_value)
    with pytest.raises(AssertionError):
        compare_hands(compare_hand, 50)
