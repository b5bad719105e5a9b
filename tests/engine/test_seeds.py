"""A seed gives the same game in every release. `derive_seeds` reimplements simulating.md."""

from hashlib import shake_128

from returns.result import Success

from trickfold import Seat, bridge, expect, hearts, random_card, replay_moves
from trickfold.simulation import simulate


def derive_seeds(seed, purpose, count):
    stream = shake_128(f"{seed:x} {purpose}".encode()).digest(8 * count)
    return [
        int.from_bytes(stream[offset : offset + 8], "big") for offset in range(0, len(stream), 8)
    ]


def build_spies(strategy):
    """Return four spies that wrap `strategy`, and the list of their (view, seed) arguments."""
    recorded_calls = []

    def record_call(view, seed):
        recorded_calls.append((view, seed))
        return strategy(view, seed)

    return [record_call] * 4, recorded_calls


def test_board_call_and_card_seeds_match_specification():
    (bidders, calls), (players, cards) = build_spies(bridge.random_call), build_spies(random_card)
    board = expect(bridge.play_board(bridge.Board(1), 77, bidders, players))
    assert [seed for _, seed in calls] == derive_seeds(77, "call", len(board.auction.calls))
    assert [seed for _, seed in cards] == derive_seeds(77, "play", 52)


def test_random_call_indexes_calls_from_pass_upwards():
    view = expect(replay_moves(bridge.new_game(1), bridge.calls_of("7H"))).view(Seat.EAST)
    options = bridge.calls_of("P X 7S 7NT")
    for seed in range(20):
        assert bridge.random_call(view, seed) == options[derive_seeds(seed, "choose", 1)[0] % 4]


def test_hearts_pass_and_card_seeds_match_specification():
    players, recorded_calls = build_spies(random_card)
    expect(hearts.play_hand(77, players))
    names = "North", "East", "South", "West"
    passes = [seed for name in names for seed in derive_seeds(77, f"pass {name}", 3)]
    assert [seed for _, seed in recorded_calls] == passes + derive_seeds(77, "play", 52)


def test_match_hand_seeds_match_specification():
    match = expect(hearts.play_match(77, rules=hearts.STANDARD))
    seeds = 77, *derive_seeds(77, "match", len(match.hands) - 1)
    passes = [hearts.Pass[name] for name in ("LEFT", "RIGHT", "ACROSS", "HOLD")]
    ends = (
        expect(hearts.play_hand(seed, rules=hearts.STANDARD, passing=passes[index % 4]))
        for index, seed in enumerate(seeds)
    )
    assert len(match.hands) > 4 and match.hands == tuple(map(hearts.hand_scores, ends))


def test_simulation_seeds_match_specification():
    tally = expect(simulate(lambda seed: Success({"seed": seed}), 260, 77))
    seeds = derive_seeds(77, "hands from 0", 250) + derive_seeds(77, "hands from 250", 10)
    assert list(tally.histogram("seed")) == sorted(seeds)
