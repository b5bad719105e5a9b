"""Parsing the typed moves. The bids go into the seat's history, and the plays are collected."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, product

from returns.result import Failure, Result, Success
from toolz import concat, unique

from trickfold.advice.card_locations import count_net_transfers
from trickfold.advice.partial_states import assume_deal
from trickfold.bridge.calls import PASS
from trickfold.core.card import Card, Suit
from trickfold.core.dealing import build_first_state
from trickfold.core.hand import EMPTY_HAND, Hand, Hands
from trickfold.core.notation import parse_card
from trickfold.core.results import Refused
from trickfold.core.seat import SEATS, Seat
from trickfold.engine.events import (
    get_events_during_play,
    list_transfer_events,
)
from trickfold.engine.protocol import Move, parse_move
from trickfold.engine.reducer import apply_bid, build_event_state
from trickfold.engine.rule_hooks import redact_terms
from trickfold.engine.shuffle import Shuffle
from trickfold.engine.terms import AnyHand, AnyTerms
from trickfold.engine.transfers import STOCK
from trickfold.engine.trick_game import build_bidding_game, build_playing_game, start_play
from trickfold.position.known import DRAWS_DURING_PLAY, BadPosition, KnownCards
from trickfold.position.silent_events import Progress, apply_silent_events

MAX_WORDS_PER_MOVE = 4
"""As in `order it up alone`."""

SECRET = "?"
"""The word for a bid that is hidden from the player."""


@dataclass(frozen=True)
class ParsedMoves:
    progress: Progress
    game: AnyHand
    """The game after the bids. If the play has begun, only its trump, rules and leader are real."""
    bid_count: int = 0
    plays: tuple[Move, ...] = ()
    latest: AnyHand | None = None
    """The game after `plays`, in which every seat holds every card. It tracks the turn."""


def parse_moves(
    terms: AnyTerms, known: KnownCards, words: Sequence[str]
) -> Result[ParsedMoves, BadPosition]:
    """Return the moves that `words` spell, or the first that no seat could have made."""
    hands = tuple(known.dealt if seat is known.seat else EMPTY_HAND for seat in SEATS)
    secret_count = 0
    try:
        parsed = _advance(Progress(build_event_state(terms, Shuffle(hands)), known), 0)
        while words:
            if words[0].upper() == "AP" and terms.name == "bridge":
                words = [*["Pass"] * _count_passes_to_end(parsed), *words[1:]]
            game = parsed.latest or _allow_any_bid(parsed.game, known)
            move, word_count = _parse_next_move(game, known.seat, words)
            number, text = parsed.bid_count + len(parsed.plays) + 1, " ".join(words[:word_count])
            secret_count += text == SECRET
            result = move.bind(partial(_apply_move, parsed, game))
            result = result.bind(partial(_check_secrets, secret_count, known.seat))
            if isinstance(result, Failure):
                return Failure(BadPosition(str(result.failure()), number, text[:40]))
            parsed, words = result.unwrap(), words[word_count:]
    except Refused as refusal:
        return Failure(BadPosition(str(refusal)))
    return Success(parsed)


def _advance(previous: Progress, bid_count: int) -> ParsedMoves:
    """Return the position after the silent events that follow `bid_count` typed bids."""
    progress = apply_silent_events(previous)
    if game := build_bidding_game(progress.state):
        return ParsedMoves(progress, game, bid_count)
    locations = (*_fill_hands(progress), *progress.state.locations[STOCK:])
    game = start_play(progress.state._replace(locations=locations))
    assert game.state
    every_card = (Hand(game.terms.deck),) * 4
    latest = _allow_any_call(restart_play(game, every_card, game.state.turn))
    return ParsedMoves(progress, game, bid_count, (), latest)


def _fill_hands(progress: Progress) -> Hands:
    """Return hands of the right sizes for the hook `start`. They never enter the history."""
    (terms, _shuffle, locations), own_seat = progress.state, progress.unused.seat
    spare = iter(Hand(terms.deck) - locations[own_seat])

    def fill(seat: Seat) -> Hand:
        size = terms.cards_each + count_net_transfers(seat, terms.event_history.events)
        known = Hand(islice(locations[seat], size)) if seat is own_seat else EMPTY_HAND
        return known | Hand(islice(spare, size - len(known)))

    return tuple(fill(seat) if seat in terms.seats else EMPTY_HAND for seat in SEATS)


def restart_play(game: AnyHand, hands: Sequence[Hand], leader: Seat) -> AnyHand:
    """Return `game` as its play begins, with `hands`, which may share cards, and `leader`."""
    assert game.state
    table, event_state = game.state.table, game.event_state
    state = build_first_state(tuple(hands), table.trump, leader, table.rules, table.sitting_out)
    locations = (*hands, *event_state.locations[STOCK:])
    return build_playing_game(event_state._replace(locations=locations), state)


def _list_probe_hands(terms: AnyTerms) -> list[Hand]:
    """Return the deck, and each suit alone. One has any card, or void, that a move needs."""
    deck = Hand(terms.deck)
    return [hand for hand in (deck, *map(deck.of_suit, Suit)) if hand]


def _allow_any_bid(game: AnyHand, known: KnownCards) -> AnyHand:
    """Return `game` with every bid legal that some hand allows, if the bidder's is unknown."""
    is_known = game.turn is known.seat and len(known.dealt) == game.terms.cards_each
    if is_known or game.is_over or game.terms.pending_transfer:
        return game
    bids = concat(map(game.terms.legal_bids, _list_probe_hands(game.terms)))
    return replace(game, other_legal_moves=tuple(unique([*game.other_legal_moves, *bids])))


def _allow_any_call(game: AnyHand) -> AnyHand:
    """Return `game` with every call legal that some hand allows."""
    assert game.state
    states = [assume_deal(game.state, (hand,) * 4) for hand in _list_probe_hands(game.terms)]
    calls = concat(game.terms.legal_calls(state) for state in states if state.hand(state.turn))
    return replace(game, other_legal_moves=tuple(unique(calls)))


def _count_passes_to_end(parsed: ParsedMoves) -> int:
    """Return the passes that "all pass" means. It is one at least, to be refused in the play."""
    if parsed.latest or parsed.game.is_over:
        return 1
    passed = _apply_bid(parsed, PASS)
    return 1 if passed.latest or passed.game.is_over else 1 + _count_passes_to_end(passed)


def _parse_next_move(
    game: AnyHand, seat: Seat, words: Sequence[str]
) -> tuple[Result[Move, object], int]:
    """Return the move that the longest prefix of `words` spells, and the length of that prefix."""
    if words[0] == SECRET and not game.state:
        return _choose_secret_bid(game, seat), 1
    longest = 1 if words[0].lower() == "pass" else min(MAX_WORDS_PER_MOVE, len(words))
    for length, separator in product(range(longest, 1, -1), " -"):
        move = parse_move(game, separator.join(words[:length]))
        is_early_card = isinstance(move.value_or(None), Card) and not game.state  # `3 hearts`
        if isinstance(move, Success) and not is_early_card:
            return move, length
    if game.state and len(words) > 1:
        card = parse_card(words[0] + words[1])  # such as `7 hearts`
        if isinstance(card, Success):
            return card, 2
    return parse_move(game, words[0]), 1


def _choose_secret_bid(game: AnyHand, seat: Seat) -> Result[Move, object]:
    """Return any legal bid that is hidden from `seat`, for the game's hooks to read."""

    def is_hidden(bid: Move) -> bool:
        terms = apply_bid(game.event_state, game.turn or seat, bid).terms
        return redact_terms(terms, seat).bids[-1] is None

    hidden = filter(is_hidden, game.other_legal_moves)
    return next(map(Success, hidden), Failure(f"this bid is no secret from {seat}"))


def _check_secrets(count: int, seat: Seat, parsed: ParsedMoves) -> Result[ParsedMoves, object]:
    """Return `parsed` unless a bid that was chosen for one of `count` secrets would be shown."""
    if count and redact_terms((parsed.latest or parsed.game).terms, seat).bids.count(None) < count:
        return Failure(f"this shows {seat} a secret bid, so write that bid in the place of its ?")
    return Success(parsed)


def _apply_move(parsed: ParsedMoves, game: AnyHand, move: Move) -> Result[ParsedMoves, object]:
    """Return `parsed` after `move`. `game` has every move that the seat on turn might make."""
    if game.is_over:
        return Failure("the hand is over" if parsed.latest else "the game is over")
    if parsed.latest:
        return _apply_card_or_call(parsed, game, move)
    if game.is_legal(move):
        return Success(_apply_bid(parsed, move))
    if isinstance(move, Card) and game.terms.pending_transfer:
        return Failure(f"before the play, give what {game.turn} passed or discarded")
    return Failure(game.explain_illegal_move(move))


def _apply_bid(parsed: ParsedMoves, bid: Move) -> ParsedMoves:
    (state, unused), seat = parsed.progress, parsed.game.turn
    assert seat is not None
    return _advance(Progress(apply_bid(state, seat, bid), unused), parsed.bid_count + 1)


def _apply_card_or_call(
    parsed: ParsedMoves, game: AnyHand, move: Move
) -> Result[ParsedMoves, object]:
    if not (isinstance(move, Card) or game.is_legal(move)):
        return Failure(game.terms.objection_to_call(move, game.state))
    following = game.apply_move(move)
    transfers = list_transfer_events(get_events_during_play(following.terms.event_history.events))
    if any(transfer.is_drawn or transfer.source != transfer.target for transfer, *_ in transfers):
        return Failure(DRAWS_DURING_PLAY)
    return Success(replace(parsed, plays=(*parsed.plays, move), latest=_allow_any_call(following)))
