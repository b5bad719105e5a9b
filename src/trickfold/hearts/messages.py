"""The messages shown to players of Hearts."""

from collections.abc import Callable, Iterator

from trickfold.core.card import format_cards
from trickfold.core.seat import SEATS, Seat
from trickfold.engine.protocol import Scores
from trickfold.hearts.passing import Pass
from trickfold.hearts.rules import HEARTS, SPADE_QUEEN, Moon, Rules, State, get_heart_breaking_cards
from trickfold.hearts.scoring import DIAMOND_JACK, count_points, hand_scores, moon_shooter
from trickfold.hearts.view import Cards, View, get_passed_cards


def describe_passes(passing: Pass, bids: Cards, viewer: Seat | None) -> Iterator[str]:
    """Yield a line for each pass that `viewer` gives or receives, or for all if it is `None`."""
    for seat in (viewer, passing.get_giver(viewer)) if viewer else SEATS:
        cards = get_passed_cards(seat, bids)
        yield f"{seat} passes {format_cards(cards)} to {passing.get_receiver(seat)}"


def describe_status(view: View, format_by_seat: Callable[[Scores], str]) -> Iterator[str]:
    """Yield the cards chosen to pass, or the points taken and whether hearts are broken."""
    if view.passed and not view.play:
        yield f"Chosen to pass: {format_cards(view.passed)}"
    if view.plays:
        points_taken = tuple(count_points(pile, view.rules) for pile in view.piles)
        yield f"Points taken: {format_by_seat(points_taken)}"
        is_broken = any(card in get_heart_breaking_cards(view.rules) for _, card in view.plays)
        yield "Hearts are broken" if is_broken else "Hearts are not broken"


def describe_moon(final_state: State) -> Iterator[str]:
    """Yield a line that names the moon shooter, if there is one and the rules reward it."""
    if final_state.rules.moon is not Moon.IGNORED and (seat := moon_shooter(final_state)):
        yield f"{seat} shot the moon."


def describe_rules(rules: Rules) -> Iterator[str]:
    """Yield a line for each rule in `rules` that players are told before the game."""
    yield "Each heart you take costs 1 point, and Q♠ costs 13. The lowest score wins."
    if rules.jack_of_diamonds:
        yield "J♦ is a bonus: it takes 10 off your score."
    if rules.no_trick_bonus:
        yield "Taking no trick takes 5 off your score."
    if rules.moon is Moon.IGNORED:
        yield "There is no reward for shooting the moon."
    else:
        yield f"For taking Q♠ and every heart, {rules.moon.value}."
    if rules.must_break_hearts:
        yield "No heart may be led until hearts are broken."


def describe_scores(final_state: State) -> Iterator[str]:
    """Yield a line for each seat that itemizes its score in `final_state`."""
    for seat, pile, score in zip(SEATS, final_state.piles, hand_scores(final_state), strict=True):
        heart_count = len(pile & HEARTS)
        parts = [f"{heart_count} heart" if heart_count == 1 else f"{heart_count} hearts"]
        if SPADE_QUEEN in pile:
            parts = [*parts, "Q♠ (13)"]
        if DIAMOND_JACK in pile and final_state.rules.jack_of_diamonds:
            parts = [*parts, "J♦ (-10)"]
        line = f"{seat} took {', '.join(parts)}"
        if score == count_points(pile, final_state.rules):
            yield f"{line}: {score}"
        else:
            reason = "the moon" if moon_shooter(final_state) else "no trick"
            yield f"{line}, and with {reason}: {score}"
