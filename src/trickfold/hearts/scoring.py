"""Scoring a hand of Hearts: the assignment's card scores, adjusted by the house rules."""

from trickfold.core.card import Card, Face, Suit
from trickfold.core.hand import Hand, Hands
from trickfold.core.seat import SEATS, Seat
from trickfold.engine.protocol import Scores
from trickfold.hearts.assignment import total_score_of_card_list
from trickfold.hearts.rules import PENALTY_CARDS, Moon, Rules, State

DIAMOND_JACK = Card(Suit.DIAMONDS, Face.JACK)
SCORING_CARDS = PENALTY_CARDS.add(DIAMOND_JACK)
TOTAL_PENALTY_POINTS, NO_TRICK_BONUS = 26, -5


def piles(state: State) -> Hands:
    """Return the cards that each seat has taken in `state`."""
    return state.piles


def moon_shooter(state: State) -> Seat | None:
    """Return the seat that took every penalty card, or `None`, whatever the `Moon` option."""
    taken_piles = state.piles
    return next((seat for seat in SEATS if taken_piles[seat] >= PENALTY_CARDS), None)


def count_points(pile: Hand, rules: Rules) -> int:
    """Return the assignment's score for `pile`, including J♦ only if `rules` count it."""
    return total_score_of_card_list(
        pile & (SCORING_CARDS if rules.jack_of_diamonds else PENALTY_CARDS)
    )


def hand_scores(state: State) -> Scores:
    """Return each seat's points so far. The no-trick bonus applies only once the hand is over."""
    rules, taken_piles = state.rules, state.piles
    is_moon = rules.moon is not Moon.IGNORED and any(pile >= PENALTY_CARDS for pile in taken_piles)

    def compute_adjustment(pile: Hand) -> int:
        if is_moon:
            return _compute_moon_adjustment(rules.moon, is_shooter=pile >= PENALTY_CARDS)
        return NO_TRICK_BONUS if rules.no_trick_bonus and state.is_over and not pile else 0

    return tuple([count_points(pile, rules) + compute_adjustment(pile) for pile in taken_piles])


def _compute_moon_adjustment(moon: Moon, is_shooter: bool) -> int:
    """Return one seat's adjustment for a moon. The shooter's cards have already scored 26."""
    if moon is Moon.OTHERS_GAIN:
        return -TOTAL_PENALTY_POINTS if is_shooter else TOTAL_PENALTY_POINTS
    return -2 * TOTAL_PENALTY_POINTS if is_shooter else 0
