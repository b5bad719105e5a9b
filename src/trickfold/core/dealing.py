"""Validating a deal, and building the state of its play."""

from collections.abc import Iterable
from dataclasses import replace

from returns.result import Failure, Result, Success
from toolz import concat, frequencies

from trickfold.core.card import Card, Suit, parse_optional_suit
from trickfold.core.hand import ALL_CARDS, EMPTY_HAND, Hand, Hands, merge_hands
from trickfold.core.play import replay
from trickfold.core.ranking import get_ranking
from trickfold.core.reasons import BadDeal, DealtTwice, ImpossibleSwap, NotInDeck, WrongHandSizes
from trickfold.core.rule import Rule, RuleSet, get_winner_function
from trickfold.core.seat import SEATS, Seat, list_rotations
from trickfold.core.state import Table, TrickState

type Deal = Iterable[Iterable[Card]]


def check_deal(hands: Deal, sitting_out: tuple[Seat, ...] = ()) -> Result[Hands, BadDeal]:
    """Return `hands` if they are four equal sets of distinct cards. `sitting_out` may be empty."""
    piles = tuple(hand if isinstance(hand, Hand) else tuple(hand) for hand in hands)
    sizes = tuple(map(len, piles))
    playing = {size for seat, size in enumerate(sizes) if size or seat not in sitting_out}
    if len(sizes) != 4 or len(playing) != 1 or not 1 <= max(sizes) <= 52 // (4 - sizes.count(0)):
        return Failure(WrongHandSizes(sizes))
    try:
        dealt = tuple(map(Hand, piles))
    except ValueError:
        return Failure(NotInDeck(tuple(card for card in concat(piles) if card not in ALL_CARDS)))
    if len(merge_hands(dealt)) < sum(sizes):
        counts = frequencies(concat(piles))
        return Failure(DealtTwice(tuple(card for card in ALL_CARDS if counts.get(card, 0) > 1)))
    return Success(dealt)


def start[R: RuleSet](
    hands: Deal, trump: Suit | str | None, leader: Seat, rules: R, sitting_out: Iterable[Seat] = ()
) -> Result[TrickState[R], BadDeal]:
    """Return the first state of any game. `hands` may be shorter than 13, as in an ending.

    Seats that are sitting out play no cards, and the lead passes over them.

    >>> from trickfold import bridge, cards_of
    >>> start(map(cards_of, ["AS", "KS", "AS", "2C"]), None, Seat.NORTH, bridge.LAWS)
    <Failure: the deal has A♠ more than once>
    """
    absent = tuple(sorted(set(sitting_out)))
    if isinstance(rules.in_order, Rule):
        raise TypeError("in_order is a tuple of rules, so one alone needs a comma: (FOLLOW_SUIT,)")
    if len(absent) > 2:
        raise ValueError(f"a trick takes two seats at least, but `sitting_out` has {len(absent)}")
    return check_deal(hands, absent).map(
        lambda dealt: build_first_state(
            dealt, parse_optional_suit(trump), Seat(leader), rules, absent
        )
    )


def build_first_state[R: RuleSet](
    hands: Hands, trump: Suit | None, leader: Seat, rules: R, sitting_out: tuple[Seat, ...] = ()
) -> TrickState[R]:
    """Return the state that `start` does, for `hands` that have been checked."""
    table = _build_table(hands, trump, rules, sitting_out)
    return TrickState(table, table.deck, (), (), turn=table.clockwise_from[leader][0])


def _build_table[R: RuleSet](
    hands: Hands, trump: Suit | None, rules: R, sitting_out: tuple[Seat, ...]
) -> Table[R]:
    dealt = tuple([EMPTY_HAND if seat in sitting_out else hands[seat] for seat in SEATS])
    in_order, ranking = tuple(rules.in_order), get_ranking(rules, trump)
    return Table(
        rules=rules,
        dealt=dealt,
        trump=trump,
        sitting_out=sitting_out,
        is_stopped=False,
        deck=merge_hands(dealt).bits,
        first_rules=in_order,
        later_rules=tuple([rule for rule in in_order if not rule.first_trick_only]),
        ranking=ranking,
        winner=get_winner_function(rules, ranking),
        clockwise_from=list_rotations(sitting_out),
    )


def amend_state[R: RuleSet](
    state: TrickState[R], dealt: Hands, trump: Suit | None, rules: R
) -> TrickState[R]:
    """Return `state` with the same cards played, after a draw or a change of trump or rules."""
    table = _build_table(dealt, trump, rules, state.table.sitting_out)
    played = state.table.deck ^ state.unplayed_bits
    return TrickState(table, table.deck ^ played, state.tricks, state.on_table, state.turn)


def stop_play[R: RuleSet](state: TrickState[R]) -> TrickState[R]:
    """Return `state` as finished, though the seats still hold cards."""
    return replace(state, table=replace(state.table, is_stopped=True))


def replace_deal[R: RuleSet](state: TrickState[R], hands: Hands) -> TrickState[R]:
    """Return the first state of `state`, had `hands` been dealt."""
    table = state.table
    return build_first_state(
        hands, table.trump, state.opening_leader, table.rules, table.sitting_out
    )


def swap_hands[R: RuleSet](state: TrickState[R], hands: Deal) -> Result[TrickState[R], BadDeal]:
    """Return `state` with its unplayed cards in `hands`.

    The play is replayed on the new deal, so no seat gets a suit in which it has shown out.
    """
    piles = tuple(map(tuple, hands))
    if tuple(map(len, piles)) != tuple(map(len, state.hands)):
        return Failure(ImpossibleSwap("each seat must keep its number of cards"))
    if set(concat(piles)) != set(concat(state.hands)):
        return Failure(ImpossibleSwap("they must hold exactly the unplayed cards"))
    dealt = tuple((state.dealt[seat] - state.hand(seat)) | Hand(piles[seat]) for seat in SEATS)
    return replay(replace_deal(state, dealt), state.played).alt(
        lambda reason: ImpossibleSwap(str(reason))
    )
