"""DDS, called through endplay, as a reference evaluator for card play and contracts."""

from endplay import dds
from endplay.types import Card as EndplayCard
from endplay.types import Deal, Denom, Player, Vul

from trickfold import Seat, bridge, deal, expect, parse_card, replay_moves

STRAINS = {**{suit: Denom[suit.lower()] for suit in bridge.calls.STRAINS[:4]}, None: Denom.nt}
VULNERABILITIES = dict(zip(bridge.Vulnerability, (Vul.none, Vul.ns, Vul.ew, Vul.both), strict=True))


def format_card(card):
    return card.suit.letter + "23456789TJQKA"[card.value - 2]


def build_endplay_deal(hands):
    endplay_deal = Deal()
    for seat, hand in zip(Seat, hands, strict=True):
        endplay_deal[Player(seat)].extend([EndplayCard(format_card(card)) for card in hand])
    return endplay_deal


def solve_with_dds(state):
    """Return the remaining tricks that DDS finds for each legal card, in the format of `solve`."""
    hands = [
        [*state.hand(seat), *(c for player, c in state.trick.plays if player is seat)]
        for seat in Seat
    ]
    endplay_deal = build_endplay_deal(hands)
    endplay_deal.trump, endplay_deal.first = STRAINS[state.trump], Player(state.leader)
    for card in state.on_table:
        endplay_deal.play(format_card(card))
    tricks_by_card = dds.solve_board(endplay_deal)
    return {expect(parse_card(card.suit.name[0] + card.rank.abbr)): n for card, n in tricks_by_card}


def build_board_game(seed):
    return bridge.new_game(seed, bridge.Board(seed % 16 + 1))


def complete_auction(game, strategy):
    while not (game.state or game.is_over):
        game = expect(replay_moves(game, [strategy(game.view(game.turn), 0)]))
    return game


def iter_optimal_line(game):
    """Yield each state of DDS's optimal line, with the cost in tricks of every legal card."""
    while not game.is_over:
        legal = game.legal_moves
        tricks_by_card = solve_with_dds(game.state) if len(legal) > 1 else {legal[0]: 0}
        best = max(tricks_by_card, key=tricks_by_card.get)
        yield game, {card: tricks_by_card[best] - tricks for card, tricks in tricks_by_card.items()}
        game = game.apply_move(best)


def compute_table_and_par(seed):
    """Return declarer's tricks by (strain, seat), and North-South's par score."""
    seed_board = bridge.Board(seed % 16 + 1)
    table = dds.calc_dd_table(build_endplay_deal(deal(seed)))
    par = dds.par(table, VULNERABILITIES[seed_board.vulnerability], Player(seed_board.dealer)).score
    return {(s, seat): table[STRAINS[s], Player(seat)] for s in STRAINS for seat in Seat}, par


def compute_imps_from_par(game, table, par):
    contract = game.terms.auction.contract
    tricks = table[contract.strain, contract.declarer] if contract else 0
    score = bridge.score_ns(contract, game.terms.vulnerability, tricks) if contract else 0
    return abs(bridge.imps(score - par))
