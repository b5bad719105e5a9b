"""The state of a hand between two cards. It is a value: keep it, compare it, branch from it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import reduce

from toolz import accumulate, concat

from trickfold.core.bits import Bits, unpack_cards
from trickfold.core.card import Card, Suit
from trickfold.core.hand import ALL_CARDS, Hand, Hands, build_hand_from_bits
from trickfold.core.ranking import Ranking
from trickfold.core.rule import AnyRule, RuleSet
from trickfold.core.seat import NORTH_SOUTH, SEATS, Seat
from trickfold.core.trick import Trick, find_winning_index


@dataclass(frozen=True, slots=True)
class Table[R: RuleSet]:
    """What playing a card does not change. Most hands have one, which all their states share."""

    rules: R
    dealt: Hands
    trump: Suit | None
    sitting_out: tuple[Seat, ...]
    is_stopped: bool
    """Whether the hand has ended before the cards ran out."""
    # These follow from the fields above, and are computed once.
    deck: Bits = field(compare=False)
    first_rules: tuple[AnyRule, ...] = field(compare=False)
    later_rules: tuple[AnyRule, ...] = field(compare=False)
    ranking: Ranking = field(compare=False)
    winner: Callable[[Trick, Suit | None], Seat] = field(compare=False)
    clockwise_from: tuple[tuple[Seat, ...], ...] = field(compare=False)
    """From each seat, once round the table, past any that are sitting out."""


@dataclass(frozen=True, repr=False)
class TrickState[R: RuleSet]:
    """Everything about a hand so far. `start` makes the first, and `play_card` the next."""

    __slots__ = ("on_table", "table", "tricks", "turn", "unplayed_bits")
    __match_args__ = ("rules", "hands", "trump", "turn", "trick", "tricks")

    table: Table[R]
    unplayed_bits: Bits
    tricks: tuple[Trick, ...]
    on_table: tuple[Card, ...]
    turn: Seat

    @property
    def rules(self) -> R:
        """The rules that `start` was given."""
        return self.table.rules

    @property
    def trump(self) -> Suit | None:
        """`None` is No Trump."""
        return self.table.trump

    @property
    def leader(self) -> Seat:
        """Who leads to the trick in progress: one seat back for each card on the table."""
        seats = self.table.clockwise_from[self.turn]
        return seats[-len(self.on_table)] if self.on_table else self.turn

    @property
    def dealt(self) -> Hands:
        """The hands before the first card, with any cards that have been drawn since."""
        return self.table.dealt

    @property
    def hands(self) -> Hands:
        """The cards that each seat still holds."""
        return tuple(map(self.hand, SEATS))

    def hand(self, seat: Seat) -> Hand:
        """Return the cards that `seat` still holds."""
        return build_hand_from_bits(self.table.dealt[seat].bits & self.unplayed_bits)

    @property
    def trick(self) -> Trick:
        """The trick in progress."""
        return Trick(self.leader, self.on_table, self.table.sitting_out)

    @property
    def suit_led(self) -> Suit | None:
        """`None` when the seat whose turn it is must lead."""
        return self.on_table[0].suit if self.on_table else None

    @property
    def followers(self) -> Hand:
        """The cards that follow suit. Any card does for the leader."""
        return self.table.ranking.followers[self.on_table[0].index] if self.on_table else ALL_CARDS

    @property
    def trumps(self) -> Hand:
        """All the cards that are trumps."""
        return self.table.ranking.trumps

    @property
    def winner_so_far(self) -> Seat | None:
        """The seat that is winning the trick in progress, or `None` before the lead."""
        return self.table.winner(self.trick, self.trump) if self.on_table else None

    @property
    def winning_cards(self) -> Hand:
        """The cards that beat every card on the table."""
        if not self.on_table:
            return ALL_CARDS
        ranking = self.table.ranking
        return ranking.stronger_cards[
            self.on_table[find_winning_index(self.on_table, ranking)].index
        ]

    @property
    def played(self) -> tuple[Card, ...]:
        """Every card so far, in order of play."""
        return (*concat(trick.cards for trick in self.tricks), *self.on_table)

    @property
    def played_cards(self) -> Hand:
        """The same cards as a set."""
        return build_hand_from_bits(self.table.deck ^ self.unplayed_bits)

    @property
    def cards_played(self) -> int:
        """How many cards have been played."""
        return (self.table.deck ^ self.unplayed_bits).bit_count()

    def has_played(self, cards: Hand) -> bool:
        """Return whether any of `cards` has been played."""
        return cards.bits & self.table.deck & ~self.unplayed_bits != 0

    @property
    def opening_leader(self) -> Seat:
        """Who led to the first trick."""
        return self.tricks[0].leader if self.tricks else self.leader

    @property
    def winners(self) -> tuple[Seat, ...]:
        """Who took each finished trick, and so led the next."""
        return (*[trick.leader for trick in self.tricks], self.leader)[1:]

    @property
    def taken(self) -> tuple[tuple[Trick, ...], ...]:
        """The finished tricks that each seat has won."""
        return group_tricks_by_winner(self.tricks, self.winners)

    @property
    def piles(self) -> Hands:
        """The cards in those tricks."""
        return tuple([collect_cards(tricks) for tricks in self.taken])

    @property
    def is_over(self) -> bool:
        """Whether every card has been played, or the game has ended the hand early."""
        return not self.unplayed_bits or self.table.is_stopped

    @property
    def key(self) -> Hashable:
        """The position without its history, as a key for a transposition table.

        It says nothing of the tricks already won. Cache only what is still to come under it.
        """
        return self.table, self.unplayed_bits, self.on_table, self.turn

    @property
    def legal_plays(self) -> tuple[Card, ...]:
        """The cards that `play_card` accepts now, in deck order."""
        return unpack_cards(compute_legal_bits(self))

    @property
    def rules_in_force(self) -> tuple[AnyRule, ...]:
        """The rules that apply to this trick, in order."""
        return self.table.later_rules if self.tricks else self.table.first_rules

    @property
    def narrowings(self) -> tuple[tuple[AnyRule, Hand], ...]:
        """Each rule that removes cards now, with the cards that it leaves."""
        rules, hand = self.rules_in_force, self.hand(self.turn)
        left = tuple(accumulate(lambda cards, rule: rule.given(self)(cards), rules, hand))
        steps = zip(rules, left, left[1:], strict=False)
        return tuple((rule, after) for rule, before, after in steps if after != before)

    def __str__(self) -> str:
        won = ", ".join(f"{seat} {len(self.taken[seat])}" for seat in SEATS)
        hands = (f"{seat}: {self.hand(seat) or '-'}" for seat in SEATS)
        now = f"Trick {len(self.tricks) + 1}: {self.trick}".rstrip(": ")
        lines = ("The hand is over",) if self.is_over else (*hands, now, f"{self.turn} to play")
        return "\n".join((f"Trump: {self.trump or 'No Trump'}", *lines, f"Tricks won: {won}"))

    def __repr__(self) -> str:
        now = "over" if self.is_over else f"{self.turn} to play"
        return f"<TrickState after {len(self.played)} cards, {now}>"

    def __reduce__(self) -> tuple[object, ...]:
        return TrickState, (self.table, self.unplayed_bits, self.tricks, self.on_table, self.turn)


def count_north_south_tricks[R: RuleSet](state: TrickState[R]) -> int:
    """Return how many tricks North and South have taken in `state`."""
    return sum(map(state.winners.count, NORTH_SOUTH))


def group_tricks_by_winner(
    tricks: tuple[Trick, ...], winners: tuple[Seat, ...]
) -> tuple[tuple[Trick, ...], ...]:
    """Return the `tricks` that each seat won, from North."""
    pairs = tuple(zip(winners, tricks, strict=True))
    return tuple([tuple([trick for winner, trick in pairs if winner is seat]) for seat in SEATS])


def collect_cards(tricks: tuple[Trick, ...]) -> Hand:
    """Return all the cards of `tricks`."""
    return build_hand_from_bits(sum([card.bit for trick in tricks for card in trick.cards]))


def compute_legal_bits[R: RuleSet](state: TrickState[R]) -> Bits:
    """Return the cards of the seat on turn, narrowed by each rule. It is `Rule.given`, on bits."""
    table = state.table
    hand = table.dealt[state.turn].bits & state.unplayed_bits
    if not hand or table.is_stopped:
        return 0
    rules = table.later_rules if state.tricks else table.first_rules
    try:
        return reduce(_narrow, [rule.allows(state).bits for rule in rules], hand)
    except AttributeError:
        if names := [rule.name for rule in rules if type(rule.allows(state)) is not Hand]:
            raise TypeError(f"the rule {names[0]!r} must give a Hand") from None
        raise


def _narrow(cards: Bits, allowed: Bits) -> Bits:
    return (cards & allowed) or cards
