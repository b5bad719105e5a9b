"""`trickfold audit`"""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import click

from trickfold.cli.options import json_option
from trickfold.cli.recorded import MOST_ALIKE, Entry, games_in, located, many, warnings_of
from trickfold.cli.terminal import progress, warn
from trickfold.files.directories import Found, expand
from trickfold.files.text import a_few, printable
from trickfold.records import Denomination, Finding, Report, referee
from trickfold.records.reading import NEITHER


@click.command("audit")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@json_option
def command(paths: Sequence[str], as_json: bool) -> int:
    """Referee records of bridge, in PBN or LIN.

    A PATH is a file, a folder of them, or - for standard input.

    The exit status is 1 if there is any finding, and 2 if a file could not be read.
    """
    files, rest = expand(paths, (".pbn", ".lin"))
    games, kinds, refusals = 0, Counter[str](), [str(found) for found in rest if found.is_failure]
    _tell_of(rest)
    sizes = [Path(file).stat().st_size if Path(file).is_file() else None for file in files]
    with progress("Auditing", None if None in sizes else sum(filter(None, sizes))) as advance:
        for file in files:
            try:
                for findings in _audit(file, as_json, advance):
                    games += 1
                    kinds.update(finding.kind for finding in findings)
            except click.ClickException as error:  # one bad file must not stop the rest
                warn(error.message)
                refusals.append(error.message)
    if not as_json:
        counts = ", ".join(f"{count} {kind}" for kind, count in kinds.most_common())
        said = f"{many(kinds.total(), 'finding')} ({counts})" if kinds else "no findings"
        print(f"{many(games, 'game')} in {many(len(files), 'file')}: {said}")
    # Among real records, a page that says "download failed" is only a file with no games.
    failed = [refusal for refusal in refusals if not (games and refusal.endswith(NEITHER))]
    return 2 if failed else 1 if kinds else 0


def _tell_of(unread: Sequence[Found]) -> None:
    """Whatever may hold records is named. Of other files, a few are, and the rest are counted."""
    others = []
    for found in unread:
        if found.is_failure or found.path.suffix.lower() in (".pbn", ".lin") or found.path.is_dir():
            warn(str(found))
        else:
            others.append(str(found.path))
    if others:
        warn(f"passed over, as not .pbn or .lin: {a_few(others, MOST_ALIKE)}")


def _audit(file: str, as_json: bool, advance: Callable[[int], None]) -> Iterator[Sequence[Finding]]:
    with warnings_of(file) as warn_of:
        for game in games_in(file, advance):
            report = referee(game.record)
            findings = sorted((*game.findings, *report.findings), key=lambda finding: finding.line)
            warn_of(report.warnings)
            if as_json:
                print(_as_json(game, report, findings))
            else:
                for finding in findings:
                    print(printable(located(game, finding)))
            yield findings


def _as_json(game: Entry, report: Report, findings: Sequence[Finding]) -> str:
    outcome = report.outcome
    return json.dumps(
        {
            "file": game.file,
            "game": game.number,
            "board": game.record.board,
            "contract": None if isinstance(outcome.bid, Denomination) else outcome.name,
            "declarer": outcome.declarer.letter if outcome.declarer else None,
            "tricks": outcome.tricks,
            "score_ns": report.score_ns,
            "findings": [vars(finding) for finding in findings],
        }
    )
