"""What the play so far proves about the hands. It knows no game, and calls only the rules.

If a seat played a card that a rule did not allow, then that rule was skipped. So the seat held none
of the cards that the rule, and those before it, allowed.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import chain, islice
from typing import Any, NamedTuple

from trickfold.advice.partial_states import HiddenDataError, assume_deal, list_partial_states
from trickfold.core.card import Card
from trickfold.core.hand import ALL_CARDS, EMPTY_HAND, Hand, get_deck_hand, merge_hands
from trickfold.core.randomness import shuffled
from trickfold.core.rule import AnyRule
from trickfold.core.seat import SEATS, Seat, list_seats_from
from trickfold.core.state import TrickState
from trickfold.engine.events import CardPlayed, CardsTransferred
from trickfold.engine.views import AnyView, list_play_events

type Plays = Sequence[tuple[Seat, Card]]

TRIAL_DEAL_COUNT = 40


class Exclusion(NamedTuple):
    """`seat` held none of `cards` at `time`, an index into the events of the play."""

    seat: Seat
    time: int
    cards: Hand


def infer_exclusions(view: AnyView, hand_size: int) -> list[Exclusion]:
    """Return what each card played in `view` proves. `hand_size` cards were dealt to each seat."""
    events, states = list_play_events(view), list_partial_states(view)
    unplayed = get_deck_hand(view.terms.deck) - Hand(card for _seat, card in view.plays)
    have_hands_changed = any(isinstance(event, CardsTransferred) for event in events)

    def add_exclusion(known: list[Exclusion], time: int) -> list[Exclusion]:
        event, state = events[time], states[time]
        if not isinstance(event, CardPlayed):
            return known
        try:
            cards = _find_required_cards(state, event.card)
        except HiddenDataError:
            excluded = merge_hands(other.cards for other in known if other.seat is event.seat)
            candidates = EMPTY_HAND if have_hands_changed else unplayed - excluded
            cards = _exclude_by_trial(state, event.card, view.plays, candidates, hand_size)
        return [*known, Exclusion(event.seat, time, cards)] if cards else known

    return reduce(add_exclusion, range(len(events)), [])


def _find_required_cards(state: TrickState[Any], card: Card) -> Hand:
    """Return the cards of which any one, if held, would have made `card` illegal in `state`."""

    def apply_rule(accumulator: tuple[Hand, Hand], rule: AnyRule) -> tuple[Hand, Hand]:
        (legal, required), allowed = accumulator, rule.allows(state)
        narrowed = legal & allowed
        return (narrowed, required) if card in allowed else (legal, required | narrowed)

    return reduce(apply_rule, state.rules_in_force, (ALL_CARDS, EMPTY_HAND))[1]


def _exclude_by_trial(
    state: TrickState[Any], card: Card, plays: Plays, candidates: Hand, hand_size: int
) -> Hand:
    """Return the `candidates` that made `card` illegal, under a rule that reads the hand itself.

    A candidate is excluded if no hand with it is found to allow the play: not it alone, nor with
    any one other, nor in some random deals. To exclude too few only makes more samples fail.
    """
    mover = state.turn
    played = [Hand(card for player, card in plays if player is seat) for seat in SEATS]

    def generate_deals(candidate: Card) -> Iterator[Sequence[Hand]]:
        for extra in chain([candidate], candidates):
            yield [played[s].add(candidate).add(extra) if s is mover else played[s] for s in SEATS]
        for seed in range(TRIAL_DEAL_COUNT):
            cards = iter((candidate, *shuffled(tuple(candidates.remove(candidate)), seed)))
            seats = list_seats_from(mover)
            unplayed = {s: Hand(islice(cards, hand_size - len(played[s]))) for s in seats}
            yield [played[seat] | unplayed[seat] for seat in SEATS]

    def is_possible(candidate: Card) -> bool:
        deals = generate_deals(candidate)
        return any(card in assume_deal(state, tuple(hands)).legal_plays for hands in deals)

    return Hand(candidate for candidate in candidates if not is_possible(candidate))
