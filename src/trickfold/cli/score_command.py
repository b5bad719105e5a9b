"""`trickfold score`"""

import json
from collections.abc import Sequence

import click

from trickfold import UnreadableCard, hearts
from trickfold.cli.files import read_text
from trickfold.cli.options import json_option
from trickfold.cli.terminal import warn
from trickfold.core.card import format_cards
from trickfold.files.text import printable
from trickfold.score_sheet import MOST_PLAYERS, Pile, doubts, read_sheet

MOST_FAULTS = 20


@click.command("score")
@click.argument("file")
@json_option
def command(file: str, as_json: bool) -> int:
    """Score the cards that Hearts players took.

    FILE (or - for standard input) has a line for each player, such as
    "Ann: QS 10h Jack of Diamonds". The exit status is 1 if anything is amiss.
    """
    sheet = read_sheet(read_text(file))
    for line in sheet.titles if not sheet.may_be_players else ():
        warn(f"{file}: line {line} has no cards, so it was skipped as a title")
    if not sheet.piles:
        raise click.ClickException(f"{file}: there are no players in this file")
    if any(pile.faults for pile in sheet.piles):
        return _refuse(file, sheet.piles)
    for line, doubt in doubts(sheet):
        raise click.ClickException(f"{file}: line {line}: {doubt} Give each player one line.")
    for pile in sheet.piles if len(sheet.piles) > 4 else ():
        if not pile.cards:
            said = f"{pile.name!r} was read as a player who took no cards; a title can start with #"
            warn(f"{file}: line {pile.line}: {said}")
    if len(sheet.piles) > MOST_PLAYERS:
        warn(f"{file}: each line was read as one player's cards, which makes {len(sheet.piles):,}")
    return _report(sheet.piles, as_json)


def _refuse(file: str, piles: Sequence[Pile]) -> int:
    faults = [(pile.line, fault) for pile in piles for fault in pile.faults]
    for line, fault in faults[:MOST_FAULTS]:
        warn(f"{file}: line {line}: {fault}")
    if len(faults) > MOST_FAULTS:
        warn(f"{file}: and {len(faults) - MOST_FAULTS} more")
    if not any(isinstance(fault, UnreadableCard) for _, fault in faults):
        return 1
    warn("A name ends with a colon, and a line that starts with # is skipped.")
    return 2


def _report(piles: Sequence[Pile], as_json: bool) -> int:
    players = [pile.cards for pile in piles]
    names = [pile.name or f"Player {number}" for number, pile in enumerate(piles, 1)]
    scores = list(map(hearts.total_score_of_card_list, players))
    count = hearts.total_card_count_for_all_players(players)
    complete = hearts.is_correct_total_of_cards(players)
    shenanigans = hearts.is_shenanigans_detected(players)
    amiss = hearts.discrepancies(players)
    if as_json:
        rows = zip(names, scores, players, strict=True)
        report = {
            "players": [{"name": name, "score": s, "cards": len(cards)} for name, s, cards in rows],
            "total_score": sum(scores),
            "card_count": count,
            "correct_total": complete,
            "shenanigans": shenanigans,
            "missing": list(map(str, amiss.missing)),
            "doubled": list(map(str, amiss.doubled)),
        }
        print(json.dumps(report))
    else:
        for name, score in zip(names, scores, strict=True):
            print(f"{printable(name)}: {score}")
        print(f"Cards: {count}" + ("" if complete else ", not 52"))
        verdict = f"yes, the points total {sum(scores)}, not 16" if shenanigans else "no"
        print(f"Shenanigans: {verdict}")
        for label, cards in (("Missing", amiss.missing), ("Doubled", amiss.doubled)):
            if cards:
                print(f"{label}: {format_cards(cards)}")
    return 1 if amiss else 0
