"""Move-by-move narration of a game. Card plays use the bridge assignment's wording."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from toolz import count

from trickfold.catalog import AnyGame
from trickfold.core.card import Card, format_cards
from trickfold.core.seat import Seat
from trickfold.core.state import TrickState
from trickfold.engine import messages
from trickfold.engine.match import MatchOf
from trickfold.engine.rule_hooks import redact_terms


class ExplanatoryLine(str):
    """A line of explanation for the human player, which is not part of the game record."""


def narrate_deal(game: AnyGame, viewer: Seat | None) -> Iterator[str]:
    """Yield the opening lines of the current hand. If `viewer` is `None`, show all the hands."""
    hand = game.current.first
    if isinstance(game, MatchOf):
        yield from ("", f"Hand # {len(game.earlier) + 1}")
    yield from (redact_terms(hand.terms, viewer) if viewer else hand.terms).heading()
    yield from (f"{seat}: {hand.dealt[seat]}" for seat in Seat if hand.dealt[seat] and not viewer)
    yield from hand.terms.story(viewer)


def narrate_move(
    before: AnyGame, after: AnyGame, viewer: Seat | None, show_trace: bool = False
) -> Iterator[str]:
    """Yield the lines for the move from `before` to `after` and its effects, as `viewer` sees them.

    If `show_trace` is true, a card is followed by the states and the rules that applied.
    """
    is_new_deal = isinstance(after, MatchOf) and not after.current.moves
    hand = after.earlier[-1] if isinstance(after, MatchOf) and is_new_deal else after.current
    if before.state and hand.state:
        if hand.state.cards_played > before.state.cards_played:
            step = before.state, hand.state.played[-1], hand.state
            yield from _narrate_card(*step, _format_trace(*step) if show_trace else ())
        visible_terms = redact_terms(hand.terms, viewer) if viewer else hand.terms
        yield from messages.describe_events(
            visible_terms.event_history.events[len(before.current.terms.event_history.events) :]
        )
    else:
        yield from islice(hand.terms.story(viewer), count(before.current.terms.story(viewer)), None)
    if hand.is_over and (verdict := list(hand.terms.verdict(hand, viewer))):
        yield from ("", *verdict)
    if hand.is_over and viewer:
        yield from (ExplanatoryLine(f"  {line}") for line in hand.terms.scores_explained(hand))
    if hand.is_over and isinstance(after, MatchOf):
        yield f"Totals: {hand.terms.by_seat(after.scores)}"
        yield from narrate_deal(after, viewer) if is_new_deal else ("", _describe_winners(after))


def _describe_winners(match: MatchOf[Any, Any]) -> str:
    first, *others = match.winners
    are_partners = match.current.terms.partners and others == [first.partner]
    verb = "win" if are_partners else "tie for" if others else "wins"
    return f"{' and '.join(map(str, match.winners))} {verb} the match."


def _narrate_card(
    before: TrickState[Any], card: Card, after: TrickState[Any], trace_lines: Iterable[str]
) -> Iterator[str]:
    """Yield the lines for `card`, with the heading or winner if it starts or ends a trick."""
    if before.suit_led is None:
        yield ""
        yield f"Trick # {len(before.tricks) + 1}"
        yield f"{before.turn} leads with the {card}"
    else:
        yield f"{before.turn} plays the {card}"
    yield from trace_lines
    if after.suit_led is None:
        yield f"{after.turn} takes the trick."


def _format_trace(before: TrickState[Any], card: Card, after: TrickState[Any]) -> Iterator[str]:
    """Yield the trace of playing `card`: both states, the hand, and the legal cards."""
    rule_names = ", then ".join(rule.name for rule, _ in before.narrowings)
    reason = f"narrowed by: {rule_names}" if rule_names else "no rule narrows it"
    yield f"    state  {_summarize_state(before)}"
    yield f"    hand   {before.hand(before.turn)}"
    yield f"    legal  {format_cards(before.legal_plays)}  ({reason})"
    yield f"    card   {card.short}"
    yield f"    next   {_summarize_state(after)}"


def _summarize_state(state: TrickState[Any]) -> str:
    trick_counts = " ".join(f"{seat.letter}:{len(state.taken[seat])}" for seat in Seat)
    trick_cards = " ".join(card.short for card in state.trick.cards)
    status = "over" if state.is_over else f"{state.turn} to play"
    return f"{status} | table [{trick_cards}] | tricks {trick_counts}"
