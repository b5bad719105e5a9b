"""An exercise that holds the whole checked fold of bridge.sml to trickfold's."""

from functools import reduce

from trickfold import DECK, Card, Seat, Suit, bridge, choose, expect, play_card, replay, split
from trickfold.classroom import task


def _hands(seed):
    """Legal hands, and the same hands with one card changed."""
    for draw in split(seed, "parity", 150):
        end = bridge.play_hand(draw)
        setup = list(map(list, end.dealt)), end.trump, end.opening_leader
        at, cards = draw % 52, list(end.played)
        yield *setup, cards
        yield *setup, [*cards[:at], choose(DECK, draw), *cards[at + 1 :]]
        held = list(expect(replay(expect(bridge.start(*setup)), cards[:at])).hands[draw % 4])
        yield from ((*setup, [*cards[:at], card]) for card in held[:3])


def _is_deal(hands, trump, leader, cards):
    return bridge.start(hands, trump, leader).map(bool).value_or(False)


@task(cases=_hands, when=_is_deal)
def outcome(
    hands: list[list[Card]], trump: Suit | None, leader: Seat, cards: list[Card]
) -> list[int]:
    """The cards left when the fold ends or is refused, and then each seat's tricks."""
    result = replay(expect(bridge.start(hands, trump, leader)), cards)
    state = result.value_or(None) or result.failure().state
    return [sum(map(len, state.hands)), *map(len, state.taken)]


def _counts(seed):
    for draw in split(seed, "counts", 60):
        setup = bridge.draw_setup(draw)
        seeds = [each % 1000 for each in split(draw, "cards", 52)]
        yield list(map(list, setup.hands)), setup.trump, setup.leader, seeds


def _is_whole_hand(hands, trump, leader, seeds):
    in_order = all(hand == sorted(hand) for hand in hands)
    enough = len(seeds) <= sum(map(len, hands)) and min(seeds, default=0) >= 0
    return _is_deal(hands, trump, leader, []) and in_order and enough


@task(cases=_counts, when=_is_whole_hand)
def tricks_by_count(
    hands: list[list[Card]], trump: Suit | None, leader: Seat, seeds: list[int]
) -> list[int]:
    """Each seat's tricks, when the seed counts along the legal cards."""

    def step(state, seed):
        return expect(play_card(state, state.legal_plays[seed % len(state.legal_plays)]))

    return list(map(len, reduce(step, seeds, expect(bridge.start(hands, trump, leader))).taken))
