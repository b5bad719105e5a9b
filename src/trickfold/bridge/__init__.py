"""Bridge: the assignment's randomly played hand, and contract bridge."""

from trickfold.bridge.assignment import Player, Setup, draw_setup, play_hand, play_setup
from trickfold.bridge.auction import Auction, make_call, replay_calls
from trickfold.bridge.board import Board, Vulnerability
from trickfold.bridge.calls import (
    Action,
    Bid,
    Call,
    Contract,
    Doubling,
    UnreadableCall,
    calls_of,
    parse_call,
)
from trickfold.bridge.contract_play import claim, declarer_tricks, start_contract
from trickfold.bridge.game import game_from, new_game
from trickfold.bridge.reasons import (
    AuctionIsOver,
    CannotDouble,
    CannotRedouble,
    IllegalCall,
    ImpossibleClaim,
    InsufficientBid,
)
from trickfold.bridge.rules import ASSIGNMENT, LAWS, RULE_SETS, MustTrump, Rules, start
from trickfold.bridge.scoring import duplicate_score, imps, matchpoints, score_ns
from trickfold.bridge.shortcuts import (
    PlayedBoard,
    play_board,
    play_out,
    random_call,
    setup_game,
    view_of,
)
from trickfold.bridge.views import BiddingView, View

__all__ = [
    "ASSIGNMENT",
    "LAWS",
    "RULE_SETS",
    "Action",
    "Auction",
    "AuctionIsOver",
    "Bid",
    "BiddingView",
    "Board",
    "Call",
    "CannotDouble",
    "CannotRedouble",
    "Contract",
    "Doubling",
    "IllegalCall",
    "ImpossibleClaim",
    "InsufficientBid",
    "MustTrump",
    "PlayedBoard",
    "Player",
    "Rules",
    "Setup",
    "UnreadableCall",
    "View",
    "Vulnerability",
    "calls_of",
    "claim",
    "declarer_tricks",
    "draw_setup",
    "duplicate_score",
    "game_from",
    "imps",
    "make_call",
    "matchpoints",
    "new_game",
    "parse_call",
    "play_board",
    "play_hand",
    "play_out",
    "play_setup",
    "random_call",
    "replay_calls",
    "score_ns",
    "setup_game",
    "start",
    "start_contract",
    "view_of",
]
