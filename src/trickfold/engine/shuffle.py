"""All the randomness of one hand: the deal, and each card that is drawn later."""

from dataclasses import dataclass, field
from functools import reduce

from trickfold.core.card import Card
from trickfold.core.hand import Hand, Hands
from trickfold.core.randomness import derive_seed, shuffled
from trickfold.core.reasons import UnfitDeal
from trickfold.core.results import Refused


@dataclass(frozen=True)
class Shuffle:
    hands: Hands
    seed: int | None = field(default=None, compare=False)
    fixed_draws: tuple[Card, ...] = field(default=(), compare=False)
    """The first cards to be drawn, if the caller has chosen them. `seed` draws the rest."""
    spares_face_up: bool = field(default=True, compare=False)
    """Whether a face-up card is drawn only when no other is left. Some saved games set it false."""


def draw_cards(shuffle: Shuffle, pile: Hand, excluded: Hand, indices: range) -> tuple[Card, ...]:
    """Return a different card of `pile` for each of `indices`, which number the hand's draws.

    The seed draws none of `excluded`. Raise `Refused` if a fixed draw is not in `pile`.
    """

    def draw_next(cards: tuple[Card, ...], index: int) -> tuple[Card, ...]:
        remaining = pile - Hand(cards) if cards else pile
        return (*cards, _draw_card(shuffle, remaining, excluded, index))

    return reduce(draw_next, indices, ())


def _draw_card(shuffle: Shuffle, pile: Hand, excluded: Hand, index: int) -> Card:
    if index >= len(shuffle.fixed_draws):
        order = shuffled(tuple(pile), derive_seed(shuffle.seed or 0, "draw", index))
        return next(card for card in order if card not in excluded)
    card = shuffle.fixed_draws[index]
    if card not in pile:
        raise Refused(UnfitDeal(f"{card.short} cannot be drawn from where it lies in this deal"))
    return card
