"""From what a player types to a view, or to the reason why no table can be in that position."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from returns.result import Failure, Result, Success
from toolz import unique

from trickfold.core.card import Card, format_cards
from trickfold.core.hand import Hand
from trickfold.core.seat import Seat
from trickfold.engine.events import CardsTransferred, list_transfer_events
from trickfold.engine.protocol import Move, format_move
from trickfold.engine.reducer import clear_history
from trickfold.engine.terms import AnyHand, AnyTerms
from trickfold.engine.transfers import FACE_DOWN
from trickfold.engine.upcard import UpcardTerms
from trickfold.engine.views import AnyView
from trickfold.position.book_notation import has_implicit_passes, tokenize_moves
from trickfold.position.known import NO_DEAL_FITS, NO_DUMMY, BadPosition, KnownCards
from trickfold.position.moves import ParsedMoves, parse_moves
from trickfold.position.play_checks import TypedPlay, has_possible_game

MAX_WORDS = 1000

NEEDS_HIDDEN_CARD = "this game's rules read a card that is hidden, so its position cannot be typed"


def view_from(
    game: AnyHand,
    seat: Seat,
    hand: Iterable[Card],
    moves: str | Iterable[Move] = (),
    *,
    upcard: Card | None = None,
    dummy: Iterable[Card] = (),
    passed: Iterable[Card] = (),
    received: Iterable[Card] = (),
    shown: Iterable[Card] = (),
) -> Result[AnyView, BadPosition]:
    """Return the view of `seat`, ready for `advise`. `game` gives only the rules and the dealer.

    `hand` and `dummy` may be as they were dealt, or what is left of them. `moves` are everyone's
    bids and then the play, as text or as values. A `?` stands for a secret bid. `upcard` is the
    first card that was turned up or shown, and `shown` has any others, in order.

    >>> from trickfold import cards_of, spades
    >>> hand = cards_of("AS KS 4S 2S AH 9H 3H KD 8D 2D JC 6C 5C")
    >>> view_from(spades.new_game(0), Seat.SOUTH, hand, "3 4 2 3 7H").unwrap().legal_moves
    (Card(Suit.HEARTS, Num(3)), Card(Suit.HEARTS, Num(9)), Card(Suit.HEARTS, Face.ACE))
    >>> view_from(spades.new_game(0), Seat.SOUTH, hand, "3 4 2 3 7H 2D")
    <Failure: move 6 (2D): South must follow suit with one of A♥ 9♥ 3♥>
    """
    terms = clear_history(game.current.terms)
    text = moves if isinstance(moves, str) else ""
    words = tokenize_moves(moves) if isinstance(moves, str) else list(map(format_move, moves))
    piles = {
        "hand": tuple(hand),
        "dummy": tuple(dummy),
        "pass": tuple(passed),
        "cards received": tuple(received),
        "upcard": (upcard,) if upcard else (),
    }
    shown_cards = (*piles["upcard"], *shown)
    if isinstance(terms, UpcardTerms):
        terms, shown_cards = replace(terms, upcard=upcard), shown_cards[len(piles["upcard"]) :]
    if len(words) > MAX_WORDS:
        return Failure(BadPosition(f"the moves are over the limit of {MAX_WORDS:,} words"))
    if terms.name == "bridge" and has_implicit_passes(text):
        advice = "write every seat's calls with spaces between, as in 1NT P 3NT"
        return Failure(BadPosition(f"a dash between two bids may hide a pass, so {advice}"))
    if error := next(
        _check_piles({**piles, "cards shown": tuple(unique(shown_cards))}, terms), None
    ):
        return Failure(BadPosition(error))
    typed = KnownCards(
        seat=Seat(seat),
        dealt=Hand([*piles["hand"], *piles["pass"]]),
        dummy=Hand(piles["dummy"]),
        passed=piles["pass"],
        received=piles["cards received"],
        shown=shown_cards,
    )
    try:
        return _parse_position(terms, typed, Hand(piles["hand"]), words)
    except AttributeError as failure:
        if failure.obj is not FACE_DOWN:
            raise
        return Failure(BadPosition(NEEDS_HIDDEN_CARD))


def _parse_position(
    terms: AnyTerms, typed: KnownCards, hand: Hand, words: Sequence[str]
) -> Result[AnyView, BadPosition]:
    known = _infer_dealt_cards(typed, terms, words)
    if error := next(_check_deal(known, terms), None):
        return Failure(BadPosition(error))
    return parse_moves(terms, known, words).bind(partial(_build_view, known, hand))


def _infer_dealt_cards(typed: KnownCards, terms: AnyTerms, words: Sequence[str]) -> KnownCards:
    """Return `typed`, with its cards divided into those dealt and those that came later.

    Only the moves show how many cards were picked up, and which of those played were the seat's. So
    they are parsed once on a guess: that any cards beyond a whole hand were picked up.
    """
    face_up = terms.face_up_at_first
    cards = [card for card in unique([*typed.passed, *typed.dealt]) if card not in face_up]
    guess = _split_cards(typed, cards, drawn_count=len(cards) - terms.cards_each)
    can_be_dealt = typed.seat in terms.seats and len(guess.dealt) <= terms.cards_each
    parsed = parse_moves(terms, guess, words).value_or(None) if can_be_dealt else None
    if parsed is None:
        return guess if words and _has_stock(terms) else _split_cards(typed, cards, drawn_count=0)
    arrivals = _list_arrivals(typed.seat, parsed.game.terms)
    drawn_count = sum(len(event.cards) for event in arrivals if event.transfer.is_drawn)
    state = parsed.game.state
    played = TypedPlay(parsed, guess, state).untyped_cards if drawn_count and state else []
    is_complete = len(cards) + len(played) >= terms.cards_each + drawn_count
    return _split_cards(typed, [*cards, *played], drawn_count if is_complete else 0)


def _split_cards(typed: KnownCards, cards: Sequence[Card], drawn_count: int) -> KnownCards:
    """Return `typed` with `cards` divided. No other seat saw the draws, so any cards will do."""
    received = typed.received or tuple(cards[max(len(cards) - drawn_count, 0) :])
    return replace(typed, dealt=Hand(cards) - Hand(received), received=received)


def _list_arrivals(seat: Seat, terms: AnyTerms) -> list[CardsTransferred]:
    """Return the transfers that have brought cards to `seat` from elsewhere."""
    transfers = list_transfer_events(terms.event_history.events)
    return [event for event in transfers if event.transfer.target == seat != event.transfer.source]


def _has_stock(terms: AnyTerms) -> bool:
    dealt_count: int = terms.cards_each * len(terms.seats)
    return len(terms.deck) > dealt_count


def _check_piles(piles: dict[str, tuple[Card, ...]], terms: AnyTerms) -> Iterator[str]:
    """Yield a message for each card in `piles` that cannot be there, whatever the moves."""
    for name, cards in piles.items():
        if duplicates := {card for card in cards if cards.count(card) > 1}:
            yield f"{format_cards(duplicates)} is in the {name} twice"
        if invalid := set(cards) - set(terms.deck):
            yield f"this game's deck has no {format_cards(invalid)}"
    if shared := set(piles["hand"]) & set(piles["dummy"]):
        yield f"{format_cards(shared)} cannot be in both the hand and the dummy"
    passed_on = set(piles["pass"]) & set(piles["cards received"])
    if passed_on and {transfer.at_once for transfer in terms.transfers} == {True}:
        yield f"{format_cards(passed_on)} cannot be in both the pass and the cards received"
    has_stock = _has_stock(terms)
    if isinstance(terms, UpcardTerms) and has_stock != bool(piles["upcard"]):
        yield "give the card that was turned up" if has_stock else "no card is left to turn up"


def _check_deal(known: KnownCards, terms: AnyTerms) -> Iterator[str]:
    if known.seat not in terms.seats:
        yield f"{known.seat} has no seat in this game"
    if len(known.dealt) > terms.cards_each:
        yield _describe_miscount(known, terms)
    chosen = [transfer for transfer in terms.transfers if transfer.is_chosen]
    expected = sum(transfer.count for transfer in chosen if transfer.target == known.seat)
    if known.received and expected and len(known.received) != expected and not _has_stock(terms):
        yield f"{known.seat} receives {expected} cards, and not {len(known.received)}"


def _describe_miscount(known: KnownCards, terms: AnyTerms) -> str:
    message = f"a hand has {terms.cards_each} cards, and this has {len(known.dealt)}"
    if known.passed or known.received:
        return f"{message}, with the cards that were passed and without those received"
    return f"{message}, without the upcard" if isinstance(terms, UpcardTerms) else message


def _build_view(known: KnownCards, hand: Hand, parsed: ParsedMoves) -> Result[AnyView, BadPosition]:
    """Return the seat's view, once the sampler has found a deal that fits it."""
    if error := next(_check_transfers(known, hand, parsed), None):
        return Failure(BadPosition(error))
    game = parsed.game
    if game.state and known.seat not in game.state.table.sitting_out:
        play = TypedPlay(parsed, known, game.state)
        play_error = next(play.find_errors(), None)
        return Failure(play_error) if play_error else Success(play.get_view(len(parsed.plays)))
    if known.dummy:
        return Failure(BadPosition(NO_DUMMY))
    if len(known.dealt) != game.terms.cards_each:
        return Failure(BadPosition(_describe_miscount(known, game.terms)))
    view = game.view(known.seat)
    return Success(view) if has_possible_game(view) else Failure(BadPosition(NO_DEAL_FITS))


def _check_transfers(known: KnownCards, hand: Hand, parsed: ParsedMoves) -> Iterator[str]:
    """Yield a message if a typed card is unused, or a card that the seat received is untyped."""
    (terms, _shuffle, locations), unused = parsed.progress
    seat = known.seat
    if unused.passed:
        yield f"{seat} cannot have passed or discarded {format_cards(unused.passed)} by now"
    if any(FACE_DOWN in event.cards for event in _list_arrivals(seat, terms)):
        yield f"give the cards that {seat} received or picked up"
    if early := Hand(unused.received) - locations[seat] - Hand(known.passed):
        yield f"{seat} cannot have received or picked up {early} by now"
    if unused.shown:
        yield f"this game has no upcard, or it has not shown {format_cards(unused.shown)} by now"
    selected = Hand(card for card in terms.bids if isinstance(card, Card))
    if missing := hand - locations[seat] - selected:
        yield f"{seat} cannot hold {missing} now"
