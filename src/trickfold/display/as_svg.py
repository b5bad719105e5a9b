"""SVG rendering of a compass diagram, with a background that suits light and dark pages."""

from collections.abc import Iterable, Iterator
from html import escape
from textwrap import wrap

from trickfold.core.card import Card, Suit
from trickfold.core.hand import Hand
from trickfold.core.seat import Seat
from trickfold.display import as_text
from trickfold.display.compass import (
    Compass,
    SortingKey,
    SuitRow,
    format_card_label,
    get_default_sorting_key,
    get_row_symbol,
    group_by_suit,
)

BACKGROUND_COLOUR, PANEL_COLOUR, HIGHLIGHT_COLOUR = "#1d5c3f", "#fffdf7", "#ffd666"
BLACK, RED = "#1a1a1a", "#b3141c"
GAP, LINE_HEIGHT, CARD_WIDTH, WIDE_CARD_WIDTH, PANEL_PADDING = 12, 22, 24, 30, 36
GRID_POSITIONS = {Seat.NORTH: (1, 0), Seat.EAST: (2, 1), Seat.SOUTH: (1, 2), Seat.WEST: (0, 1)}


def render_diagram(diagram: Compass | Hand) -> str:
    """Return `diagram` as an SVG document."""
    hands = [diagram] if isinstance(diagram, Hand) else diagram.hands.values()
    key = get_default_sorting_key if isinstance(diagram, Hand) else diagram.sorting_key
    holdings = [group_by_suit(hand, key) for hand in hands]
    panel_width = 38 + max(
        [5 * CARD_WIDTH, *(sum(_compute_card_widths(row)) for rows in holdings for row in rows)]
    )
    panel_height = PANEL_PADDING + LINE_HEIGHT * max([4, *map(len, holdings)])
    if isinstance(diagram, Hand):
        width, height = panel_width + 2 * GAP, panel_height - LINE_HEIGHT + 2 * GAP
        elements = [
            _render_rectangle(GAP, GAP, panel_width, panel_height - LINE_HEIGHT, PANEL_COLOUR),
            *_render_hand(GAP, GAP, diagram, ()),
        ]
    else:
        width, height = 3 * (panel_width + GAP) + GAP, 3 * (panel_height + GAP) + GAP
        lines = [line for note in diagram.footer for line in wrap(note, width // 9)]
        footer_elements = [
            _render_note(GAP, height + LINE_HEIGHT * row + 6, line)
            for row, line in enumerate(lines)
        ]
        elements, height = (
            [*_render_compass(diagram, panel_width, panel_height), *footer_elements],
            height + LINE_HEIGHT * len(lines),
        )
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" role="img" font-size="15" '
            'font-family="DejaVu Sans, Verdana, sans-serif">',
            f"<desc>{escape(as_text.render_diagram(diagram))}</desc>",
            _render_rectangle(0, 0, width, height, BACKGROUND_COLOUR),
            *elements,
            "</svg>",
        ]
    )


def _render_compass(compass: Compass, panel_width: int, panel_height: int) -> Iterator[str]:
    """Yield the SVG elements for the notes, score, hands and trick of `compass`."""

    def compute_cell_origin(column: int, row: int) -> tuple[int, int]:
        return GAP + column * (panel_width + GAP), GAP + row * (panel_height + GAP)

    for column, lines in ((0, compass.notes), (2, compass.score)):
        x, y = compute_cell_origin(column, 0)
        yield from (
            _render_note(x, y + LINE_HEIGHT * line_number, line)
            for line_number, line in enumerate(lines, 1)
        )
    for seat, grid_position in GRID_POSITIONS.items():
        x, y = compute_cell_origin(*grid_position)
        if seat in compass.hands:
            yield _render_rectangle(x, y, panel_width, panel_height, PANEL_COLOUR)
            yield _render_text(
                x + 10, y + LINE_HEIGHT, compass.format_title(seat), BLACK, 'font-weight="bold"'
            )
            yield from _render_hand(
                x, y + LINE_HEIGHT, compass.hands[seat], compass.legal, compass.sorting_key
            )
        else:
            yield _render_centred_text(
                x + panel_width // 2,
                y + panel_height // 2 + 5,
                compass.format_title(seat),
                PANEL_COLOUR,
            )
    left, top = compute_cell_origin(1, 1)
    for seat, card in compass.trick.plays if compass.trick else ():
        column, row = GRID_POSITIONS[seat]
        x, y = left + panel_width // 2 + 50 * (column - 1), top + panel_height // 2 + 38 * (row - 1)
        yield _render_rectangle(x - 22, y - 20, 44, 40, PANEL_COLOUR)
        yield _render_centred_text(x, y + 5, card.short, _get_suit_colour(card.suit))


def _render_hand(
    x: int,
    y: int,
    hand: Hand,
    legal_cards: Iterable[Card],
    key: SortingKey = get_default_sorting_key,
) -> Iterator[str]:
    """Yield the SVG elements for `hand`, one line per suit, with `legal_cards` highlighted."""
    for line_number, (suit, cards) in enumerate(group_by_suit(hand, key), 1):
        baseline = y + LINE_HEIGHT * line_number + 2
        card_widths = _compute_card_widths((suit, cards))
        yield _render_centred_text(x + 17, baseline, get_row_symbol(suit), _get_suit_colour(suit))
        for index, (card, card_width) in enumerate(zip(cards, card_widths, strict=True)):
            left = x + 29 + sum(card_widths[:index])
            if card in legal_cards:
                yield _render_rectangle(
                    left + 2, baseline - 15, card_width - 4, 20, HIGHLIGHT_COLOUR
                )
            yield _render_centred_text(
                left + card_width // 2,
                baseline,
                format_card_label(card, suit),
                _get_suit_colour(card.suit),
            )


def _compute_card_widths(row: SuitRow) -> list[int]:
    """Return the width of each card in `row`. A card whose label includes its suit is wider."""
    suit, cards = row
    return [CARD_WIDTH if card.suit is suit else WIDE_CARD_WIDTH for card in cards]


def _get_suit_colour(suit: Suit | None) -> str:
    return RED if suit in (Suit.HEARTS, Suit.DIAMONDS) else BLACK


def _render_rectangle(x: int, y: int, width: int, height: int, fill: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="5" fill="{fill}"/>'


def _render_text(x: int, y: int, text: str, fill: str, style: str) -> str:
    return f'<text x="{x}" y="{y}" fill="{fill}" {style}>{escape(text)}</text>'


def _render_note(x: int, y: int, text: str) -> str:
    return _render_text(x + 4, y, text, PANEL_COLOUR, 'font-size="14"')


def _render_centred_text(x: int, y: int, text: str, fill: str) -> str:
    return _render_text(x, y, text, fill, 'text-anchor="middle"')
