"""Two standard bidding conventions: the takeout double and the strong 2♣ opening."""

from collections.abc import Iterator

from trickfold.bridge.auction_context import AuctionContext
from trickfold.bridge.calls import DOUBLE, Bid
from trickfold.bridge.hand_evaluation import MAJORS, MINORS, CandidateCall, HandConstraint
from trickfold.core.card import Suit
from trickfold.core.seat import Seat

TWO_CLUBS, TWO_CLUBS_POINTS = Bid(2, Suit.CLUBS), 22
FREE_BID_POINTS, JUMP_RESPONSE_POINTS, GAME_RESPONSE_POINTS = 6, 9, 13
"""Minimum points for a free bid, a jump and a game bid in response to a takeout double."""


def is_takeout_position(context: AuctionContext) -> bool:
    """Return whether a double would be for takeout.

    It is if the opponents' bid is in a suit below game, the caller's side has only passed, and some
    suit is unbid.
    """
    seat, bid = context.auction.turn, context.highest_bid
    has_only_passed = not (context.list_calls_by(seat) or context.list_calls_by(seat.partner))
    return bool(
        bid and bid.strain and bid.level <= 3 and has_only_passed and _list_unbid_suits(context)
    )


def generate_takeout_doubles(context: AuctionContext) -> Iterator[CandidateCall]:
    """Yield the takeout doubles, if one is available.

    A double shows an opening hand with three cards in each unbid suit, or a hand too strong to
    pass.
    """
    if is_takeout_position(context) and context.highest_bid:
        lengths = tuple(0 if suit in context.bid_suits else 3 for suit in Suit)
        yield (
            DOUBLE,
            HandConstraint(
                10 + 2 * context.highest_bid.level,
                min_lengths=lengths,
                short_suits=context.bid_suits[-1:],
            ),
        )
        yield DOUBLE, HandConstraint(TWO_CLUBS_POINTS)


def _list_unbid_suits(context: AuctionContext) -> list[Suit]:
    """Return the suits that no seat has bid, majors first."""
    return [suit for suit in (*MAJORS, *MINORS) if suit not in context.bid_suits]


def should_answer_takeout_double(context: AuctionContext) -> bool:
    """Return whether partner has doubled for takeout and the caller has not yet responded."""
    seat = context.auction.turn
    has_doubled = (
        context.list_calls_by(seat.partner) == [DOUBLE] and context.auction.calls[-2] is DOUBLE
    )
    return (
        has_doubled
        and not context.list_calls_by(seat)
        and any(map(context.partner_constraint.get_min_length, _list_unbid_suits(context)))
    )


def generate_takeout_responses(context: AuctionContext) -> Iterator[CandidateCall]:
    """Yield the responses to a takeout double: the best suit, with a jump for more points.

    The caller may not pass unless an opponent has bid since the double.
    """
    unbid_suits, is_forced = (
        _list_unbid_suits(context),
        not isinstance(context.auction.calls[-1], Bid),
    )
    yield from (
        (Bid(4, suit), HandConstraint(GAME_RESPONSE_POINTS).with_length(suit, 4))
        for suit in unbid_suits
        if suit in MAJORS
    )
    yield Bid(3, None), HandConstraint(GAME_RESPONSE_POINTS, stoppers=context.bid_suits)
    for suit in unbid_suits:
        if (level := context.find_min_level(suit)) <= 2:
            yield Bid(level + 1, suit), HandConstraint(JUMP_RESPONSE_POINTS).with_longest(suit, 4)
    points = 0 if is_forced else FREE_BID_POINTS
    max_level = 4 if is_forced else 3
    suit_bids = [
        (Bid(context.find_min_level(suit), suit), suit)
        for suit in unbid_suits
        if context.find_min_level(suit) <= max_level
    ]
    yield from ((bid, HandConstraint(points).with_longest(suit, 4)) for bid, suit in suit_bids)
    yield (
        Bid(1, None),
        HandConstraint(FREE_BID_POINTS, GAME_RESPONSE_POINTS - 1, stoppers=context.bid_suits),
    )
    for length in (4, 3, 2, 0) if is_forced else (4,):
        yield from (
            (bid, HandConstraint(points).with_length(suit, length)) for bid, suit in suit_bids
        )


def generate_cue_bid_responses(context: AuctionContext) -> Iterator[CandidateCall]:
    """Yield bids in the unbid suits if partner answered the caller's double with a cue bid.

    A human partner may bid the opponents' suit, which must not become the contract.
    """
    seat, bid = context.auction.turn, context.highest_bid
    is_cue_bid = (
        bid and context.highest_bidder is seat.partner and bid.strain in context.bid_suits[:-1]
    )
    if (
        is_cue_bid
        and context.list_calls_by(seat) == [DOUBLE]
        and len(context.list_calls_by(seat.partner)) == 1
    ):
        for length in (4, 3):
            for suit in _list_unbid_suits(context):
                yield from _generate_lowest_bid(
                    context, suit, HandConstraint().with_length(suit, length)
                )


def _generate_lowest_bid(
    context: AuctionContext, suit: Suit, constraint: HandConstraint
) -> Iterator[CandidateCall]:
    """Yield the lowest legal bid in `suit` with `constraint`, unless it is above level 4."""
    if (level := context.find_min_level(suit)) <= 4:
        yield Bid(level, suit), constraint


def has_opened_two_clubs(context: AuctionContext, seat: Seat) -> bool:
    """Return whether the first bid by `seat` was the strong 2♣."""
    return (
        context.list_calls_by(seat)[:1] == [TWO_CLUBS]
        and context.constraints[seat].min_points >= TWO_CLUBS_POINTS
    )


def generate_two_clubs_continuations(context: AuctionContext) -> Iterator[CandidateCall]:
    """Yield the artificial 2♦ response to 2♣, or the opener's no-trump and natural suit rebids."""
    seat = context.auction.turn
    if has_opened_two_clubs(context, seat.partner) and context.highest_bid == TWO_CLUBS:
        yield Bid(2, Suit.DIAMONDS), HandConstraint()
    is_opener_rebid = has_opened_two_clubs(context, seat) and len(context.list_calls_by(seat)) == 1
    if is_opener_rebid and not any(context.partner_constraint.min_lengths):
        yield from _generate_opener_rebids(context)


def _generate_opener_rebids(context: AuctionContext) -> Iterator[CandidateCall]:
    """Yield a five-card major, then no trumps, then the longest suit; never an opponent's suit."""
    opponent = context.auction.turn.next
    opponent_calls = context.list_calls_by(opponent) + context.list_calls_by(opponent.partner)
    opponent_strains = [call.strain for call in opponent_calls if isinstance(call, Bid)]
    for suit in MAJORS:
        if suit not in opponent_strains:
            yield from _generate_lowest_bid(context, suit, HandConstraint().with_longest(suit, 5))
    yield Bid(2, None), HandConstraint(TWO_CLUBS_POINTS, TWO_CLUBS_POINTS + 2).with_balanced_shape()
    yield Bid(3, None), HandConstraint(TWO_CLUBS_POINTS + 3).with_balanced_shape()
    for suit in (*MAJORS, *MINORS):
        if suit not in opponent_strains:
            yield from _generate_lowest_bid(context, suit, HandConstraint().with_longest(suit, 4))


def generate_game_forcing_bids(context: AuctionContext) -> Iterator[CandidateCall]:
    """Yield game bids after 2♣, which forces to game unless the opener has rebid 2NT."""
    caller, bid = context.auction.turn, context.highest_bid
    opener = next(
        (seat for seat in (caller, caller.partner) if has_opened_two_clubs(context, seat)), None
    )
    if (
        opener is None
        or not (bid and context.side_has_highest_bid)
        or context.list_calls_by(opener)[1:] == [Bid(2, None)]
    ):
        return
    for suit in MAJORS:
        if context.partner_constraint.get_min_length(suit):
            yield (
                Bid(4, suit),
                HandConstraint().with_length(suit, context.count_cards_for_fit(suit)),
            )
    yield Bid(3, None), HandConstraint()
    if bid.strain:
        yield Bid(4 if bid.strain in MAJORS else 5, bid.strain), HandConstraint()
