"""Plain-text rendering of a compass diagram."""

from collections.abc import Sequence
from itertools import zip_longest

from trickfold.core.hand import Hand
from trickfold.core.seat import Seat
from trickfold.display.compass import (
    Compass,
    SortingKey,
    format_card_label,
    get_default_sorting_key,
    get_row_symbol,
    group_by_suit,
)

NORTH, EAST, SOUTH, WEST = Seat


def render_diagram(diagram: Compass | Hand) -> str:
    """Return `diagram` as lines of text."""
    if isinstance(diagram, Hand):
        return "\n".join(_render_hand(diagram))
    north, east, south, west = (_render_seat(diagram, seat) for seat in Seat)
    rows = [
        (diagram.notes, north, diagram.score),
        (west, _render_trick(diagram), east),
        ((), south, ()),
    ]
    column_width = max(18, *(len(line) + 2 for row in rows for cell in row[:2] for line in cell))
    grid_lines = (
        "".join(line.ljust(column_width) for line in lines).rstrip()
        for row in rows
        for lines in zip_longest(*row, fillvalue="")
    )
    return "\n".join([*grid_lines, *diagram.footer])


def _render_hand(hand: Hand, key: SortingKey = get_default_sorting_key) -> list[str]:
    return [
        f"{get_row_symbol(suit)} {' '.join(format_card_label(card, suit) for card in cards) or '-'}"
        for suit, cards in group_by_suit(hand, key)
    ]


def _render_seat(compass: Compass, seat: Seat) -> Sequence[str]:
    if seat in compass.hands:
        return [compass.format_title(seat), *_render_hand(compass.hands[seat], compass.sorting_key)]
    return (
        [compass.format_title(seat)]
        if seat in (NORTH, SOUTH)
        else ["", "", compass.format_title(seat)]
    )


def _render_trick(compass: Compass) -> list[str]:
    cards = {seat: card.short for seat, card in compass.trick.plays} if compass.trick else {}
    north, east, south, west = (cards.get(seat, "") for seat in Seat)
    border = f"+{'-' * 11}+"
    return [border, f"|{north:^11}|", f"| {west:<4} {east:>4} |", f"|{south:^11}|", border]
