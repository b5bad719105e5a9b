"""Chapter 11's picture of the fold: a short hand, with a frame for each state."""

from base64 import b64encode
from dataclasses import replace
from html import escape
from typing import cast

from trickfold import Seat, bridge, cards_of, expect, trace
from trickfold.bridge.rules import State
from trickfold.display import as_svg, as_text
from trickfold.display.compass import Compass, build_layout

HANDS = "AC 3S 4H", "7C 5S QH", "2C 2S KH", "KS 4S 9H"
PLAYED = "AC 7C 2C 4S 3S 5S 2S KS 9H 4H QH KH"


def stepper() -> str:
    first = expect(bridge.start(map(cards_of, HANDS), None, Seat.NORTH))
    states = list(map(expect, trace(first, cards_of(PLAYED))))
    frames = "".join(map(_frame, states))
    return (
        f'<div class="stepper" role="group" aria-label="The fold, a card at a time">{frames}'
        '<p class="buttons"><button class="back">Back</button>'
        '<button class="forward primary">Play a card</button></p></div>'
    )


def _frame(state: State) -> str:
    count, diagram = len(state.played), _picture(state)
    step = f"play_card(state{count - 1}, {state.played[-1].short})" if count else "the deal"
    to_come = " ".join(card.short for card in cards_of(PLAYED)[count:]) or "none"
    picture = (
        f"data:image/svg+xml;base64,{b64encode(as_svg.render_diagram(diagram).encode()).decode()}"
    )
    return (
        f"<figure hidden><figcaption><code>state{count} = {step}</code><br>"
        f"Cards still to fold: {to_come}</figcaption>"
        f'<img src="{picture}" alt="{escape(as_text.render_diagram(diagram))}"></figure>'
    )


def _picture(state: State) -> Compass:
    """A trick stays on the table until the next is led."""
    table = cast(Compass, build_layout(state))
    if state.trick.cards or not state.tricks:
        return table
    return replace(
        table, trick=state.tricks[-1], notes=(f"{state.winners[-1]} wins", *table.notes[1:])
    )
