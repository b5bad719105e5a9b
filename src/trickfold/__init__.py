"""A purely functional rules engine for trick-taking card games.

Every state is an immutable value, and every illegal move has a reason.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from trickfold.core.card import DECK, Card, Face, Num, Rank, Suit
from trickfold.core.dealing import start, swap_hands
from trickfold.core.hand import Hand
from trickfold.core.notation import ImpossibleCard, UnreadableCard, cards_of, parse_card
from trickfold.core.play import play_card, replay, trace
from trickfold.core.randomness import choose, deal, shuffled, split
from trickfold.core.reasons import (
    BadDeal,
    DealtTwice,
    HandIsOver,
    IllegalMove,
    IllegalPlay,
    ImpossibleSwap,
    MustFollowSuit,
    NotInDeck,
    NotInHand,
    UnfitDeal,
    WrongHandSizes,
)
from trickfold.core.results import Refused, Stopped, and_then, expect
from trickfold.core.rule import FOLLOW_SUIT, Rule
from trickfold.core.seat import Seat
from trickfold.core.state import TrickState
from trickfold.core.trick import Trick, trick_winner
from trickfold.engine.card_play import play_out, random_card, rule_of_thumb, view_of
from trickfold.engine.driver import Strategy, play_game, random_move
from trickfold.engine.match import MatchOf
from trickfold.engine.protocol import Game, make_move, parse_move, replay_moves
from trickfold.engine.reasons import (
    GameIsOver,
    IllegalBid,
    NotYourTurn,
    UnreadableMove,
    WrongKindOfMove,
)
from trickfold.engine.terms import Terms
from trickfold.engine.transfers import DISCARD, STOCK, Transfer
from trickfold.engine.trick_game import TrickGame
from trickfold.engine.upcard import UpcardTerms
from trickfold.engine.views import View

if TYPE_CHECKING:
    from trickfold import bridge, hearts
    from trickfold.advice.advisor import Advice, advise, monte_carlo
    from trickfold.advice.sampling import possible_games
    from trickfold.advice.solver import solve
    from trickfold.bridge.assignment import legal_plays
    from trickfold.games import belote, briscola, euchre, oh_hell, schnapsen, skat, spades
    from trickfold.hearts.assignment import card_score, is_card_valid

_LAZY_NAMES = {
    "trickfold.advice.advisor": ("Advice", "advise", "monte_carlo"),
    "trickfold.advice.sampling": ("possible_games",),
    "trickfold.advice.solver": ("solve",),
    "trickfold.bridge.assignment": ("legal_plays",),
    "trickfold.hearts.assignment": ("card_score", "is_card_valid"),
}
"""These load on first use, as the games do, so that a program pays only for what it imports."""

__all__ = [
    "DECK",
    "DISCARD",
    "FOLLOW_SUIT",
    "STOCK",
    "Advice",
    "BadDeal",
    "Card",
    "DealtTwice",
    "Face",
    "Game",
    "GameIsOver",
    "Hand",
    "HandIsOver",
    "IllegalBid",
    "IllegalMove",
    "IllegalPlay",
    "ImpossibleCard",
    "ImpossibleSwap",
    "MatchOf",
    "MustFollowSuit",
    "NotInDeck",
    "NotInHand",
    "NotYourTurn",
    "Num",
    "Rank",
    "Refused",
    "Rule",
    "Seat",
    "Stopped",
    "Strategy",
    "Suit",
    "Terms",
    "Transfer",
    "Trick",
    "TrickGame",
    "TrickState",
    "UnfitDeal",
    "UnreadableCard",
    "UnreadableMove",
    "UpcardTerms",
    "View",
    "WrongHandSizes",
    "WrongKindOfMove",
    "advise",
    "and_then",
    "belote",
    "bridge",
    "briscola",
    "card_score",
    "cards_of",
    "choose",
    "deal",
    "euchre",
    "expect",
    "hearts",
    "is_card_valid",
    "legal_plays",
    "make_move",
    "monte_carlo",
    "oh_hell",
    "parse_card",
    "parse_move",
    "play_card",
    "play_game",
    "play_out",
    "possible_games",
    "random_card",
    "random_move",
    "replay",
    "replay_moves",
    "rule_of_thumb",
    "schnapsen",
    "shuffled",
    "skat",
    "solve",
    "spades",
    "split",
    "start",
    "swap_hands",
    "trace",
    "trick_winner",
    "view_of",
]


def __getattr__(name: str) -> object:
    """Import the game or the function `name`. Raise `AttributeError` if it is not public."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    for module, names in _LAZY_NAMES.items():
        if name in names:
            return globals().setdefault(name, getattr(import_module(module), name))
    package = "trickfold" if name in ("bridge", "hearts") else "trickfold.games"
    return globals().setdefault(name, import_module(f"{package}.{name}"))


def __dir__() -> list[str]:
    return __all__
