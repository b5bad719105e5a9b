"""Hearts: the assignment's eight functions, and the whole game."""

from trickfold.hearts.assignment import (
    are_all_cards_valid,
    card_score,
    is_card_valid,
    is_correct_total_of_cards,
    is_shenanigans_detected,
    total_card_count_for_all_players,
    total_score_of_card_list,
    total_score_of_player_list,
)
from trickfold.hearts.deck_check import Discrepancies, discrepancies
from trickfold.hearts.game import game_from, new_game, new_match
from trickfold.hearts.heuristics import cautious_card
from trickfold.hearts.match import Match
from trickfold.hearts.passing import Pass, pass_cards
from trickfold.hearts.reasons import (
    HeartsNotBroken,
    IllegalPass,
    MustOpenWithClub,
    NoPointsOnFirstTrick,
    NoTwoOfClubs,
)
from trickfold.hearts.rules import ASSIGNMENT, OMNIBUS, RULE_SETS, STANDARD, Moon, Rules, start
from trickfold.hearts.scoring import hand_scores, moon_shooter, piles
from trickfold.hearts.shortcuts import play_hand, play_match, play_out, view_of
from trickfold.hearts.view import View

__all__ = [
    "ASSIGNMENT",
    "OMNIBUS",
    "RULE_SETS",
    "STANDARD",
    "Discrepancies",
    "HeartsNotBroken",
    "IllegalPass",
    "Match",
    "Moon",
    "MustOpenWithClub",
    "NoPointsOnFirstTrick",
    "NoTwoOfClubs",
    "Pass",
    "Rules",
    "View",
    "are_all_cards_valid",
    "card_score",
    "cautious_card",
    "discrepancies",
    "game_from",
    "hand_scores",
    "is_card_valid",
    "is_correct_total_of_cards",
    "is_shenanigans_detected",
    "moon_shooter",
    "new_game",
    "new_match",
    "pass_cards",
    "piles",
    "play_hand",
    "play_match",
    "play_out",
    "start",
    "total_card_count_for_all_players",
    "total_score_of_card_list",
    "total_score_of_player_list",
    "view_of",
]
