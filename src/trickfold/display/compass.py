"""The layout of a compass diagram, independent of its rendering as text or SVG."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, cast

from trickfold.catalog import AnyGame
from trickfold.core.card import NO_TRUMP, Card, Suit, format_rank
from trickfold.core.hand import Hand
from trickfold.core.ranking import Ranking
from trickfold.core.seat import Seat
from trickfold.core.state import TrickState
from trickfold.core.trick import Trick
from trickfold.engine.card_play import get_terms
from trickfold.engine.match import MatchOf
from trickfold.engine.protocol import SeatView
from trickfold.engine.trick_game import TrickGame
from trickfold.engine.views import View, get_sorting_key

type Showable = (
    Hand | Sequence[Card] | Sequence[Hand] | Trick | TrickState[Any] | SeatView | AnyGame
)
type SortingKey = Callable[[Card], tuple[Suit | None, int]]
type SuitRow = tuple[Suit | None, list[Card]]
"""A suit and its cards. The suit is `None` for suitless trumps, like the jacks in Skat's grand."""


NO_SUIT_SYMBOL = "*"


def get_default_sorting_key(card: Card) -> tuple[Suit, int]:
    return card.suit, card.value


@dataclass(frozen=True)
class Compass:
    """The contents of a diagram: hands round a trick, with notes, a score and a footer."""

    hands: Mapping[Seat, Hand] = field(default_factory=dict)
    trick: Trick | None = None
    turn: Seat | None = None
    legal: tuple[Card, ...] = ()
    notes: tuple[str, ...] = ()
    score: tuple[str, ...] = ()
    footer: tuple[str, ...] = ()
    absent: tuple[Seat, ...] = ()
    sorting_key: SortingKey = get_default_sorting_key

    def format_title(self, seat: Seat) -> str:
        if seat is self.turn:
            return f"{seat} to {'play' if self.trick else 'move'}"
        return f"{seat} sits out" if seat in self.absent else str(seat)


def build_layout(value: Showable) -> Compass | Hand:
    """Return the layout of `value`. Raise `TypeError` if `value` is not `Showable`."""
    match value:
        case Hand():
            return value
        case Trick():
            return Compass(trick=value, notes=(f"{value.leader} leads",), absent=value.sitting_out)
        case TrickState():
            hands, ranking = dict(zip(Seat, value.hands, strict=True)), value.table.ranking
            return replace(
                _build_play_layout(value, hands, ranking, value.is_over),
                sorting_key=ranking.sorting_key,
            )
        case TrickGame() | MatchOf():
            return _build_game_layout(value.current)
        case [Hand(), Hand(), Hand(), Hand()]:
            return Compass(dict(zip(Seat, value, strict=True)))
        case [*cards] if all(isinstance(card, Card) for card in cards):
            return Hand(cast(Sequence[Card], cards))
        case View():
            terms = get_terms(value)
            footer = tuple(terms.notes(value))
            return replace(
                _build_view_layout(value), footer=footer, sorting_key=get_sorting_key(value)
            )
    raise TypeError(f"show takes cards, four Hands, a Trick, a state, a view or a game: {value!r}")


def _build_game_layout(game: TrickGame[Any, Any]) -> Compass:
    terms, view = game.terms, game.view(game.turn or game.terms.dealer)
    footer = *terms.notes(view), *(terms.verdict(game, None) if game.is_over else ())
    if game.state:
        compass = cast(Compass, build_layout(game.state))
    else:
        hands = {seat: game.hand(seat) for seat in terms.seats}
        compass = Compass(hands, turn=game.turn, absent=terms.sitting_out)
    return replace(compass, footer=footer, sorting_key=get_sorting_key(view))


def _build_view_layout(view: View[Any]) -> Compass:
    if view.play:
        is_over = bool(view.status and view.status.is_over)
        return _build_play_layout(
            view, {view.seat: view.hand, **view.open_hands}, view.play.ranking, is_over
        )
    turn = view.seat if view.legal_moves else None
    return Compass({view.seat: view.hand}, turn=turn, absent=view.terms.sitting_out)


def _build_play_layout(
    position: TrickState[Any] | View[Any],
    hands: Mapping[Seat, Hand],
    ranking: Ranking,
    is_over: bool,
) -> Compass:
    """Return the layout of `position`, in the card play. At the end it shows the last trick."""
    trick, absent = position.trick, position.trick.sitting_out
    trump = _describe_trumps(ranking)
    trick_counts = " ".join(
        f"{seat.letter}:{position.winners.count(seat)}" for seat in sorted(trick.seats)
    )
    compass = Compass(score=("Tricks won", trick_counts), absent=absent)
    if position.tricks and not trick.cards and (is_over or not any(hands.values())):
        remaining_hands = {seat: hand for seat, hand in hands.items() if hand}
        return replace(
            compass, hands=remaining_hands, trick=position.tricks[-1], notes=("Last trick", trump)
        )
    is_turn_known = trick.cards or position.tricks or position.legal_plays
    return replace(
        compass,
        hands={seat: hand for seat, hand in hands.items() if seat not in absent},
        trick=trick,
        turn=trick.seats[len(trick.cards)] if is_turn_known and not is_over else None,
        legal=position.legal_plays,
        notes=(f"Trick {len(position.tricks) + 1}", trump),
    )


def _describe_trumps(ranking: Ranking) -> str:
    if ranking.trump:
        return f"Trump: {ranking.trump}"
    ranks = sorted({card.rank for card in ranking.trumps}, reverse=True)
    return f"Trump: {', '.join(f'{rank}s' for rank in ranks)}" if ranks else NO_TRUMP


def group_by_suit(hand: Iterable[Card], key: SortingKey = get_default_sorting_key) -> list[SuitRow]:
    """Return the rows of `hand` in display order: spades first, each from high to low."""
    cards = sorted(hand, key=lambda card: key(card)[1], reverse=True)
    suits = [*([None] if any(key(card)[0] is None for card in cards) else []), *reversed(Suit)]
    return [(suit, [card for card in cards if key(card)[0] is suit]) for suit in suits]


def get_row_symbol(row_suit: Suit | None) -> str:
    return row_suit.symbol if row_suit else NO_SUIT_SYMBOL


def format_card_label(card: Card, row_suit: Suit | None) -> str:
    """Return the rank of `card`, plus its suit if that is not `row_suit`, as for the left bower."""
    return format_rank(card.rank) if card.suit is row_suit else card.short
