"""The bridge assignment: deal, choose a trump and a leader, and play thirteen tricks at random.

A hand of bridge is a fold. A *state* is everything about the hand between two cards. The *step*
takes a state, plays one card, and returns a new state; the old one is never changed. `reduce` runs
the step 52 times, and the last state is the answer.

Randomness is an argument: a seed is any integer, and equal seeds always give equal choices.
`sml_parity/bridge.sml` has the same rules and the same fold in Standard ML.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import reduce

from returns.maybe import Maybe, Nothing, Some
from toolz import pipe

from trickfold.bridge.calls import STRAINS
from trickfold.bridge.rules import ASSIGNMENT, TRUMP_IF_VOID, Rules, State, TrickLead, start
from trickfold.core.card import Card, Suit, parse_optional_suit
from trickfold.core.hand import Hand, Hands
from trickfold.core.play import play_card
from trickfold.core.randomness import choose, deal, split
from trickfold.core.results import expect
from trickfold.core.rule import FOLLOW_SUIT
from trickfold.core.seat import SEATS, Seat

# 1. Deal, and choose the trump and the leader.


@dataclass(frozen=True)
class Setup:
    """Everything that is fixed before the first card. A trump of `None` is No Trump."""

    dealer: Seat
    hands: Hands
    trump: Suit | None
    leader: Seat


def draw_setup(seed: int) -> Setup:
    """Return a random dealer, four hands of thirteen, trump and leader, determined by `seed`.

    `split` makes several seeds out of one. The label "setup" keeps them apart from those that it
    makes for the play. `deal` does its own splitting. The dealer is only for the record.
    """
    dealer_seed, trump_seed, leader_seed = split(seed, "setup", 3)
    return Setup(
        dealer=choose(SEATS, dealer_seed),
        hands=deal(seed),
        trump=choose(STRAINS, trump_seed),  # one of the four suits, or No Trump
        leader=choose(SEATS, leader_seed),
    )


# 2. The rule: which cards may be played.


def legal_plays(
    hand: Iterable[Card], suit_led: Suit | str | None, trump: Suit | str | None
) -> tuple[Card, ...]:
    """Return the cards of `hand` that may be played. `suit_led` is `None` for the leader.

    `pipe` passes the hand through each function in turn. A rule's `given` makes such a function,
    which narrows the hand unless that would leave no card.

    The assignment's words "lead" and "No Trump" may be written for `None`.

    >>> from trickfold import cards_of
    >>> legal_plays(cards_of("QS 7C 2H"), Suit.DIAMONDS, Suit.HEARTS)
    (Card(Suit.HEARTS, Num(2)),)
    """
    led = TrickLead(parse_optional_suit(suit_led, "lead"), parse_optional_suit(trump))
    return pipe(
        Hand(hand),
        FOLLOW_SUIT.given(led),  # follow suit if you can;
        TRUMP_IF_VOID.given(led),  # if not, trump if you can;
        tuple,  # if not, play anything.
    )


# 3. The step: from one state to the next.


def play_at_random(state: State, seed: int) -> State:
    """Return the state after the seat on turn plays a legal card, chosen by `seed`.

    Under the `LAWS` of the real game nobody has to trump, so `legal_plays` is passed no trump.

    `play_card` takes the card out of the hand, adds it to the trick, and passes the turn clockwise.
    After a fourth card, `trick_winner` says who takes the trick, and that seat leads the next.
    It returns a `Result`, as a card can be illegal. This one is legal, so `expect` unwraps it.
    """
    trump = state.trump if state.rules.must_trump else None
    card = choose(legal_plays(state.hand(state.turn), state.suit_led, trump), seed)
    return expect(play_card(state, card))


# 4. The fold: the step, once for every card.


def play_setup(setup: Setup, seed: int, rules: Rules = ASSIGNMENT) -> State:
    """Return the final state of the hand. Its `tricks` and `winners` record the whole play.

    >>> from dataclasses import replace
    >>> play_setup(replace(draw_setup(1), trump=Suit.SPADES), 1).trump
    Suit.SPADES
    """
    initial_state = expect(start(setup.hands, setup.trump, setup.leader, rules))
    card_seeds = split(seed, "play", sum(map(len, initial_state.hands)))  # 52 in all
    return reduce(play_at_random, card_seeds, initial_state)


def play_hand(seed: int) -> State:
    """Run the whole assignment. `trickfold bridge --seed 2026` prints this same hand.

    >>> end = play_hand(2026)
    >>> len(end.tricks), end.is_over
    (13, True)
    """
    return play_setup(draw_setup(seed), seed)


# The assignment also asks for a class of players. The fold needs none: the state holds the hands.


@dataclass(frozen=True)
class Player:
    """The assignment's player. Where that one changes, this one returns a new player."""

    name: str
    hand: Hand = field(default_factory=Hand)

    @staticmethod
    def deal(players: Iterable[Player], seed: int) -> tuple[Player, ...]:
        """Return the four `players`, each with a new hand of 13. Every player can deal."""
        names = tuple(player.name for player in players)
        if len(names) != 4:
            raise ValueError(f"`players` must have 4 items, one per seat; got {len(names)}")
        return tuple(map(Player, names, deal(seed)))

    def take(self, card: Card) -> Player:
        """Return this player with `card` added to the hand."""
        return Player(self.name, Hand(self.hand).add(card))

    def play(
        self, suit_led: Suit | str | None, trump: Suit | str | None, seed: int
    ) -> Maybe[tuple[Card, Player]]:
        """Return `Some` legal card and the player without it, or `Nothing` for an empty hand."""
        if not self.hand:
            return Nothing
        card = choose(legal_plays(self.hand, suit_led, trump), seed)
        return Some((card, Player(self.name, Hand(self.hand).remove(card))))
