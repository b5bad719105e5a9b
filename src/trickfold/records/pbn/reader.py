"""From a PBN game's tags to a record. Each part is read as a value with its problems."""

import re
from collections.abc import Iterator

from returns.result import Result

from trickfold import Seat
from trickfold.records import spellings
from trickfold.records.findings import Finding, Kind, Noted, fault, quoted
from trickfold.records.following import auction_outcome, follow_calls
from trickfold.records.limits import Piece, bounded
from trickfold.records.pbn.sections import Moves, Section, order_of_play, section
from trickfold.records.pbn.tags import SECTIONS, Tagged, inherited, other_tags, tagged
from trickfold.records.pbn.tokens import games, opener, tokens
from trickfold.records.record import PLACES_OF_COMMENTS, Damaged, Hands, Outcome, Record, judged

_ALWAYS_FIELDS = {"Dealer", "Vulnerable", "Deal", "Declarer", "Contract", *SECTIONS}
_LETTERED = re.compile(r"S([^.]*)\.H([^.]*)\.D([^.]*)\.C([^.]*)")


def read_pbn(lines: Iterator[Piece]) -> Iterator[Result[Record, Damaged]]:
    return map(_record, inherited(map(tagged, bounded(lines, tokens, games, opener))))


def _record(game: Tagged) -> Result[Record, Damaged]:
    board, code = spellings.number(game.text("Board")), game.text("GameCode")
    if code.strip("?") and "bridge" not in code.lower():
        why = f"this game is {quoted(code)}, which is not bridge"
        other = Record(board, lines={"game": (game.line,)})
        return judged(other, [fault(game["GameCode"].line, why)])
    hands, of_deal = _hands(game)
    size = max(len(hand or ()) for hand in hands) or 13
    contract, of_contract = game.value("Contract", spellings.contract, "a contract")
    (declarer, of_declarer), (column, of_column) = _seat(game, "Declarer"), _seat(game, "Play")
    (auction, of_auction), (play, of_play) = section(game, "Auction"), section(game, "Play")
    (dealer, calls), of_calls = _calls(game, auction)

    said = contract or Outcome()
    agreed = said.bid and declarer and column in (None, declarer.next)
    bid = Outcome() if agreed else _as_bid(dealer, calls)
    leaders = [seat.next for seat in (declarer, bid.declarer) if seat]
    leader = column if column in leaders or not leaders else leaders[0]
    first = leader or Seat.NORTH  # with no seat named, any will do to read the rows
    start, of_start = _column(game["Play"].line, play, column or first, first, hands)
    order = order_of_play(play.cells, start, first, (said if said.bid else bid).trump, hands)
    cards, has_play = play.arranged(order, game.notes), leader and "Play" in game.entries

    tricks, of_result = _tricks(game, declarer or bid.declarer, size)
    score, of_score = _score(game, declarer or bid.declarer)
    vulnerable, of_side = game.value("Vulnerable", spellings.VULNERABILITIES.get, "a vulnerability")
    fields = {"Board": board, "Result": tricks, "Score": score}
    tags, of_tags = other_tags(game, _ALWAYS_FIELDS | {n for n in fields if fields[n] is not None})
    cited = {*auction.cited(game.notes), *play.cited(game.notes)}
    lines = {name: (entry.line,) for name, entry in game.entries.items()}
    record = Record(
        board=board,
        dealer=dealer,
        vulnerability=vulnerable,
        hands=hands,
        calls=calls.moves,
        cards=cards.moves,
        call_remarks=calls.remarks,
        card_remarks=cards.remarks,
        tags=tags,
        comments=(*game.comments, *(t for key, t in game.notes.items() if t and key not in cited)),
        tagged=Outcome(said.bid, said.doubling, declarer, tricks),
        score_ns=score,
        leader=leader if has_play else None,
        irregular=frozenset(name for name in ("Declarer", "Result") if "^" in game.text(name)),
        in_progress=bool(has_play) and "*" not in play.signs and len(cards.moves) < 4 * size,
        lines={**lines, "game": (game.line,), "Auction": calls.lines, "Play": cards.lines},
        skipped=frozenset([PLACES_OF_COMMENTS] if game.has_comments_among_moves else []),
        still_bidding=auction.signs == {"+"},
    )
    heading = *game.problems, *of_deal, *of_contract, *of_declarer, *of_column
    moves = *of_auction, *of_play, *of_calls, *of_start
    return judged(record, (*heading, *moves, *of_result, *of_score, *of_side, *of_tags))


def _seat(game: Tagged, name: str) -> Noted[Seat | None]:
    return game.value(name, spellings.SEATS.get, "a seat")


def _hands(game: Tagged) -> Noted[Hands]:
    what = spellings.NO_X if "X" in game.text("Deal").upper() else "a deal"
    deal, problems = game.value("Deal", _deal, what)
    return spellings.hands(*deal, game["Deal"].line) if deal else ((None,) * 4, problems)


def _deal(text: str) -> tuple[Seat, list[spellings.Cards]] | None:
    first, _, rest = text.partition(":")
    seat, written = spellings.SEATS.get(first.strip()), rest.replace(",", " ").split()
    suits = [found.groups() if (found := _LETTERED.fullmatch(h)) else h.split(".") for h in written]
    holdings = [() if hand == ["-"] else spellings.holding(hand) for hand in suits]
    known = [holding for holding in holdings if holding is not None]
    return (seat, known) if seat and len(known) == len(written) == 4 else None


def _calls(game: Tagged, auction: Section) -> Noted[tuple[Seat | None, Moves]]:
    """The dealer, and the calls without the dashes that stand for the seats before the dealer."""
    (dealer, of_dealer), (column, of_column) = _seat(game, "Dealer"), _seat(game, "Auction")
    cells, problems = auction.cells, [*of_dealer, *of_column]
    skips = {remark.place for remark in auction.remarks if remark.text == "^S"}
    dashes = next((place for place, call in enumerate(cells) if call or place in skips), None)
    if dashes is not None and column:
        if dealer and (dealer - column) % 4 <= dashes:
            dashes = (dealer - column) % 4
        elif dealer:
            why = f"{column.after(dashes)} calls first, but {dealer} is the dealer"
            problems.append(Finding(Kind.ILLEGAL_CALL, auction.lines[dashes], why, "call 1"))
        dealer = column.after(dashes)
    return (dealer, auction.arranged(range(dashes or 0, len(cells)), game.notes)), problems


def _as_bid(dealer: Seat | None, calls: Moves) -> Outcome:
    auction, _ = follow_calls(Record(dealer=dealer, calls=calls.moves, call_remarks=calls.remarks))
    return auction_outcome(auction)


def _column(line: int, play: Section, named: Seat, leader: Seat, hands: Hands) -> Noted[Seat]:
    """Any seat may head the columns. But the cards may show that the tag names the wrong one."""

    def fits(first: Seat) -> bool:
        row = enumerate(play.cells[:4])
        return all(card in (hands[first.after(place)] or ()) for place, card in row if card)

    if named is leader or fits(named) or not fits(leader):
        return named, []
    why = f"the Play tag says {named}, but the auction and the declarer put {leader} on lead"
    mended = f"the first column has {leader}'s cards, and was read so"
    return leader, [Finding(Kind.DECLARER_MISMATCH, line, f"{why}; {mended}")]


def _tricks(game: Tagged, declarer: Seat | None, size: int) -> Noted[int | None]:
    def read(text: str) -> dict[str, int] | None:
        sides = spellings.by_side(text)
        counts = sides and "+" not in text and all(0 <= count <= 13 for count in sides.values())
        return sides if counts else None  # +1 would be an overtrick, which PBN never writes

    sides, problems = game.value("Result", read, "a number of tricks")
    if sides and sum(sides.values()) > 13:
        why = f"the result {game.text('Result')} makes more than 13 tricks"
        problems = [Finding(Kind.RESULT_MISMATCH, game["Result"].line, why)]
    if not sides or "" in sides or not declarer:
        return (sides or {}).get(""), problems
    own, other = "NE"[declarer % 2], "EN"[declarer % 2]
    return sides[own] if own in sides else max(0, size - sides[other]), problems


def _score(game: Tagged, declarer: Seat | None) -> Noted[int | None]:
    """North and South's. A bare number is declarer's, and a split score cannot be checked."""
    signs = {"N": 1, "E": -1, "": (1, -1)[declarer % 2] if declarer else 0}
    sides, problems = game.value("Score", spellings.by_side, "a score")
    said = (sides or {}).items()
    scores = {signs[side] * n if signs[side] or n == 0 else None for side, n in said}
    return scores.pop() if len(scores) == 1 else None, problems
