"""The tutorial's tasks, in the order of its chapters. Write them in functional style:
with no loops, no reassignment and no mutation.
The first is is_red, so skip down to that.
To see how far you are: trickfold check tutorial YOUR_FILE
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate, islice, product
from typing import Annotated

from returns.maybe import Maybe, Nothing, Some
from returns.result import Failure, Result, Success
from toolz import concat, iterate

from trickfold import Card, Face, Num, Seat, Suit, Trick, cards_of
from trickfold.classroom import Settings, abstract, provided, task
from trickfold.classroom.exercises import tutorial_cases as more

SETTINGS = Settings(functional=True, practice=True)


class NotHeld(Exception):
    """A card is not in the hand."""


@dataclass(frozen=True)
class Nil:
    pass


@dataclass(frozen=True)
class Tricks:
    count: int


Bid = Nil | Tricks


@dataclass(frozen=True)
class Entrant[A]:
    player: A


@dataclass(frozen=True)
class Contest[A]:
    left: Draw[A]
    right: Draw[A]


type Draw[A] = Entrant[A] | Contest[A]


@dataclass(frozen=True)
class Stream[A]:
    first: A
    rest: Callable[[], Stream[A]]


@abstract
@dataclass(frozen=True)
class Queue[A]:
    """Items that wait in line. The first to come is the first to leave."""

    items: tuple[A, ...]


@provided
def card_list(text: str) -> list[Card]:
    """A short way to write a list of cards, for trying things out: card_list("QS 4H")."""
    return list(cards_of(text))


@task(hint="Compare the card's suit with each of the two red ones.")
def is_red(card: Card) -> bool:
    """Chapter 1. Whether the card is a heart or a diamond.

    >>> is_red(Card(Suit.HEARTS, Num(4)))
    True
    """
    return card.suit in (Suit.HEARTS, Suit.DIAMONDS)


@task(hint="Join the hand to a list of one card, with +.", sml_hint="Join two lists with @.")
def with_card(hand: list[Card], card: Card) -> list[Card]:
    """Chapter 1. A new hand, with the card at its end. The old hand stays as it was.

    >>> with_card(card_list("QS"), Card(Suit.HEARTS, Num(4))) == card_list("QS 4H")
    True
    """
    return [*hand, card]


@task(
    when=lambda cards, seed: cards and seed >= 0,
    hint="The remainder is %.",
    sml_hint="The remainder is mod.",
)
def pick(cards: list[Card], seed: int) -> Card:
    """Chapter 1. The card at the place that is the remainder of the seed divided by the number of
    cards. Places count from 0, and there is at least one card.

    >>> pick(card_list("QS 4H 9C"), 7)
    Card(Suit.HEARTS, Num(4))
    """
    return cards[seed % len(cards)]


@task(
    forbid=("sum", "count", "filter"),
    recursive=True,
    hint="No cards have none. Otherwise add 1 or 0 to the count for the rest.",
)
def count_suit(cards: list[Card], suit: Suit) -> int:
    """Chapter 2. How many of the cards are of the suit.

    >>> count_suit(card_list("QS 4H 9S"), Suit.SPADES)
    2
    """
    if not cards:
        return 0
    return (1 if cards[0].suit == suit else 0) + count_suit(cards[1:], suit)


@task(
    when=lambda cards: len(cards) % 4 == 0,
    cases=more.whole_tricks,
    forbid=("toolz", "itertools"),
    recursive=True,
    hint="No cards make no groups. Otherwise put the first four in front of the other groups.",
)
def fours(cards: list[Card]) -> list[list[Card]]:
    """Chapter 2. The cards in groups of four, in order. Their number is a multiple of four.

    >>> fours(card_list("2C 3C 4C 5C 6H 7H 8H 9H"))[1] == card_list("6H 7H 8H 9H")
    True
    """
    return [cards[:4], *fours(cards[4:])] if cards else []


@task(recursive=True, hint="Either the first card is the one, or it stays in front of the rest.")
def discard(hand: list[Card], card: Card) -> list[Card]:
    """Chapter 2. The hand without its first copy of the card. Raise NotHeld if it has none.

    >>> discard(card_list("QS 4H 9C"), Card(Suit.HEARTS, Num(4))) == card_list("QS 9C")
    True
    """
    if not hand:
        raise NotHeld
    first, rest = hand[0], hand[1:]
    return rest if first == card else [first, *discard(rest, card)]


@task(hint="Match on the card's rank: a case for each face, and then _ for every number.")
def honour_points(card: Card) -> int:
    """Chapter 3. 4 for an ace, 3 for a king, 2 for a queen, 1 for a jack, and otherwise 0.

    >>> honour_points(Card(Suit.CLUBS, Face.KING))
    3
    """
    match card.rank:
        case Face.ACE:
            return 4
        case Face.KING:
            return 3
        case Face.QUEEN:
            return 2
        case Face.JACK:
            return 1
        case _:
            return 0


@task(hint="The pattern Num(number) captures the number.")
def pip_value(card: Card) -> int:
    """Chapter 3. A numbered card is worth its number, an ace 11, and any other face 10.

    >>> pip_value(Card(Suit.HEARTS, Num(4)))
    4
    """
    match card.rank:
        case Num(number):
            return number
        case Face.ACE:
            return 11
        case _:
            return 10


@task(cases=more.odd_cards, forbid=("is_card_valid",), hint="Only a numbered card can be invalid.")
def is_valid(card: Card) -> bool:
    """Chapter 3. A face card is always valid. A numbered card is valid from 2 to 10.

    >>> is_valid(Card(Suit.CLUBS, Num(11)))
    False
    """
    match card.rank:
        case Num(number):
            return 2 <= number <= 10
        case _:
            return True


@task(forbid=("card_score",), hint="Match on the whole card, with the two single cards first.")
def penalty(card: Card) -> int:
    """Chapter 3. 13 for the queen of spades, 1 for a heart, minus 10 for the jack of diamonds,
    and 0 for the rest.

    >>> penalty(Card(Suit.SPADES, Face.QUEEN))
    13
    """
    match card:
        case Card(Suit.SPADES, Face.QUEEN):
            return 13
        case Card(Suit.DIAMONDS, Face.JACK):
            return -10
        case Card(Suit.HEARTS, _):
            return 1
        case _:
            return 0


def _is_sensible(bid: Bid, taken: int) -> bool:
    return 0 <= taken <= 13 and (isinstance(bid, Nil) or 1 <= bid.count <= 13)


@task(when=_is_sensible, hint="Write a case for each kind of bid. One captures the count.")
def bid_is_made(bid: Bid, taken: int) -> bool:
    """Chapter 3. Nil is made by taking no tricks, and any other bid by taking at least so many.

    >>> bid_is_made(Tricks(3), 4)
    True
    """
    match bid:
        case Tricks(count):
            return taken >= count
        case _:
            return taken == 0


@task(hint="It is count_suit, with a call of the test in place of the comparison.")
def count_if[A](test: Callable[[A], bool], items: list[A]) -> int:
    """Chapter 4. How many of the items pass the test.

    >>> count_if(lambda n: n % 2 == 0, [1, 2, 4])
    2
    """
    if not items:
        return 0
    return (1 if test(items[0]) else 0) + count_if(test, items[1:])


@task(
    when=lambda worth, items: items,
    forbid=("max", "min", "sorted"),
    recursive=True,
    hint="One item is its own best. Otherwise compare the first with the best of the rest.",
)
def best_by[A](worth: Callable[[A], int], items: list[A]) -> A:
    """Chapter 4. The item of greatest worth, or the first of those. There is at least one.

    >>> best_by(lambda n: n % 10, [21, 7, 17])
    7
    """
    if len(items) == 1:
        return items[0]
    best_of_rest = best_by(worth, items[1:])
    return items[0] if worth(items[0]) >= worth(best_of_rest) else best_of_rest


@task(when=lambda cards: cards, hint="Give pip_value to best_by.")
def best_card(cards: list[Card]) -> Card:
    """Chapter 4. The card of highest pip value, or the first of those. There is at least one.

    >>> best_card(card_list("2C 4H 4S"))
    Card(Suit.HEARTS, Num(4))
    """
    return best_by(pip_value, cards)


@task(hint="Return a function of one card: a lambda.", sml_hint="Return a fn of one card.")
def has_suit(suit: Suit) -> Callable[[Card], bool]:
    """Chapter 4. A test of whether a card is of this suit.

    >>> has_suit(Suit.CLUBS)(Card(Suit.HEARTS, Num(4)))
    False
    """
    return lambda card: card.suit == suit


@task(hint="Return a function of one item, which calls the two tests on it.")
def both[A](first: Callable[[A], bool], second: Callable[[A], bool]) -> Callable[[A], bool]:
    """Chapter 4. A test that an item passes only if it passes these two.

    >>> both(lambda n: n % 2 == 0, lambda n: n > 5)(4)
    False
    """
    return lambda item: first(item) and second(item)


@task(
    forbid=("map",),
    recursive=True,
    hint="Put what f makes of the first item in front of the rest, transformed.",
)
def transform[A, B](f: Callable[[A], B], items: list[A]) -> list[B]:
    """Chapter 5. What f makes of each item, in order.

    >>> transform(lambda n: 2 * n, [1, 2, 3])
    [2, 4, 6]
    """
    return [f(items[0]), *transform(f, items[1:])] if items else []


@task(
    forbid=("filter",),
    recursive=True,
    hint="The first item goes in front of the rest only if it passes.",
)
def keep[A](test: Callable[[A], bool], items: list[A]) -> list[A]:
    """Chapter 5. The items that pass the test, in order.

    >>> keep(lambda n: n % 2 == 0, [1, 2, 4])
    [2, 4]
    """
    if not items:
        return []
    return [items[0], *keep(test, items[1:])] if test(items[0]) else keep(test, items[1:])


@task(
    forbid=("reduce", "accumulate", "foldl", "foldr"),
    recursive=True,
    hint="No items leave the state as it is. The step takes the state first, then the item.",
)
def fold[B, A](step: Callable[[B, A], B], state: B, items: list[A]) -> B:
    """Chapter 5. The state after step(state, item) for each item, from the first to the last.

    >>> fold(lambda state, n: 10 * state + n, 0, [1, 2, 3])
    123
    """
    return fold(step, step(state, items[0]), items[1:]) if items else state


@task(hint="Map a function from a card to its suit.")
def suits_of(cards: list[Card]) -> list[Suit]:
    """Chapter 5. The suit of each card, in order.

    >>> suits_of(card_list("QS 4H"))
    [Suit.SPADES, Suit.HEARTS]
    """
    return [card.suit for card in cards]


@task(hint="Filter with is_red.")
def red_cards(cards: list[Card]) -> list[Card]:
    """Chapter 5. The red cards, in order.

    >>> red_cards(card_list("QS 4H"))
    [Card(Suit.HEARTS, Num(4))]
    """
    return list(filter(is_red, cards))


@task(hint="Fold from 0, with a step that adds one card's honour_points.")
def hand_points(cards: list[Card]) -> int:
    """Chapter 5. The total of the cards' honour points.

    >>> hand_points(card_list("QS 4H AC"))
    6
    """
    return sum(map(honour_points, cards))


@task(when=lambda cards, seeds: cards and min(seeds, default=0) >= 0, hint="Map over the seeds.")
def picks(cards: list[Card], seeds: list[int]) -> list[Card]:
    """Chapter 5. The card that each seed picks from all the cards. One may come twice.

    >>> picks(card_list("QS 4H"), [1, 2]) == card_list("4H QS")
    True
    """
    return [pick(cards, seed) for seed in seeds]


@task(hint="This is a scan. Or fold, with the list of totals so far as the state.")
def running_points(cards: list[Card]) -> list[int]:
    """Chapter 5. The honour points so far: 0, and then the total after each card.

    >>> running_points(card_list("QS 4H AC"))
    [0, 2, 2, 6]
    """
    return list(accumulate(map(honour_points, cards), initial=0))


@task(forbid=("toolz", "o"), hint="Return a function of one argument. It calls g first.")
def compose[B, C, A](f: Callable[[B], C], g: Callable[[A], B]) -> Callable[[A], C]:
    """Chapter 6. The function that applies g, and then applies f to the result.

    >>> compose(lambda n: n + 1, lambda n: 10 * n)(2)
    21
    """
    return lambda value: f(g(value))


@task(hint="Map hand_points over the hands, and add up the results.")
def table_points(hands: list[list[Card]]) -> int:
    """Chapter 6. The honour points of all the hands together.

    >>> table_points([card_list("QS 4H"), card_list("AC")])
    6
    """
    return sum(map(hand_points, hands))


@task(hint="Compose hand_points with red_cards, and map that over the hands.")
def red_points(hands: list[list[Card]]) -> list[int]:
    """Chapter 6. For each hand, the honour points of its red cards.

    >>> red_points([card_list("QS KH"), card_list("AC")])
    [3, 0]
    """
    return [hand_points(red_cards(hand)) for hand in hands]


@task(hint="Make a function that always counts in these cards, and map it over the four suits.")
def suit_lengths(cards: list[Card]) -> list[int]:
    """Chapter 6. How many clubs, diamonds, hearts and spades there are, in that order.

    >>> suit_lengths(card_list("QS 4H 9S"))
    [0, 0, 1, 2]
    """
    return [count_suit(cards, suit) for suit in Suit]


@task(hint="An entrant is a list of one. A contest joins the lists of its two sides.")
def entrants[A](draw: Draw[A]) -> list[A]:
    """Chapter 7. The players in the draw, from left to right.

    >>> entrants(Contest(Contest(Entrant(5), Entrant(9)), Entrant(2)))
    [5, 9, 2]
    """
    match draw:
        case Entrant(player):
            return [player]
        case Contest(left, right):
            return entrants(left) + entrants(right)


@task(hint="For a contest, fold each side with the same two functions, and join the results.")
def fold_draw[A, B](
    at_entrant: Callable[[A], B], at_contest: Callable[[B, B], B], draw: Draw[A]
) -> B:
    """Chapter 7. For an entrant, what at_entrant makes of the player.
    For a contest, what at_contest makes of the results of its left and right sides.

    >>> fold_draw(lambda n: 2 * n, lambda a, b: a + b, Contest(Entrant(5), Entrant(9)))
    28
    """
    match draw:
        case Entrant(player):
            return at_entrant(player)
        case Contest(left, right):
            from_left = fold_draw(at_entrant, at_contest, left)
            from_right = fold_draw(at_entrant, at_contest, right)
            return at_contest(from_left, from_right)


@task(hint="Use fold_draw. An entrant wins alone, and a contest keeps one of its two winners.")
def champion[A](beats: Callable[[A, A], bool], draw: Draw[A]) -> A:
    """Chapter 7. Who wins the draw. In a contest, the left side's winner goes on if
    beats(left, right) is true, and otherwise the right side's.

    >>> champion(lambda a, b: a > b, Contest(Contest(Entrant(5), Entrant(9)), Entrant(2)))
    9
    """
    return fold_draw(lambda one: one, lambda one, other: one if beats(one, other) else other, draw)


@task(hint="Filter, and then see whether anything is left.")
def first_of_suit(cards: list[Card], suit: Suit) -> Card | None:
    """Chapter 8. The first card of the suit, if there is one.

    >>> first_of_suit(card_list("QS 4H 9H"), Suit.HEARTS)
    Card(Suit.HEARTS, Num(4))
    """
    of_suit = keep(has_suit(suit), cards)
    return of_suit[0] if of_suit else None


@task(hint="Call first_of_suit. If it finds nothing, give nothing; if a card, give its pip_value.")
def first_value(cards: list[Card], suit: Suit) -> int | None:
    """Chapter 8. The pip value of the first card of the suit, if there is one.

    >>> first_value(card_list("QS 4H 9H"), Suit.SPADES)
    10
    """
    card = first_of_suit(cards, suit)
    return None if card is None else pip_value(card)


@task(hint="No items give nothing. Otherwise the first may pass; if not, look in the rest.")
def find[A](test: Callable[[A], bool], items: list[A]) -> Maybe[A]:
    """Chapter 8. The first item that passes the test, if there is one.

    >>> find(lambda n: n % 2 == 0, [1, 2, 4])
    <Some: 2>
    """
    if not items:
        return Nothing
    return Some(items[0]) if test(items[0]) else find(test, items[1:])


@task(hint="See whether the card is in the hand, before you call discard.")
def play_from(hand: list[Card], card: Card) -> Result[list[Card], Card]:
    """Chapter 8. A Success with the hand less its first copy of the card.
    If the hand has none, a Failure with that card.

    >>> play_from(card_list("QS 4H"), Card(Suit.HEARTS, Num(4))) == Success(card_list("QS"))
    True
    """
    return Success(discard(hand, card)) if card in hand else Failure(card)


@task(cases=more.plays, hint="Fold from Success(hand). The step binds play_from to the result.")
def play_all(hand: list[Card], cards: list[Card]) -> Result[list[Card], Card]:
    """Chapter 8. A Success with the hand after each card is played from it in turn,
    or a Failure with the first card that could not be.

    >>> play_all(card_list("QS 9C"), card_list("QS 4H"))
    <Failure: 4 of Hearts>
    """

    def step(so_far: Result[list[Card], Card], card: Card) -> Result[list[Card], Card]:
        return so_far.bind(lambda held: play_from(held, card))

    first: Result[list[Card], Card] = Success(hand)
    return reduce(step, cards, first)


@task(hint="The rest is a function of no arguments, which makes the stream from the next value.")
def stream_of(step: Callable[[int], int], first: int) -> Stream[int]:
    """Chapter 9. The endless stream of first, step(first), step(step(first)) and so on.

    >>> stream_of(lambda n: 2 * n, 3).rest().rest().first
    12
    """
    return Stream(first, lambda: stream_of(step, step(first)))


@task(
    when=lambda first, count: 0 <= count <= 30,
    hint="Take so many from an endless stream of seats, or use recursion.",
)
def dealers(first: Seat, count: int) -> list[Seat]:
    """Chapter 9. Who deals each of so many hands. The deal goes clockwise from the first.

    >>> dealers(Seat.WEST, 3)
    [Seat.WEST, Seat.NORTH, Seat.EAST]
    """
    return list(islice(iterate(lambda seat: seat.next, first), count))


@task(hint="Give find a lambda that is true when the law is false.")
def counterexample[A](law: Callable[[A], bool], cases: list[A]) -> Maybe[A]:
    """Chapter 10. The first case for which the law is false, if there is one.

    >>> counterexample(lambda n: n * n > n, [3, 2, 1, 0])
    <Some: 1>
    """
    return find(lambda case: not law(case), cases)


@task(
    when=lambda join, values: len(values) <= 3,
    hint="Try every choice of three values. The same value may be chosen more than once.",
)
def is_associative(
    join: Annotated[Callable[[int, int], int], more.JOINS], values: list[int]
) -> bool:
    """Chapter 10. Whether join(join(a, b), c) equals join(a, join(b, c)),
    for every a, b and c among the values.

    >>> is_associative(lambda a, b: a - b, [0, 1])
    False
    """
    triples = product(values, repeat=3)
    return all(join(join(a, b), c) == join(a, join(b, c)) for a, b, c in triples)


@task(hint="Add the counts, and add the sums.")
def combine(first: tuple[int, int], second: tuple[int, int]) -> tuple[int, int]:
    """Chapter 10. Two summaries as one. A summary is a count of scores, and their sum.

    >>> combine((3, 17), (1, 4))
    (4, 21)
    """
    return first[0] + second[0], first[1] + second[1]


@task(hint="Make each score a summary of one, and fold with combine from the empty summary.")
def summary(scores: list[int]) -> tuple[int, int]:
    """Chapter 10. The summary of some scores.

    >>> summary([13, 0, 4])
    (3, 17)
    """
    return reduce(combine, ((1, score) for score in scores), (0, 0))


@task(hint="Make a list of the cards of that suit. If it is empty, give the hand.")
def follow_suit(hand: list[Card], led: Suit) -> list[Card]:
    """Chapter 11. The cards of the suit led, in order, or the whole hand if it has none.

    >>> follow_suit(card_list("QS 4H"), Suit.HEARTS)
    [Card(Suit.HEARTS, Num(4))]
    """
    return [card for card in hand if card.suit == led] or hand


@task(
    forbid=("trick_winner",),
    hint="Give best_by the cards of the suit led. Then go round by that card's place.",
)
def taker(trick: Trick) -> Seat:
    """Chapter 11. Who played the highest card of the suit led. Aces are high.

    >>> taker(Trick(Seat.SOUTH, tuple(card_list("8C 7C 10C QD"))))
    Seat.NORTH
    """
    cards = list(trick.cards)
    best = best_by(lambda card: card.value, follow_suit(cards, cards[0].suit))
    return trick.leader.after(cards.index(best))


def _whole_tricks(leader: Seat, played: list[Card]) -> bool:
    return len(played) % 4 == 0 and len(set(played)) == len(played)


@task(
    when=_whole_tricks, cases=more.deals, hint="Scan the fours with taker, and drop the first seat."
)
def takers(leader: Seat, played: list[Card]) -> list[Seat]:
    """Chapter 11. Who took each trick. The cards are whole tricks in order of play, with no
    trump, and whoever takes one leads to the next.

    >>> takers(Seat.NORTH, card_list("2C AC 4C 5C 6H 7H 8H 2S"))
    [Seat.EAST, Seat.WEST]
    """

    def step(on_lead: Seat, cards: list[Card]) -> Seat:
        return taker(Trick(on_lead, tuple(cards)))

    leaders = list(accumulate(fours(played), step, initial=leader))
    return leaders[1:]


@task(when=_whole_tricks, cases=more.deals, hint="Pair tricks with takers: list(zip(...)).")
def hearts_taken(leader: Seat, played: list[Card]) -> list[int]:
    """Chapter 11. How many hearts North, East, South and West took, in that order.
    The cards are as for takers.

    >>> hearts_taken(Seat.NORTH, card_list("2C AC 4C 5H 6H 7H 8H 2S"))
    [0, 1, 0, 3]
    """
    won = list(zip(takers(leader, played), fours(played), strict=True))
    piles = [[card for by, cards in won if by == seat for card in cards] for seat in Seat]
    return [count_suit(pile, Suit.HEARTS) for pile in piles]


@task(cases=more.odd_piles, forbid=("trickfold.hearts",), hint="Fold, or count, with is_valid.")
def all_valid(cards: list[Card]) -> bool:
    """Chapter 12. Whether the pile is free of invalid cards, as an empty one is.

    >>> all_valid([Card(Suit.CLUBS, Num(2)), Card(Suit.CLUBS, Num(11))])
    False
    """
    return all(map(is_valid, cards))


@task(
    forbid=("trickfold.hearts", "card_score"), hint="Add up penalty over every card of each pile."
)
def table_score(piles: list[list[Card]]) -> int:
    """Chapter 12. The total penalty of all the piles together.

    >>> table_score([card_list("QS 4H"), card_list("JD")])
    4
    """
    return sum(map(penalty, concat(piles)))


@task(
    cases=more.tables,
    forbid=("trickfold.hearts", "card_score"),
    hint="Make one list of all the cards, with list(concat(piles)), and ask three questions.",
)
def is_fair(piles: list[list[Card]]) -> bool:
    """Chapter 12. Whether the piles hold 52 cards between them, all valid, and score 16 in all.

    >>> is_fair([card_list("QS 2H 3H 4H")])
    False
    """
    cards = list(concat(piles))
    return len(cards) == 52 and all_valid(cards) and table_score(piles) == 16


@task(forbid=("legal_plays",), hint="Unless leading, use follow_suit with led, and then trump.")
def may_play(hand: list[Card], led: Suit | None, trump: Suit | None) -> list[Card]:
    """Chapter 12. The cards that may be played, in the hand's order. The leader, for whom no suit
    is led, may play any. Otherwise: those of the suit led; failing that, trumps; or else any.

    >>> may_play(card_list("QS 4H"), Suit.CLUBS, Suit.HEARTS)
    [Card(Suit.HEARTS, Num(4))]
    """
    if led is None:
        return hand
    following = follow_suit(hand, led)
    return following if trump is None else follow_suit(following, trump)


@task(forbid=("trick_winner",), hint="Narrow the cards to the trumps, and then to the suit led.")
def winner(trick: Trick, trump: Suit | None) -> Seat:
    """Chapter 12. Who played the highest trump or, with none, the highest card of the suit led.

    >>> winner(Trick(Seat.SOUTH, tuple(card_list("8C 7C 10C QD"))), Suit.DIAMONDS)
    Seat.EAST
    """
    cards = list(trick.cards)
    trumps = cards if trump is None else follow_suit(cards, trump)
    best = best_by(lambda card: card.value, follow_suit(trumps, cards[0].suit))
    return trick.leader.after(cards.index(best))


@task(
    when=more.is_a_deal,
    cases=more.setups,
    forbid=("trickfold.bridge", "play_card", "play_out", "trick_winner", "legal_plays"),
    hint="Fold over the seeds. The state is the hands, the turn, the trick and the winners.",
)
def play_deal(
    hands: list[list[Card]], trump: Suit | None, leader: Seat, seeds: list[int]
) -> list[Seat]:
    """Chapter 12. Who takes each trick. The hands are North's, East's, South's and West's, and
    there is a seed for each card. In turn, a seat plays what pick gives of what it may play.

    >>> hands = [card_list("2C"), card_list("AC"), card_list("4H"), card_list("5C")]
    >>> play_deal(hands, Suit.HEARTS, Seat.NORTH, [0, 0, 0, 0])
    [Seat.SOUTH]
    """
    Table = tuple[list[list[Card]], Seat, list[Card], list[Seat]]

    def step(state: Table, seed: int) -> Table:
        held, turn, trick, winners = state
        card = pick(may_play(held[turn], trick[0].suit if trick else None, trump), seed)
        left = [discard(held[seat], card) if seat == turn else held[seat] for seat in Seat]
        if len(trick) < 3:
            return left, turn.next, [*trick, card], winners
        taken_by = winner(Trick(turn.next, (*trick, card)), trump)
        return left, taken_by, [], [*winners, taken_by]

    first: Table = hands, leader, [], []
    return fold(step, first, seeds)[3]


@task(sml_val=True, hint="Choose what a queue is. A tuple of its items will do, or a pair of them.")
def empty[A]() -> Queue[A]:
    """Chapter 13. A queue with nothing in it. It is marked together with push and pop.

    >>> pop(empty()) is None
    True
    """
    return Queue(())


@task(hint="Make a new queue, as with_card made a new hand.")
def push[A](queue: Queue[A], item: A) -> Queue[A]:
    """Chapter 13. A new queue, with the item at its back. The old queue stays as it was.

    >>> pop(push(empty(), "QS"))[0]
    'QS'
    """
    return Queue((*queue.items, item))


@task(hint="Deal with an empty queue first. Otherwise give a pair: an item, and a queue.")
def pop[A](queue: Queue[A]) -> tuple[A, Queue[A]] | None:
    """Chapter 13. The item at the front, and a queue of the rest. An empty queue gives None.

    >>> first, rest = pop(push(push(empty(), "QS"), "4H"))
    >>> first, pop(rest)[0]
    ('QS', '4H')
    """
    return (queue.items[0], Queue(queue.items[1:])) if queue.items else None
