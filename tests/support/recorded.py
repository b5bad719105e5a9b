"""Records for the tests and the benchmark: small ones to build on, and whole random boards."""

from random import Random

from returns.pipeline import is_successful

from trickfold import bridge, expect, records
from trickfold.records import Damaged, Outcome, Record, Tag

DEAL = '[Deal "N:AKQJT98765432... .AKQJT98765432.. ..AKQJT98765432. ...AKQJT98765432"]\n'
MD = "md|3SHDAKQJT98765432C,SHDCAKQJT98765432,SAKQJT98765432HDC,|"
BID = "mb|1S|mb|p|mb|p|mb|p|"


def modest_call(view, seed):
    """Mostly passes and low bids, which makes auctions of a usual length."""
    random, legal = Random(seed), view.auction.legal_calls
    return random.choice(legal[:6]) if random.random() < 0.5 else legal[0]


def played_record(seed):
    """A whole board, played by the engine, as PBN would state it."""
    board = bridge.Board(seed % 32 + 1)
    played = expect(bridge.play_board(board, seed, [modest_call] * 4))
    contract, state = played.auction.contract, played.state
    tagged = Outcome(bridge.Action.PASS)
    if contract:
        bid, tricks = bridge.Bid(contract.level, contract.strain), bridge.declarer_tricks(state)
        tagged = Outcome(bid, contract.doubling, contract.declarer, tricks)
    return Record(
        board=board.number,
        dealer=board.dealer,
        vulnerability=board.vulnerability,
        hands=bridge.draw_setup(seed).hands,
        calls=played.auction.calls,
        cards=state.played if state else (),
        tags=(Tag("Event", "Club night"), Tag("North", "Zoë"), Tag("West", "Bo")),
        tagged=tagged,
        score_ns=played.score_ns,
        leader=contract and contract.opening_leader,
    )


def text_of(games, to):
    return "".join(written.text for written in records.write(games, to))


def pieces(source):
    """Each game as a `Damaged`, which has no findings if it was read whole."""
    return [
        Damaged((), result.unwrap()) if is_successful(result) else result.failure()
        for result in records.read(source)
    ]


def only(source):
    (result,) = records.read(source)
    return expect(result)


def verdicts(source):
    """For each game: contract, declarer, tricks, score, and then the kind of each finding."""

    def verdict(game):
        report = records.referee(game.record)
        outcome, kinds = report.outcome, [f.kind.value for f in game.findings + report.findings]
        declarer = outcome.declarer and outcome.declarer.letter
        return outcome.name, declarer, outcome.tricks, report.score_ns, *kinds

    return [verdict(game) for game in pieces(source) if game.record]
