from collections import Counter

import pytest

from trickfold import DECK, bridge, cards_of, choose, deal, shuffled, split

from helpers import run_trickfold

# A seed gives the same hand in every release. These come from a separate implementation of the
# algorithm in docs/rules.md: dealer, trump and leader, then the cards in order of play.
EXPECTED_HANDS = {
    0: (
        "WSW",
        "7C 3C TS 8C 5H JH 9H 4H 3S QS AS 8S TD 2D QD 3D 2C TC JC 2S 9D 8D 7D KD AC 6S "
        "4C 6C 6D 4S AD 5D TH 8H QH 6H QC JD KS 9C JS 9S 5S 7H 3H 7S AH KH 5C KC 4D 2H",
    ),
    2026: (
        "NSW",
        "TH 3H 8H AH KS 5S 2S TS TC 4C 8C 7C 7S AS 8S 3S AC KC JC QC 6H 7H 5H 4S 6C 9C "
        "QS AD 3D QD JD 2D 4H 9S JH KD 5C 3C TD KH JS 6S 6D 9D 5D 9H 8D 7D 4D 2H 2C QH",
    ),
    -7: (
        "ENE",
        "3S 9S JS 2S 9C 5C KC QC TD 3D 4D QD 2D 9D KD JD QH 2H 3H 9H KS 4S TS 6S 4H AS "
        "JH TH 8S 5S 7C QS JC 4C 2C AC KH TC 5H 5D 6H 8C 8H AD 7D 6D 7H 8D 3C 6C 7S AH",
    ),
    1000000000000000000000000000000: (
        "NSS",
        "3C 9C 4C AC 5S 9S 4S 2S AH 6H JH 9H 3D QD TD 2D 7S 8S JS QS 4D 8D KD JD TS AS "
        "6D KS 3S 3H 6S KH 2H 8H KC TH 9D 7D 5C QC AD 7C QH 8C 5D TC JC 6C 4H 5H 7H 2C",
    ),
}


@pytest.mark.parametrize("seed", EXPECTED_HANDS)
def test_seeded_hand_matches_reference_implementation(seed):
    setup, (letters, cards) = bridge.draw_setup(seed), EXPECTED_HANDS[seed]
    assert setup.dealer.letter + (setup.trump or "N")[0] + setup.leader.letter == letters
    assert bridge.play_hand(seed).played == cards_of(cards)
    assert bridge.play_hand(seed).dealt == deal(seed)


@pytest.mark.slow
@pytest.mark.parametrize("hash_seed", ["1", "4242"])
def test_seeded_hand_is_independent_of_hash_seed(hash_seed):
    for seed, (_, cards) in EXPECTED_HANDS.items():
        lines = run_trickfold(
            "bridge", f"--seed={seed}", PYTHONHASHSEED=hash_seed
        ).stdout.splitlines()
        played = [line.split(" the ")[1] for line in lines if " of " in line]
        assert played == list(map(str, cards_of(cards)))


def compute_chi_square(outcomes, category_count):
    counts = Counter(outcomes)
    assert len(counts) == category_count
    expected_count = counts.total() / category_count
    return sum((count - expected_count) ** 2 / expected_count for count in counts.values())


def test_random_outcomes_are_uniform():
    # The bounds are the 99.9% points of chi-square with 23, 12 and 79 degrees of freedom.
    assert compute_chi_square((shuffled("abcd", seed) for seed in range(4800)), 24) < 49.7
    assert compute_chi_square((choose(DECK[:13], seed) for seed in range(4800)), 13) < 32.9
    setups = map(bridge.draw_setup, range(2400))
    assert compute_chi_square(((s.dealer, s.trump, s.leader) for s in setups), 80) < 123.6


def test_seed_accepts_only_integers():
    assert len({deal(seed) for seed in (1, -1, 2**64 + 1, 10**5000)}) == 4
    for seed in ("1", 1.5, None):
        with pytest.raises(TypeError):
            split(seed, "test", 1)


def test_choose_rejects_empty_sequence():
    with pytest.raises(ValueError, match="nothing to choose from"):
        choose((), 1)
