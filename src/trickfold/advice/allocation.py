"""Uniform sampling of allocations of cards to piles, where each card is allowed only in some.

The piles are filled one slot at a time. Dynamic programming counts the completions of each partial
allocation, and a random rank below the total is then unranked into one allocation. Cards with the
same allowed piles are interchangeable, so there are few distinct subproblems, and each is counted
once.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from math import factorial

from toolz import frequencies

from trickfold.core.card import Card
from trickfold.core.hand import Hand, Hands
from trickfold.core.randomness import shuffled, split

type PileIndices = tuple[int, ...]
"""The indices of the piles that one card is allowed in, in ascending order."""
type Constraints = tuple[PileIndices, ...]
"""The allowed piles of each unallocated card, sorted."""
type PendingCards = Sequence[tuple[PileIndices, Card]]


def build_allocation_sampler(
    allowed_piles: Mapping[Card, PileIndices], pile_sizes: Sequence[int]
) -> Callable[[int], Hands] | None:
    """Return a function from a seed to piles that have exactly `pile_sizes` cards.

    Each card goes to one of its `allowed_piles`. Return `None` if there is no such allocation.
    """
    fixed_cards = [
        Hand([card for card, piles in allowed_piles.items() if piles == (pile,)])
        for pile in range(len(pile_sizes))
    ]
    free_slot_counts = [
        size - len(cards) for size, cards in zip(pile_sizes, fixed_cards, strict=True)
    ]
    slots = [pile for pile, count in enumerate(free_slot_counts) for _ in range(count)]
    flexible_cards = [(piles, card) for card, piles in allowed_piles.items() if len(piles) != 1]
    pending_cards = sorted(
        (tuple(pile for pile in piles if free_slot_counts[pile]), card)
        for piles, card in flexible_cards
    )

    def drop_filled_pile(piles: PileIndices, slot: int) -> PileIndices:
        """Return `piles` without the pile that was completed just before `slot`, if any."""
        return piles[1:] if piles and piles[0] < slots[slot] else piles

    @cache
    def count_completions(constraints: Constraints) -> int:
        """Return the number of ways to fill the remaining slots under `constraints`."""
        slot = len(slots) - len(constraints)
        if not constraints or constraints[0] == constraints[-1]:  # all cards are interchangeable
            is_feasible = all(pile in constraints[0] for pile in slots[slot:])
            return factorial(len(constraints)) if is_feasible else 0
        return sum(
            group_size * count_completions(remaining)
            for _, group_size, remaining in list_choices(constraints)
        )

    @cache
    def list_choices(constraints: Constraints) -> list[tuple[int, int, Constraints]]:
        """Return a tuple for each group of interchangeable cards that may fill the next slot.

        It has the group's start index, its size, and the constraints left after using one card.
        """
        slot = len(slots) - len(constraints)
        groups = [
            (constraints.index(piles), size)
            for piles, size in frequencies(constraints).items()
            if slots[slot] in piles
        ]
        return [
            (start, size, remove_constraint(start, constraints, slot + 1)) for start, size in groups
        ]

    def remove_constraint(index: int, constraints: Constraints, slot: int) -> Constraints:
        """Return `constraints` without the one at `index`, updated for filling `slot` next."""
        remaining = constraints[:index] + constraints[index + 1 :]
        if slots[slot] == slots[slot - 1]:
            return remaining
        return tuple(sorted(drop_filled_pile(piles, slot) for piles in remaining))

    def unrank_allocation(cards: PendingCards, rank: int, seed: int) -> Iterator[Card]:
        """Yield `cards` in slot order, for the allocation with index `rank`."""
        constraints, slot = tuple([piles for piles, _ in cards]), len(slots) - len(cards)
        if not constraints or constraints[0] == constraints[-1]:
            yield from shuffled([card for _, card in cards], seed)
            return
        groups = [
            (start, size, count_completions(remaining))
            for start, size, remaining in list_choices(constraints)
        ]
        index, remaining_rank = _unrank_choice(groups, rank)
        yield cards[index][1]
        remaining_cards = [*cards[:index], *cards[index + 1 :]]
        if slots[slot + 1] != slots[slot]:
            remaining_cards = sorted(
                (drop_filled_pile(piles, slot + 1), card) for piles, card in remaining_cards
            )
        yield from unrank_allocation(remaining_cards, remaining_rank, seed)

    sizes_match = min(free_slot_counts) >= 0 and len(slots) == len(pending_cards)
    allocation_count = (
        count_completions(tuple(piles for piles, _ in pending_cards)) if sizes_match else 0
    )

    def sample_allocation(seed: int) -> Hands:
        cards = unrank_allocation(
            pending_cards, _generate_large_integer(seed) % allocation_count, seed
        )
        return tuple(
            fixed | Hand(islice(cards, slot_count))
            for fixed, slot_count in zip(fixed_cards, free_slot_counts, strict=True)
        )

    return sample_allocation if allocation_count else None


def _unrank_choice(groups: Sequence[tuple[int, int, int]], rank: int) -> tuple[int, int]:
    """Return the index of the card that `rank` selects, and the rank among its completions.

    Each of `groups` has a start index, a size, and the number of completions after any one of its
    cards.

    >>> [_unrank_choice([(0, 2, 1), (5, 1, 3)], rank) for rank in range(5)]
    [(0, 0), (1, 0), (5, 0), (5, 1), (5, 2)]
    """
    (start, size, completion_count), *later_groups = groups
    if rank >= size * completion_count:
        return _unrank_choice(later_groups, rank - size * completion_count)
    return start + rank // completion_count, rank % completion_count


def _generate_large_integer(seed: int) -> int:
    """Return a 320-bit integer from `seed`. That range far exceeds the permutations of a deck."""
    return sum(word << 64 * index for index, word in enumerate(split(seed, "way", 5)))
