"""A seat's view as JSON, for a server to send."""

import json
from itertools import takewhile

from trickfold import Seat, bridge
from trickfold.advice.card_locations import count_location_sizes
from trickfold.advice.partial_states import list_partial_states
from trickfold.advice.sampling import possible_games
from trickfold.engine.card_play import get_terms
from trickfold.engine.events import CallMade
from trickfold.engine.protocol import NO_SCORES, Scores, format_move
from trickfold.engine.transfers import STOCK
from trickfold.engine.views import AnyView, GameStatus, View
from trickfold.saving.encoding import encode_value

_FACTS = ("seat", "hand", "legal_plays", "trick", "tricks", "tricks_won", "trump", "rules")


def view_json(view: AnyView) -> str:
    """Return `view` as JSON: its facts, terms and legal moves, the game's status, and its notes.

    >>> from trickfold import Seat, hearts
    >>> sent = json.loads(view_json(hearts.new_game(1).view(Seat.NORTH)))
    >>> sent["legal_moves"][:3], sent["turn"], sent["is_over"], sent["scores"]
    (['2C', '4C', 'JC'], 'north', False, [0, 0, 0, 0])
    """
    terms = get_terms(view)
    status = view.status or GameStatus(turn=view.seat if view.legal_moves else None)
    return json.dumps(
        {
            "turn": encode_value(status.turn),
            "is_over": status.is_over,
            "scores": list(status.scores or _compute_scores(view)),
            "last_hand": encode_value(status.last_hand),
            "hand_sizes": _count_hand_sizes(view),
            "stock_size": count_location_sizes(view, terms.event_history.events)[STOCK],
            "face_up": encode_value(terms.face_up),
            "open_hands": {
                encode_value(seat): encode_value(hand) for seat, hand in view.open_hands.items()
            },
            "calls_made": [_encode_call(event) for event in terms.call_events],
            **encode_value(terms),
            **{
                name: encode_value(getattr(view, name, None))
                for name in (*_FACTS, *_list_view_properties(view))
            },
            "legal_bids": list(map(format_move, view.legal_bids)),
            "legal_moves": list(map(format_move, view.legal_moves)),
            "notes": list(terms.notes(view)),
        }
    )


def _encode_call(event: CallMade) -> dict[str, object]:
    seat, call, cards_before = event
    return {"seat": encode_value(seat), "call": format_move(call), "cards_before": cards_before}


def _list_view_properties(view: AnyView) -> list[str]:
    """Return the properties that the class of `view` adds. Bridge's two classes share keys."""
    bridge_classes = bridge.View, bridge.BiddingView
    subclasses = takewhile(lambda cls: cls is not View, type(view).__mro__)
    classes = bridge_classes if isinstance(view, bridge_classes) else subclasses
    members = (member for cls in classes for member in vars(cls).items())
    return [name for name, value in members if isinstance(value, property)]


def _count_hand_sizes(view: AnyView) -> list[int]:
    """Return each seat's number of cards. A selected card counts until it is transferred."""
    sizes, players = (
        count_location_sizes(view, view.terms.event_history.events),
        [seat for seat, _ in view.plays],
    )
    idle = view.trick.sitting_out
    return [0 if seat in idle else sizes[seat] - players.count(seat) for seat in Seat]


def _compute_scores(view: AnyView) -> Scores:
    """Return the scores so far, computed from `view` alone so that they reveal no secret."""
    if not view.plays:
        return NO_SCORES
    try:
        return tuple(view.terms.scores(list_partial_states(view)[-1]))
    except Exception:
        # They need a hand or a bid that is hidden, so they must wait. But if they fail in a game
        # with no secrets too, that is a bug, and this lets it be seen.
        _ = next(possible_games(view, seed=0)).scores
        return NO_SCORES
