from xml.etree import ElementTree

import pytest

from trickfold import Hand, Seat, Suit, bridge, deal, expect, view_of
from trickfold.display import show

from helpers import parse_hands, play_cards

HANDS = parse_hands("AS 10C / 7C 2C / 9H 8H / KS 4D")
STATE = play_cards(expect(bridge.start(HANDS, Suit.HEARTS, Seat.NORTH, bridge.LAWS)), "10C")
EXPECTED_DIAGRAM = """\
Trick 1           North             Tricks won
Trump: Hearts     ♠ A               N:0 E:0 S:0 W:0
                  ♥ -
                  ♦ -
                  ♣ -
West              +-----------+     East to play
♠ K               |    10♣    |     ♠ -
♥ -               |           |     ♥ -
♦ 4               |           |     ♦ -
♣ -               +-----------+     ♣ 7 2
                  South
                  ♠ -
                  ♥ 9 8
                  ♦ -
                  ♣ -"""


def extract_svg_text(value):
    svg = ElementTree.fromstring(show(value)._repr_svg_())
    return [element.text for element in svg.findall("{*}text")]


def test_show_state_as_text():
    assert str(show(STATE)) == repr(show(STATE)) == EXPECTED_DIAGRAM


def test_show_state_as_svg():
    assert {"A", "K", "4", "9", "8", "7", "2", "10♣", "East to play"} <= set(
        extract_svg_text(STATE)
    )


def test_show_view_omits_hidden_cards():
    ranks = {"A", "K", "4", "9", "8", "7", "2"}
    assert ranks & set(extract_svg_text(view_of(STATE))) == {"7", "2"}
    assert ranks & set(extract_svg_text(bridge.view_of(STATE))) == {"7", "2", "K", "4"}


@pytest.mark.parametrize(
    ("value", "expected_text"),
    [
        (Hand(), "♠"),
        (deal(1), "West"),
        (STATE.trick, "North leads"),
        (play_cards(STATE, "2C 8H 4D 9H KS AS 7C"), "N:0 E:0 S:2 W:0"),
    ],
)
def test_show_hand_deal_trick_and_final_state(value, expected_text):
    assert expected_text in extract_svg_text(value) and expected_text in show(value).text


def test_show_rejects_unsupported_type():
    with pytest.raises(TypeError, match="show takes"):
        show("QS")
