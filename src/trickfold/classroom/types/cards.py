"""The adapter to the game engine, with descriptors for cards, ranks, suits, seats and tricks.

A card is encoded as one int, because lists of cards are long.
"""

from collections.abc import Iterable
from dataclasses import replace
from enum import Enum
from functools import cache

import trickfold
from trickfold.classroom.types.algebraic import (
    Constructor,
    build_algebraic_type,
    build_constant_constructor,
)
from trickfold.classroom.types.containers import build_list_type
from trickfold.classroom.types.descriptor import (
    SML_HARNESS,
    DescriptorIdLookup,
    Scope,
    TypeDescriptor,
    TypeMismatchError,
    combinator,
    format_sml_tuple,
)
from trickfold.classroom.types.primitives import format_sml_number, require_exact_type
from trickfold.classroom.types.random_source import RandomSource
from trickfold.classroom.types.values import EncodedValue
from trickfold.core.card import DECK, RANKS, Card, Face, Num, Rank, Suit
from trickfold.core.seat import Seat
from trickfold.core.trick import Trick

_SUITS = tuple(Suit)
_CARD_COMMENT = """\
# A card is Card(Suit.SPADES, Face.QUEEN) or Card(Suit.HEARTS, Num(7)). It has .suit,
# .rank and .value (11 to 14 from the jack to the ace), and it works in `match`."""
_SEAT_COMMENT = "# A seat has .next and .after(steps), and indexes a list: North is 0."


def _encode_rank(rank: Rank) -> int:
    """Return the code of `rank`. It is odd for a face, so that `Num(11)` differs from the jack."""
    return 2 * rank.value + 1 if type(rank) is Face else 2 * rank.value


def _decode_rank(code: int) -> Rank:
    return Face(code // 2) if code % 2 else Num(code // 2)


def _encode_card(card: Card) -> int:
    return 4 * _encode_rank(card.rank) + _SUITS.index(card.suit)


@cache
def _decode_card(code: int) -> Card:
    return Card(_SUITS[code % 4], _decode_rank(code // 4))


_CARD_CODES, _RANK_CODES = tuple(map(_encode_card, DECK)), tuple(map(_encode_rank, RANKS))


def _build_engine_enum_type(
    members: Iterable[Enum], name: str, sml_comment: str = ""
) -> TypeDescriptor:
    constructors = [
        build_constant_constructor(member, repr(member), str(member)) for member in members
    ]
    sml_names = [constructor.format_sml(()) for constructor in constructors]
    return replace(
        build_algebraic_type(name, name.lower(), lambda: constructors),
        generate=lambda source, size: (source.choose(range(len(constructors))),),
        python_preamble=(f"from trickfold import {name}",),
        sml_preamble=(f"datatype {name.lower()} = {' | '.join(sml_names)}{sml_comment}",),
        sml_constructors=lambda: sml_names,
    )


@combinator
def build_suit_type() -> TypeDescriptor:
    return _build_engine_enum_type(Suit, "Suit")


@combinator
def build_seat_type() -> TypeDescriptor:
    descriptor = _build_engine_enum_type(Seat, "Seat", sml_comment="  (* clockwise *)")
    return replace(descriptor, python_preamble=(*descriptor.python_preamble, _SEAT_COMMENT))


@combinator
def build_rank_type() -> TypeDescriptor:
    def encode(value: object, scope: Scope) -> int:
        if not isinstance(value, Rank):
            raise TypeMismatchError(value)
        return _encode_rank(value)

    def format_sml(code: int) -> str:
        return str(_decode_rank(code)) if code % 2 else f"Num {format_sml_number(code // 2)}"

    faces = {_encode_rank(face): str(face) for face in Face}
    decode_arms = " | ".join(f"{code} => {face}" for code, face in faces.items())
    encode_arms = " | ".join(f"{face} => {code}" for code, face in faces.items())
    return TypeDescriptor(
        python="Face | Num",
        sml="rank",
        generate=lambda source, size: source.choose(_RANK_CODES),
        decode=lambda code, scope: _decode_rank(code),
        encode=encode,
        format_python=lambda code: repr(_decode_rank(code)),
        format_sml=format_sml,
        codec=lambda get_id: (
            f"case {SML_HARNESS}.readInt t' of {decode_arms} | n' => Num ({SML_HARNESS}.half n')",
            f"{SML_HARNESS}.writeInt (case v' of {encode_arms} "
            f"| Num n' => {SML_HARNESS}.double n')",
        ),
        enumerate_values=lambda ancestors: _RANK_CODES,
        python_preamble=("from trickfold import Face, Num",),
        sml_preamble=("datatype rank = Jack | Queen | King | Ace | Num of int",),
        sml_constructors=lambda: [*faces.values(), "Num"],
    )


SUIT, SEAT, RANK = build_suit_type(), build_seat_type(), build_rank_type()


@combinator
def build_card_type() -> TypeDescriptor:
    """Return the descriptor of `Card`. Cards do not shrink, so valid cards stay valid."""

    def build_codec(get_id: DescriptorIdLookup) -> tuple[str, str]:
        suit_id, rank_id = get_id(SUIT), get_id(RANK)
        return (
            f"{SML_HARNESS}.readCard (read{suit_id}', read{rank_id}') t'",
            f"{SML_HARNESS}.writeCard (write{suit_id}', write{rank_id}') v'",
        )

    return TypeDescriptor(
        python="Card",
        sml="card",
        generate=lambda source, size: source.choose(_CARD_CODES),
        decode=lambda code, scope: _decode_card(code),
        encode=lambda value, scope: _encode_card(require_exact_type(Card, value)),
        format_python=lambda code: repr(_decode_card(code)),
        format_sml=lambda code: f"({_decode_card(code).suit}, {RANK.format_sml(code // 4)})",
        codec=build_codec,
        enumerate_values=lambda ancestors: _CARD_CODES,
        get_components=lambda: [SUIT, RANK],
        suggest_ints=lambda source, code: [_decode_card(code).value],
        get_successor=lambda code: _CARD_CODES[(_CARD_CODES.index(code) + 1) % len(_CARD_CODES)],
        python_preamble=("from trickfold import Card", _CARD_COMMENT),
        sml_preamble=("type card = suit * rank",),
    )


CARD = build_card_type()


@combinator
def build_trick_type() -> TypeDescriptor:
    """Return the descriptor of `Trick`. It is atomic, so a trick always has four distinct cards."""

    def generate(source: RandomSource, size: int) -> EncodedValue:
        cards = dict.fromkeys(
            [*(source.generate_value(CARD, size) for _ in range(8)), *_CARD_CODES]
        )
        four_cards: EncodedValue = (0, *list(cards)[:4])
        return 0, source.generate_value(SEAT, size), four_cards

    constructor = Constructor(
        fields=[SEAT, build_list_type(CARD)],
        build=lambda scope, fields: Trick(*fields),
        destructure=lambda value: (value.leader, value.cards) if type(value) is Trick else None,
        format_python=lambda fields: "",
        format_sml=format_sml_tuple,
    )
    descriptor = build_algebraic_type("Trick", "trick", lambda: [constructor])
    return replace(
        descriptor,
        generate=generate,
        format_python=lambda encoded: repr(descriptor.decode(encoded, Scope())),
        get_layouts=lambda child_count: {},
        python_preamble=("from trickfold import Trick", "# A trick has .leader and .cards."),
        sml_preamble=(
            "type trick = seat * card list  (* the leader, and the cards in order of play *)",
        ),
    )


TRICK = build_trick_type()

ENGINE_TYPES: list[tuple[object, TypeDescriptor]] = [
    (Card, CARD),
    (Rank, RANK),
    (Suit, SUIT),
    (Seat, SEAT),
    (Trick, TRICK),
]
RANK_CLASSES = {Face, Num}
ENUMS: tuple[type[Enum], ...] = (Suit, Face, Seat)
WITHHOLDABLE_NAMES = (*trickfold.__all__, *trickfold.hearts.__all__, *trickfold.bridge.__all__)
"""The names in trickfold's API that an exercise can withhold from students."""


def import_all_games() -> None:
    """Import the modules that `trickfold` otherwise loads on first use."""
    for name in trickfold.__all__:
        getattr(trickfold, name)
