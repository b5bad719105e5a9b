"""The arguments of the Hearts course's test suite, on which every submission is tested."""

from collections.abc import Callable, Iterable, Sequence

from trickfold.classroom.specification.options import Arguments
from trickfold.core.card import DECK, RANKS, Card, Num, Suit
from trickfold.core.notation import cards_of

_CARDS_BY_SUIT = {suit.letter: [card for card in DECK if card.suit is suit] for suit in Suit}
_CARDS_BY_RANK = {
    name: [Card(suit, rank) for suit in Suit]
    for name, rank in zip("23456789TJQKA", RANKS, strict=True)
}
_PILES = [
    *([card] for card in cards_of("QS KH JD AC")),
    *_CARDS_BY_SUIT.values(),
    *_CARDS_BY_RANK.values(),
]
_PILES_BY_DESCENDING_RANK = list(_CARDS_BY_RANK.values())[::-1]
_TABLES: list[list[list[Card]]] = [
    *([list[Card]()] * player_count for player_count in range(4)),
    *([pile] for pile in _PILES),
    *([_CARDS_BY_SUIT[suit] for suit in suits] for suits in ("CD", "DH", "HS", "DHS", "CDHS")),
    *(
        [_CARDS_BY_RANK[rank] for rank in ranks]
        for ranks in ("72", "AK", "AQ", "AJ", "AKQ", "AKQJ")
    ),
    _PILES_BY_DESCENDING_RANK,
]
_VALID_CARDS, _INVALID_CARD = list(cards_of("AS KD 7C 2C")), Card(Suit.SPADES, Num(231))
_PREFIXES = [_VALID_CARDS[:length] for length in range(5)]

_COURSE_ARGUMENTS: dict[str, Sequence[object]] = {
    "is_card_valid": [Card(suit, Num(value)) for suit in Suit for value in (1, 11, 425, -10)],
    "are_all_cards_valid": [
        *_PREFIXES,
        *(
            [*cards[:index], _INVALID_CARD, *cards[index:]]
            for cards in _PREFIXES
            for index in range(len(cards) + 1)
        ),
        [
            _INVALID_CARD,
            _INVALID_CARD,
            *(card for valid_card in _VALID_CARDS for card in (valid_card, _INVALID_CARD)),
            _INVALID_CARD,
        ],
    ],
    "total_score_of_card_list": [[], *_PILES],
    "total_score_of_player_list": [
        *_TABLES,
        *(
            [*_PILES_BY_DESCENDING_RANK[:index], [], *_PILES_BY_DESCENDING_RANK[index:]]
            for index in (0, 5, 13)
        ),
    ],
    "tables": _TABLES,
}


def extend_course_cases(
    name: str, generate_extra_cases: Callable[[int], Iterable[object]]
) -> Callable[[int], list[Arguments]]:
    """Return a function from a seed to the course's cases for `name`, then the extra cases.

    A task that takes one card is tested on all 52 regardless.
    """
    return lambda seed: [
        (argument,) for argument in (*_COURSE_ARGUMENTS[name], *generate_extra_cases(seed))
    ]
