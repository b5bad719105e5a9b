"""Playing a contract: the opening lead, dummy, and claims."""

from typing import Any

from returns.result import Failure, Result, Success

from trickfold.bridge.calls import Contract
from trickfold.bridge.reasons import ImpossibleClaim
from trickfold.bridge.rules import LAWS, State, start
from trickfold.core.dealing import Deal
from trickfold.core.reasons import BadDeal
from trickfold.core.seat import Seat
from trickfold.core.state import TrickState


def start_contract(hands: Deal, contract: Contract) -> Result[State, BadDeal]:
    """Return the state before the opening lead against `contract`, under `LAWS`, or a `BadDeal`."""
    return start(hands, contract.strain, contract.opening_leader, LAWS)


def get_declarer(state: State) -> Seat:
    """Return the declarer, who sits on the opening leader's right."""
    return state.opening_leader.after(-1)


def declarer_tricks(state: State) -> int:
    """Return the number of tricks that declarer and dummy have won so far."""
    declarer, winners = get_declarer(state), state.winners
    return winners.count(declarer) + winners.count(declarer.partner)


def claim(state: State, tricks: int) -> Result[int, ImpossibleClaim]:
    """Return `tricks` as declarer's total, or a `Failure` if the completed tricks rule it out."""
    min_tricks = declarer_tricks(state)
    max_tricks = min_tricks + len(state.dealt[0]) - len(state.tricks)
    return (
        Success(tricks)
        if min_tricks <= tricks <= max_tricks
        else Failure(ImpossibleClaim(tricks, min_tricks, max_tricks))
    )


def get_card_chooser(state: TrickState[Any], seat: Seat) -> Seat:
    """Return the seat that chooses the cards of `seat`: under `LAWS`, declarer for dummy."""
    is_dummy = seat is state.opening_leader.next and state.rules == LAWS
    return seat.partner if is_dummy else seat
