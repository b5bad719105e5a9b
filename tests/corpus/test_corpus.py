"""Real files, which are not part of the project. They are in `../shared/records/corpus`."""

import csv
from collections import Counter
from dataclasses import replace

import pytest
from toolz import groupby

from helpers import ROOT
from recorded import pieces, text_of, verdicts

CORPUS = ROOT.parent / "shared/records/corpus"
COLUMNS = "contract", "declarer", "tricks", "score_ns"
ILLEGAL = {"revoke", "not-in-hand", "illegal-call"}


def table(name):
    with (CORPUS / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


EXPECTED = groupby(lambda row: row["file"], table("expected.tsv"))
COUNTS = {row["file"]: int(row["games"]) for row in table("sources.tsv")}


def games(name):
    return [game.record for game in pieces((CORPUS / name).read_bytes()) if game.record]


@pytest.mark.parametrize("name", COUNTS)
def test_no_game_is_lost(name):
    assert len(games(name)) == COUNTS[name]


@pytest.mark.parametrize("name", EXPECTED)
def test_the_referee_agrees_with_a_separate_replay(name):
    for row, verdict in zip(EXPECTED[name], verdicts((CORPUS / name).read_bytes()), strict=True):
        for column, value in zip(COLUMNS, verdict, strict=False):
            assert row[column] in ("?", "" if value is None else str(value)), row
        # That replay plays on from hands of unequal sizes. We call the deal bad, and stop.
        kinds = {"not-in-hand" if kind == "bad-deal" else kind for kind in verdict[4:]}
        assert kinds & ILLEGAL == set(row["illegal"].split()), row


def test_exactly_the_marked_revokes_are_found_with_or_without_their_marks():
    texts = [file.read_bytes() for file in (CORPUS / "championship-1999").iterdir()]
    marked = Counter(
        (text, number)
        for text in texts
        for number, game in enumerate(text.split(b"[Event ")[1:])
        for _ in range(game.count(b"^R"))
    )
    assert marked.total() == 7
    for mark in (b"^R", b""):
        assert marked == Counter(
            (text, number)
            for text in texts
            for number, verdict in enumerate(verdicts(text.replace(b"^R", mark)))
            for _ in range(verdict.count("revoke"))
        )


@pytest.mark.parametrize("name", COUNTS)
def test_writing_keeps_every_game(name):
    originals, own = games(name), name[-3:].lower()
    said = [verdict[:4] for verdict in verdicts(text_of(originals, own))]
    assert said == [verdict[:4] for verdict in verdicts((CORPUS / name).read_bytes())]
    for before, after in zip(originals, pieces(text_of(originals, own)), strict=True):
        # PBN's writer fills in the tags that the moves imply; LIN's needs a call to comment on.
        filled = replace(after.record, tagged=before.tagged, comments=before.comments)
        too_long = any(len(tag.value) > 240 for tag in before.tags)  # for a line of PBN
        assert (replace(filled, tags=before.tags) if too_long else filled) == before
    other = {"pbn": "lin", "lin": "pbn"}[own]
    moved = [game.record for game in pieces(text_of(originals, other))]
    assert [game.hands for game in moved] == [game.hands for game in originals]
    if other == "pbn":
        assert [(g.calls, g.cards) for g in moved] == [(g.calls, g.cards) for g in originals]
        assert [verdict[:4] for verdict in verdicts(text_of(originals, other))] == said
