from dataclasses import replace
from itertools import product

import pytest
from endplay.parsers import lin, pbn
from endplay.types import Contract, Denom, Penalty, Player, Vul

from trickfold import Seat, Suit, bridge, expect, parse_card
from trickfold.records import Remark

from recorded import played_record, text_of

DENOMS = {**{suit: Denom[suit.lower()] for suit in Suit}, None: Denom.nt}
PENALTIES = dict(zip(bridge.Doubling, Penalty, strict=True))


def test_duplicate_scores_match_endplay():
    results = list(product(range(1, 8), DENOMS, PENALTIES, (False, True), range(14)))
    assert len(results) == 2940
    for level, strain, doubling, vulnerable, tricks in results:
        endplay_contract = Contract(
            level=level,
            denom=DENOMS[strain],
            declarer=Player.north,
            penalty=PENALTIES[doubling],
            result=tricks - 6 - level,
        )
        contract = bridge.Contract(level, strain, doubling, Seat.NORTH)
        expected = endplay_contract.score(Vul.both if vulnerable else Vul.none)
        assert bridge.duplicate_score(contract, vulnerable, tricks) == expected, (contract, tricks)


@pytest.mark.parametrize(("output_format", "reader"), [("pbn", pbn), ("lin", lin)])
def test_endplay_parses_written_records(output_format, reader):
    alerts = Remark(0, "alert"), Remark(0, "note", 'say "more"'), Remark(2, "alert")
    games = [
        replace(game, cards=game.cards[: 52 - seed % 30], call_remarks=alerts, comments=("Well!",))
        for seed, game in enumerate(map(played_record, range(120)))
    ]
    boards = reader.loads(text_of(games, output_format))
    for game, board in zip(games, boards, strict=True):
        assert (board.board_num, board.dealer) == (game.board, Player(game.dealer))
        assert [set(map(convert_endplay_card, board.deal[player])) for player in Player] == [
            hand.cards for hand in game.hands
        ]
        assert tuple(map(convert_endplay_call, board.auction)) == game.calls
        assert tuple(map(convert_endplay_card, board.play)) == game.cards


def convert_endplay_card(card):
    return expect(parse_card(card.rank.abbr + card.suit.name[0]))


def convert_endplay_call(call):
    if hasattr(call, "level"):
        return bridge.Bid(call.level, next(s for s in DENOMS if DENOMS[s] is call.denom))
    return dict(zip(Penalty, bridge.Action, strict=True))[call.penalty]
