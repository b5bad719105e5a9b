"""Write each function without printing and without changing its arguments.
To check your work: trickfold check hearts YOUR_FILE
"""

from trickfold import Card, hearts
from trickfold.classroom import Settings, task
from trickfold.classroom.exercises import _hearts_cases as more
from trickfold.classroom.exercises._course import extend_course_cases

SETTINGS = Settings(silent=True)

Player = list[Card]


@task(cases=extend_course_cases("is_card_valid", more.generate_cards))
def is_card_valid(card: Card) -> bool:
    """A face card is always valid. A numbered card is valid from 2 to 10."""
    return hearts.is_card_valid(card)


@task(cases=extend_course_cases("are_all_cards_valid", more.generate_lists_to_validate))
def are_all_cards_valid(cards: list[Card]) -> bool:
    """Whether the list is free of invalid cards, as an empty one is.
    The functions after this one get valid cards only."""
    return hearts.are_all_cards_valid(cards)


def card_score(card: Card) -> int:
    """13 for the queen of spades, 1 for a heart, minus 10 for the jack of diamonds,
    and 0 for the rest."""
    return hearts.card_score(card)


@task(cases=extend_course_cases("total_score_of_card_list", more.generate_piles))
def total_score_of_card_list(cards: list[Card]) -> int:
    """Add up the cards' scores. No cards score 0."""
    return hearts.total_score_of_card_list(cards)


@task(cases=extend_course_cases("total_score_of_player_list", more.generate_tables))
def total_score_of_player_list(players: list[Player]) -> int:
    """Add up the players' scores, however many players there are."""
    return hearts.total_score_of_player_list(players)


@task(cases=extend_course_cases("tables", more.generate_tables))
def total_card_count_for_all_players(players: list[Player]) -> int:
    """Count the cards that the players have between them."""
    return hearts.total_card_count_for_all_players(players)


@task(cases=extend_course_cases("tables", more.generate_tables))
def is_correct_total_of_cards(players: list[Player]) -> bool:
    """Whether the players have exactly 52 cards between them."""
    return hearts.is_correct_total_of_cards(players)


@task(cases=extend_course_cases("tables", more.generate_tables))
def is_shenanigans_detected(players: list[Player]) -> bool:
    """Whether the players' scores add up to anything but 16. Check nothing else."""
    return hearts.is_shenanigans_detected(players)
