"""Compass diagrams of hands, tricks and states."""

from dataclasses import dataclass

from trickfold.display import as_svg, as_text
from trickfold.display.compass import Showable, build_layout

__all__ = ["Diagram", "show"]


@dataclass(frozen=True)
class Diagram:
    """A diagram that displays as text in a terminal and as SVG in Jupyter."""

    text: str
    svg: str

    def __repr__(self) -> str:
        return self.text

    def _repr_svg_(self) -> str:
        return self.svg


def show(value: Showable) -> Diagram:
    """Return a diagram of `value`, without printing it.

    `value` is cards, a deal, a trick, a state, a view or a game. Raise `TypeError` otherwise.

    >>> from trickfold import Hand, cards_of
    >>> show(Hand(cards_of("AS 10S 4H QC")))
    ♠ A 10
    ♥ 4
    ♦ -
    ♣ Q
    """
    diagram_layout = build_layout(value)
    return Diagram(as_text.render_diagram(diagram_layout), as_svg.render_diagram(diagram_layout))
