"""A small natural bidding system.

Each rule yields candidate calls, each paired with the constraint that a hand must meet to make it.
"""

from collections.abc import Iterator
from dataclasses import replace

from toolz import concat

from trickfold.bridge import conventions
from trickfold.bridge.auction import find_call_error
from trickfold.bridge.auction_context import AuctionContext
from trickfold.bridge.calls import DOUBLE, Bid
from trickfold.bridge.hand_evaluation import MAJORS, MINORS, CandidateCall, HandConstraint
from trickfold.core.card import Suit

# Minimum combined points of a partnership
PART_SCORE_POINTS, SECOND_LEVEL_POINTS, INVITATION_POINTS = 18, 23, 24
MAJOR_GAME_POINTS, GAME_POINTS, MINOR_GAME_POINTS, SLAM_POINTS, GRAND_SLAM_POINTS = (
    25,
    26,
    29,
    33,
    38,
)
# Minimum points of one hand
OPENING_POINTS, STRONG_HAND_POINTS = 12, 19


def generate_candidates(context: AuctionContext) -> Iterator[CandidateCall]:
    """Yield the system's candidate calls in `context`, in descending order of priority."""
    if context.highest_bid is None:
        yield from generate_openings()
        return
    if conventions.should_answer_takeout_double(context):
        yield from _filter_bids(context, conventions.generate_takeout_responses(context))
        return
    yield from _filter_bids(
        context,
        conventions.generate_two_clubs_continuations(context),
        conventions.generate_cue_bid_responses(context),
    )
    if context.partner_constraint.min_points or any(context.partner_constraint.min_lengths):
        yield from _filter_bids(
            context,
            generate_slam_bids(context),
            generate_jump_shifts(context),
            generate_major_fit_bids(context),
            generate_new_suit_bids(context),
        )
        yield from _filter_bids(
            context,
            generate_no_trump_bids(context),
            generate_minor_fit_bids(context),
            generate_rebids(context),
        )
    elif not context.caller_constraint.min_points:
        yield from generate_overcalls(context)
    elif not context.side_has_highest_bid:
        yield from _filter_bids(context, generate_rebids(context))
    yield from _filter_bids(context, conventions.generate_game_forcing_bids(context))
    if not conventions.is_takeout_position(context):
        yield from generate_penalty_doubles(context)


def _filter_bids(
    context: AuctionContext, *rules: Iterator[CandidateCall]
) -> Iterator[CandidateCall]:
    """Yield the legal bids from `rules`; only slams if the caller's side has already bid game."""
    has_bid_game = (
        context.side_has_highest_bid
        and context.highest_bid is not None
        and _is_game(context.highest_bid)
    )
    min_level = 6 if has_bid_game else 1
    for bid, constraint in concat(rules):
        if isinstance(bid, Bid) and bid.level >= max(min_level, context.find_min_level(bid.strain)):
            yield bid, constraint


def _is_game(bid: Bid) -> bool:
    """Return whether `bid` is at game level or higher."""
    if bid.strain is None:
        return bid.level >= 3
    return bid.level >= (4 if bid.strain in MAJORS else 5)


def generate_openings() -> Iterator[CandidateCall]:
    """Yield opening bids: strong 2♣, then no trumps, a five-card major, and the longer minor."""
    yield conventions.TWO_CLUBS, HandConstraint(conventions.TWO_CLUBS_POINTS)
    yield Bid(2, None), HandConstraint(20, 21).with_balanced_shape()
    yield Bid(1, None), HandConstraint(15, 17).with_balanced_shape()
    for suit in MAJORS:
        yield Bid(1, suit), HandConstraint(OPENING_POINTS).with_longest(suit, 5)
    yield Bid(1, Suit.DIAMONDS), HandConstraint(OPENING_POINTS).with_longest(Suit.DIAMONDS, 4)
    yield Bid(1, Suit.CLUBS), HandConstraint(OPENING_POINTS).with_length(Suit.CLUBS, 3)
    yield Bid(1, Suit.DIAMONDS), HandConstraint(OPENING_POINTS).with_length(Suit.DIAMONDS, 3)


def generate_overcalls(context: AuctionContext) -> Iterator[CandidateCall]:
    """Yield overcalls and takeout doubles.

    No trumps require stoppers. A suit requires five cards, and three more points for each level.
    """
    if (level := context.find_min_level(None)) <= 2:
        yield (
            Bid(level, None),
            replace(
                HandConstraint(13 + 2 * level, 21).with_balanced_shape(), stoppers=context.bid_suits
            ),
        )
    yield from _generate_suit_overcalls(context, MAJORS)
    yield from conventions.generate_takeout_doubles(context)
    yield from _generate_suit_overcalls(context, MINORS)


def _generate_suit_overcalls(
    context: AuctionContext, suits: tuple[Suit, ...]
) -> Iterator[CandidateCall]:
    """Yield an overcall up to level 3 in each of `suits` that the opponents have not shown."""
    for suit in suits:
        if (level := context.find_min_level(suit)) <= 3 and not _is_opponent_suit(context, suit):
            yield Bid(level, suit), HandConstraint(7 + 3 * level).with_longest(suit, 5)


def _is_opponent_suit(context: AuctionContext, suit: Suit) -> bool:
    """Return whether an opponent has shown at least four cards of `suit`."""
    opponent = context.auction.turn.next
    return (
        max(context.constraints[seat].get_min_length(suit) for seat in (opponent, opponent.partner))
        >= 4
    )


def _has_major_fit(context: AuctionContext) -> bool:
    """Return whether the caller's side has shown eight cards of a major."""
    return any(
        context.caller_constraint.get_min_length(suit) >= context.count_cards_for_fit(suit)
        for suit in MAJORS
    )


def _build_fit_bid(
    context: AuctionContext, level: int, suit: Suit, combined_points: int, extra_trumps: int = 0
) -> CandidateCall:
    """Return a bid of `suit` at `level`, with its constraint.

    The partnership needs `combined_points`, and eight trumps plus `extra_trumps`.
    """
    length = min(7, context.count_cards_for_fit(suit) + extra_trumps)
    return Bid(level, suit), context.require_combined_points(combined_points).with_support(
        suit, length
    )


def generate_slam_bids(context: AuctionContext) -> Iterator[CandidateCall]:
    """Yield slam bids, which depend on points and not on controls."""
    if not (
        context.side_has_highest_bid and context.highest_bid and context.highest_bid.level == 7
    ):
        yield from (
            _build_fit_bid(context, 7, suit, GRAND_SLAM_POINTS) for suit in (*MAJORS, *MINORS)
        )
    if not (
        context.side_has_highest_bid and context.highest_bid and context.highest_bid.level >= 6
    ):
        yield from (_build_fit_bid(context, 6, suit, SLAM_POINTS) for suit in (*MAJORS, *MINORS))
        yield Bid(6, None), context.require_combined_points(SLAM_POINTS)


def generate_major_fit_bids(context: AuctionContext) -> Iterator[CandidateCall]:
    """Yield bids for an eight-card major fit: game, an invitation, then a simple raise."""
    for suit in MAJORS:
        yield _build_fit_bid(context, 4, suit, MAJOR_GAME_POINTS)
        yield from _generate_raises(context, suit)


def generate_minor_fit_bids(context: AuctionContext) -> Iterator[CandidateCall]:
    """Yield bids for an eight-card minor fit, which have lower priority than no trumps."""
    for suit in MINORS:
        yield _build_fit_bid(context, 5, suit, MINOR_GAME_POINTS)
        yield from _generate_raises(context, suit)


def _generate_raises(context: AuctionContext, suit: Suit) -> Iterator[CandidateCall]:
    """Yield raises of partner's `suit`.

    In competition, nine trumps justify level 3, and ten justify level 4.
    """
    if context.partner_constraint.get_min_length(suit) >= 3:
        yield _build_fit_bid(context, 3, suit, INVITATION_POINTS)
        yield _build_fit_bid(context, 2, suit, PART_SCORE_POINTS)
        if not context.side_has_highest_bid:
            yield from (
                _build_fit_bid(context, level, suit, PART_SCORE_POINTS, level - 2)
                for level in (3, 4)
            )


def _list_new_suits(context: AuctionContext) -> list[Suit]:
    """Return the suits in which neither side has shown length, majors first."""
    shown_suits = [
        suit
        for suit in Suit
        if max(
            context.caller_constraint.get_min_length(suit),
            context.partner_constraint.get_min_length(suit),
        )
        >= 3
    ]
    return [
        suit
        for suit in (*MAJORS, *MINORS)
        if suit not in shown_suits and not _is_opponent_suit(context, suit)
    ]


def generate_jump_shifts(context: AuctionContext) -> Iterator[CandidateCall]:
    """Yield jumps in a new suit, which show a very strong hand."""
    if (
        context.caller_constraint.min_points < STRONG_HAND_POINTS
        and context.highest_bid
        and context.highest_bid.level == 1
        and context.side_has_highest_bid
    ):
        for suit in _list_new_suits(context):
            points = (
                STRONG_HAND_POINTS + 2
                if context.caller_constraint.min_points >= OPENING_POINTS
                else STRONG_HAND_POINTS
            )
            yield (
                Bid(context.find_min_level(suit) + 1, suit),
                HandConstraint(points).with_length(suit, 4),
            )


def generate_new_suit_bids(context: AuctionContext) -> Iterator[CandidateCall]:
    """Yield the lowest bid in each new suit, to find a major fit or to show a long minor."""
    if _has_major_fit(context):
        return
    for suit in _list_new_suits(context):
        level = context.find_min_level(suit)
        if level <= (3 if suit in MAJORS else 2):
            length = 4 if level == 1 or (level == 2 and context.caller_constraint.min_points) else 5
            combined_points = (PART_SCORE_POINTS, SECOND_LEVEL_POINTS, GAME_POINTS)[level - 1]
            yield Bid(level, suit), context.require_combined_points(combined_points, suit, length)


def generate_no_trump_bids(context: AuctionContext) -> Iterator[CandidateCall]:
    """Yield no-trump bids if there is no major fit: game, an invitation, then 1NT."""
    if not _has_major_fit(context):
        for level, combined_points in (
            (3, GAME_POINTS),
            (2, INVITATION_POINTS),
            (1, PART_SCORE_POINTS),
        ):
            yield Bid(level, None), context.require_combined_points(combined_points)


def generate_rebids(context: AuctionContext) -> Iterator[CandidateCall]:
    """Yield rebids of a long suit, then no trumps if partner has just bid a new suit.

    Partner's new suit is forcing, because the hand may be strong.
    """
    for suit in (*MAJORS, *MINORS):
        if (
            3 <= context.caller_constraint.get_min_length(suit) < 6
            and (level := context.find_min_level(suit)) <= 3
        ):
            yield Bid(level, suit), HandConstraint(4 + 3 * level).with_longest(suit, 6)
    partner_bid = (
        context.highest_bid if context.highest_bidder is context.auction.turn.partner else None
    )
    partner_suit = partner_bid.strain if partner_bid else None
    is_new_suit = (
        partner_suit
        and context.partner_constraint.get_min_length(partner_suit) in (4, 5)
        and context.caller_constraint.get_min_length(partner_suit) < 3
    )
    if (
        is_new_suit
        and context.caller_constraint.min_points + context.partner_constraint.min_points
        >= SECOND_LEVEL_POINTS
    ):
        yield Bid(min(7, context.find_min_level(None)), None), HandConstraint()


def generate_penalty_doubles(context: AuctionContext) -> Iterator[CandidateCall]:
    """Yield a penalty double, which requires trump length and enough points to defeat the bid."""
    bid = context.highest_bid
    if bid and bid.level >= 2 and find_call_error(context.auction, DOUBLE) is None:
        combined_points = 35 - 3 * bid.level - (3 if bid.strain is None else 0)
        points = min(
            combined_points - context.partner_constraint.min_points, STRONG_HAND_POINTS - 1
        )
        yield DOUBLE, HandConstraint(points).with_length(bid.strain, 3)
