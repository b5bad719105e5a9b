"""The rules that a game may define, each with its default. The step depends only on these.

A *bid* is any move before the first card: a number, a word, or a card selected for a transfer.

1. `make_move` checks that it is among the `legal_bids`. If not, `objection` gives the reason.
2. The terms are copied, with that move at the end of `bids`.
3. Any `transfers` that are now due take place.
4. If there is still a `bidder`, the game waits for that seat. If it `is_thrown_in`, it is over.
   Otherwise `start` is given the hands, as they are after the transfers, and the play begins.

A *call* is any move of the play that is not a card. After each card or call, any transfers take
place, `trump_now` gives the trump, and `ends_early` says whether the hand is over.
"""

from abc import abstractmethod
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property, lru_cache, reduce
from typing import Any, ClassVar, Self

from returns.result import Result

from trickfold.core.card import DECK, Card, Suit
from trickfold.core.hand import Hand, Hands, get_deck_hand, merge_hands
from trickfold.core.notation import parse_card
from trickfold.core.randomness import derive_seed
from trickfold.core.ranking import ACE_HIGH, list_suit_cards
from trickfold.core.reasons import BadDeal, IllegalMove, NotInHand, UnfitDeal
from trickfold.core.seat import SEATS, Seat, list_seats_from
from trickfold.core.state import TrickState
from trickfold.engine.bid_notation import parse_bid
from trickfold.engine.events import BidMade, Event
from trickfold.engine.history import EMPTY_HISTORY, History, append_event
from trickfold.engine.protocol import NO_SCORES, Move, Scores
from trickfold.engine.reasons import IllegalBid, WrongKindOfMove
from trickfold.engine.transfers import DISCARD, STOCK, Transfer, get_next_batch

setting: Callable[[object], Any] = property  # type: ignore[assignment]
"""A property that type checkers let a game replace with a plain value, as in `cards_each = 5`."""


@dataclass(frozen=True, kw_only=True)
class RuleHooks:
    """The base class of `Terms`: the facts of a hand so far, and the hooks for its rules."""

    dealer: Seat = Seat.NORTH
    totals: Scores = NO_SCORES
    """The match's scores before this hand."""
    bids: tuple[Any, ...] = ()
    """The moves before the first card."""
    drawn_cards: tuple[Card, ...] = field(default=(), repr=False)
    """The cards that the `transfers` have drawn at random, in order."""
    event_history: History = field(default=EMPTY_HISTORY, repr=False, hash=False)
    """The events so far. The two fields above are copied from it."""
    seat_histories: tuple[History, ...] = field(default=(), repr=False, compare=False)
    """Each seat's redacted history, or `()` if no card is hidden from any seat."""

    # The cards, and the deal

    deck: ClassVar[tuple[Card, ...]] = DECK
    """For 32 cards: `deck = tuple(card for card in DECK if card.value >= 7)`."""

    @setting
    def rank_order(self) -> str:
        """The ranks of a suit from high to low, as in `rank_order = "A 10 K Q J"`."""
        return ACE_HIGH

    def trump_order(self, trump: Suit | None) -> Sequence[Card]:
        """Return the cards that are trumps, from high to low. Only a card's first mention counts.

        In Skat it is `[*cards_of("JC JS JH JD"), *super().trump_order(trump)]`.
        """
        return list_suit_cards(trump, self.rank_order)

    @setting
    def sitting_out(self) -> tuple[Seat, ...]:
        """The seats that are dealt nothing, as in `sitting_out = (Seat.WEST,)`."""
        return ()

    @property
    def seats(self) -> tuple[Seat, ...]:
        """The seats that take part, from the dealer's left."""
        return list_seats_from(self.dealer.next, self.sitting_out)

    @setting
    def cards_each(self) -> int:
        """The size of a hand, as in `cards_each = 5`. The default deals as many as possible."""
        return len(self.deck) // len(self.seats)

    def deal_fault(self, hands: Hands) -> BadDeal | None:
        """Return why `hands` fail, as in `UnfitDeal("each hand needs an ace")`, or `None`."""
        if any(hands[seat] for seat in self.sitting_out):
            return UnfitDeal(f"{self.sitting_out[0]} takes no part, so holds no cards")
        invalid_cards = merge_hands(hands) - get_deck_hand(self.deck)
        return UnfitDeal(f"this game's deck has no {invalid_cards}") if invalid_cards else None

    # Bids, and cards that are shown or change hands

    @property
    def bidder(self) -> Seat | None:
        """The seat that must bid now, or `None` to begin the play. By default it must give a card.

        For one round of bids and then the transfers: `self.next_once_round or super().bidder`.
        Let the `transfers` be empty until that round is over.
        """
        transfer = self.pending_transfer
        return SEATS[transfer.source] if transfer else None

    def legal_bids(self, hand: Hand) -> Collection[Move]:
        """Return the bids open to the bidder, who holds `hand` after the transfers so far.

        The default is the cards that may be given, or nothing if no transfer is pending. So a game
        with both kinds of bid writes `super().legal_bids(hand) or range(6)`. To name a card without
        giving it, bid its suit or a string.
        """
        return hand if self.pending_transfer else ()

    def objection(self, seat: Seat, bid: Move, legal: tuple[Move, ...]) -> IllegalMove:
        """Return why `bid` is illegal, as in Oh Hell's `DealerIsHooked(seat, bid, legal)`."""
        transfer = self.pending_transfer
        if transfer and isinstance(bid, Card):
            return NotInHand(seat, bid, tuple(card for card in legal if isinstance(card, Card)))
        if transfer:
            expected = "discard" if transfer.target == DISCARD else "pass a card"
            return WrongKindOfMove(seat, bid, expected)
        if type(bid) not in map(type, legal):
            return WrongKindOfMove(seat, bid, "bid")
        return IllegalBid(seat, bid, legal)

    def read_bid(self, text: str, legal: tuple[Move, ...]) -> Result[Move, object]:
        """Parse `text` as a bid or a call, as in `Success(0) if text == "nil" else ...`.

        The default reads a `legal` bid as `str` spells it, a whole number, or a card to give.
        """
        return parse_card(text) if self.pending_transfer else parse_bid(text, legal)

    def seed_for_bid(self, seed: int) -> int:
        """Return the strategy's seed for the next bid, given the `seed` of the whole game."""
        return derive_seed(seed, "call", len(self.bids))

    @property
    def transfers(self) -> Sequence[Transfer]:
        """Each `Transfer` that the bids so far require, in order. Later bids may append more.

        Whist's is `[Transfer.show(self.dealer, 1)]`. Views and sampling follow from this.
        """
        return ()

    @setting
    def face_up_at_first(self) -> Sequence[Card]:
        """The cards of the stock that are face up from the start, as in `UpcardTerms`."""
        return ()

    @cached_property
    def due_transfers(self) -> Sequence[Transfer]:
        """The next incomplete transfer before the play, with any that arrive together with it."""
        declared, face_up = self.transfers, self.face_up_at_first
        if isinstance(declared, Transfer):
            raise TypeError(
                f"{type(self).__name__}.transfers is a list, so one alone needs brackets"
            )
        completed_count = self.event_history.transfers.completed_count
        if completed_count < len(face_up):
            return [Transfer.show(STOCK, face_up[completed_count])]
        remaining = tuple(declared)[completed_count - len(face_up) :]
        return get_next_batch(remaining) if remaining else ()

    @cached_property
    def pending_transfer(self) -> Transfer | None:
        """The transfer for which a seat must select a card now, if there is one."""
        return _find_unfilled_transfer(self.due_transfers, len(self.event_history.selections))

    @property
    def is_thrown_in(self) -> bool:
        """Whether the bids ended the hand with no play, as in `self.bids.count("pass") == 4`."""
        return False

    # The play

    @abstractmethod
    def start(self, hands: Hands) -> Result[TrickState[Any], BadDeal]:
        """Return the state before the first card, given `hands` after all bids and transfers.

        It names the trump, the leader and the rules: `start(hands, None, self.dealer.next, self)`.
        The rules are a value with `in_order`, as in `in_order = (FOLLOW_SUIT,)`. That value may
        have a method `trick_winner(trick, trump)` too, which returns a seat. If the highest card of
        any suit wins, it is `max(trick.plays, key=lambda play: play[1].value)[0]`.
        """

    @setting
    def leader_holds(self) -> Card | None:
        """The card whose holder leads first, if `start` depends on one. Views hide that seat."""
        return None

    def open_hands(self, state: TrickState[Any]) -> tuple[Seat, ...]:
        """Return the seats whose cards are public in `state`, such as dummy after the lead."""
        return ()

    def chooser(self, state: TrickState[Any], seat: Seat) -> Seat:
        """Return the seat that chooses the cards of `seat`. For dummy it is `seat.partner`."""
        return seat

    # Between two cards

    def legal_calls(self, state: TrickState[Any]) -> Collection[Move]:
        """Return the calls that `state.turn` may make before playing a card.

        As in `["close"] if not state.on_table and not self.who_said("close") else []`. To limit
        the card that follows, write a `Rule` that reads `state.rules.just_called(state)`.
        """
        return ()

    def objection_to_call(self, call: Move, state: TrickState[Any]) -> IllegalMove:
        """Return why `call` is illegal, as in Schnapsen's `NoMarriage(state.turn, call)`."""
        expected = " or call ".join(["play a card", *map(str, self.legal_calls(state))])
        return WrongKindOfMove(self.chooser(state, state.turn), call, expected)

    def transfers_after_trick(self, state: TrickState[Any]) -> Sequence[Transfer]:
        """Return the transfers after a trick. `state.turn` is its winner, so Briscola has:

        `[Transfer.take(seat, 1) for seat in state.trick.seats] if self.stock_size else []`
        """
        return ()

    def transfers_after_call(self, call: Move, state: TrickState[Any]) -> Sequence[Transfer]:
        """Return the transfers after `call`, as in `[Transfer.show(state.turn, card)]`."""
        return ()

    def trump_now(self, state: TrickState[Any]) -> Suit | None:
        """Return the trump after a card or a call, as in `state.played[0].suit`."""
        return state.table.trump

    def ends_early(self, state: TrickState[Any]) -> bool:
        """Return whether the hand is over now, as in `self.declarer in state.winners`."""
        return False

    # The score

    @setting
    def partners(self) -> bool:
        """`partners = True` if North and South play against East and West."""
        return False

    low_wins: ClassVar[bool] = False
    """`low_wins = True` if points are penalties."""

    def scores(self, state: TrickState[Any]) -> Scores:
        """Return four scores from North, at any point of the play.

        The default is a point a trick, to both of two partners. `state.dealt` has the whole hands.
        """
        won = tuple(map(state.winners.count, SEATS))
        return tuple(won[seat] + won[seat.partner] for seat in SEATS) if self.partners else won

    # Views

    def seen_by(self, seat: Seat) -> Self:
        """Return these terms without any secret from `seat`. Every view holds the result.

        As in `replace(super().seen_by(seat), aim=None)`. Unseen cards are always face down.
        """
        return replace_history(self, self.seat_histories[seat]) if self.seat_histories else self

    @cached_property
    def terms_by_seat(self) -> tuple[Self, ...]:
        """`redact_terms` for each seat. It is cached, as many cards share the same terms."""
        return tuple([redact_terms(self, seat) for seat in SEATS])

    view_class: ClassVar[Any] = None
    """A subclass of `View` that adds properties, as Euchre's adds `maker`."""


def _find_unfilled_transfer(batch: Sequence[Transfer], selected_count: int) -> Transfer | None:
    """Return the first transfer of `batch` that `selected_count` selections do not fill."""
    if not (batch and batch[0].is_chosen):
        return None
    if selected_count < batch[0].count:
        return batch[0]
    return _find_unfilled_transfer(batch[1:], selected_count - batch[0].count)


def replace_history[T: RuleHooks](
    terms: T, history: History, seat_histories: tuple[History, ...] = ()
) -> T:
    """Return a copy of `terms` with `history`, and with its bids and drawn cards."""
    terms_class: Any = type(terms)
    other_fields = {name: getattr(terms, name) for name in _list_other_fields(terms_class)}
    copy: T = terms_class(
        bids=history.bids,
        drawn_cards=history.transfers.drawn_cards,
        event_history=history,
        seat_histories=seat_histories,
        **other_fields,
    )
    return copy


@lru_cache(maxsize=256)
def _list_other_fields(terms_class: type) -> list[str]:
    """Return the fields that `replace_history` copies. `dataclasses.replace` would look again."""
    replaced = ("bids", "drawn_cards", "event_history", "seat_histories")
    return [
        field.name for field in fields(terms_class) if field.init and field.name not in replaced
    ]


def redact_terms[T: RuleHooks](terms: T, seat: Seat) -> T:
    """Return `terms` as `seat` may know them, whether or not their `seen_by` calls `super()`."""
    redacted = terms.seen_by(seat)
    history = terms.seat_histories[seat] if terms.seat_histories else terms.event_history
    if redacted.event_history is history and redacted.bids is history.bids:
        return redacted
    if len(redacted.bids) != len(history.bids):
        name = type(terms).__name__
        raise TypeError(f"{name}.seen_by must keep an item for every bid, with None for a secret")
    return replace_history(redacted, _replace_bids(history, redacted.bids))


def _replace_bids(history: History, bids: Sequence[Move]) -> History:
    """Return `history`, had its bids been `bids`. Selected cards stay as `history` has them."""

    def append_with_bid(prefix: History, event: Event) -> History:
        if isinstance(event, BidMade):
            return append_event(prefix, BidMade(event.seat, bids[len(prefix.bids)]))
        return append_event(prefix, event)

    return reduce(append_with_bid, history.events, EMPTY_HISTORY)
