import pytest
from returns.maybe import Nothing

from trickfold import DECK, Hand, Suit, bridge, cards_of, deal

from helpers import parse_single_card

NAMES = ("North", "East", "South", "West")


def test_player_deal_gives_thirteen_cards_per_player():
    players = [bridge.Player(name, Hand(DECK[:2])) for name in NAMES]
    assert players[2].deal(players, 5) == tuple(map(bridge.Player, NAMES, deal(5)))
    with pytest.raises(ValueError, match="`players` must have 4 items, one per seat; got 3"):
        players[0].deal(players[:3], 5)


def test_player_take_returns_new_player():
    player = bridge.Player("East")
    assert player.take(parse_single_card("QS")) == bridge.Player("East", Hand(cards_of("QS")))
    assert player.hand == Hand()


@pytest.mark.parametrize(
    ("suit_led", "trump", "cards"),
    [
        (None, Suit.HEARTS, "2C 7C 9H QS"),
        (Suit.CLUBS, Suit.HEARTS, "2C 7C"),
        (Suit.DIAMONDS, Suit.HEARTS, "9H"),
        (Suit.DIAMONDS, None, "2C 7C 9H QS"),
    ],
)
def test_player_play_removes_random_legal_card(suit_led, trump, cards):
    player = bridge.Player("West", Hand(cards_of("2C 7C 9H QS")))
    plays = {player.play(suit_led, trump, seed).unwrap() for seed in range(40)}
    assert plays == {
        (played_card, bridge.Player("West", player.hand.remove(played_card)))
        for played_card in cards_of(cards)
    }


def test_player_play_returns_nothing_for_empty_hand():
    assert bridge.Player("West").play(None, None, 1) == Nothing


def test_play_setup_accepts_laws():
    assert bridge.play_setup(bridge.draw_setup(1), 1, bridge.LAWS).rules == bridge.LAWS
