"""`trickfold audit` and `trickfold convert`."""

import json
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from helpers import run_trickfold
from recorded import BID, DEAL, MD, only

GOOD = f"{MD}ah|Board 5|sv|n|{BID}mc|12|\n"
BAD = f"{MD}ah|Board 6|{BID}\npc|SA|\n"


def test_findings_have_their_place_and_a_summary(tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep/a.LIN").write_text(GOOD + BAD)
    (tmp_path / "b.pbn").write_text(f"{DEAL}\nProduced 1 hands\n")
    (tmp_path / "notes.txt").write_text("not a record")
    done = run_trickfold("audit", ".", cwd=tmp_path)
    assert (done.returncode, done.stdout.splitlines()) == (
        1,
        [
            "deep/a.LIN:3: board 6, trick 1: East does not hold the Ace of Spades",
            "3 games in 2 files: 1 finding (1 not-in-hand)",
        ],
    )
    assert done.stderr.splitlines() == [
        "passed over, as not .pbn or .lin: notes.txt",
        "b.pbn:3: warning: skipped stray text: 'Produced 1 hands'",
    ]


def test_json():
    done = run_trickfold("audit", "--json", "-", stdin=GOOD + BAD + MD + "mb|p|" * 4)
    first, second, third = map(json.loads, done.stdout.splitlines())
    assert first == {
        **{"file": "-", "game": 1, "board": 5, "contract": "1S", "declarer": "N"},
        **{"tricks": 12, "score_ns": 230, "findings": []},
    }
    assert (second["tricks"], second["findings"][0]["kind"]) == (None, "not-in-hand")
    assert list(third.values())[1:] == [3, None, "Pass", None, None, 0, []]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("content", "alone", "beside", "message"),
    [
        (b"% PBN 2.1\n", 0, 0, "there are no games"),
        (b"Fetch failed", 2, 0, "there are no games"),
        (b"PK\3\4\0\0", 2, 2, "binary file"),
        (None, 2, 2, "No such file"),
    ],
)
def test_a_file_without_games_says_so_and_stops_no_other(tmp_path, content, alone, beside, message):
    if content:
        (tmp_path / "odd").write_bytes(content)
    assert run_trickfold("audit", tmp_path / "odd").returncode == alone
    done = run_trickfold("audit", tmp_path / "odd", "-", stdin=GOOD)
    assert (done.returncode, done.stdout) == (beside, "1 game in 2 files: no findings\n")
    assert message in done.stderr
    assert run_trickfold("convert", "odd", "--to", "lin", "-o", "new", cwd=tmp_path).returncode == 2
    assert not (tmp_path / "new").exists()


def test_a_record_cannot_command_the_terminal():
    assert "\x1b" not in run_trickfold("audit", "-", stdin=f"{MD}mb|\x1b[2J|").stdout


def test_convert_names_its_losses_and_never_overwrites(tmp_path):
    out = tmp_path / "out.pbn"
    done = run_trickfold("convert", "-", "--to", "pbn", "-o", out, stdin=GOOD + "zz|1|")
    assert (done.returncode, done.stderr) == (0, "-: dropped the zz key (1 game)\n")
    written = out.read_bytes()
    assert run_trickfold("convert", out, "--to", "lin", "-o", out).returncode == 2
    assert out.read_bytes() == written
    assert only(run_trickfold("convert", out, "--to", "lin").stdout) == only(GOOD)
    assert run_trickfold("convert", out, "--to", "lin", "-o", out, "--force").returncode == 2
    assert out.read_bytes() == written


def test_a_replaced_file_keeps_its_mode_and_its_links(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    assert (
        run_trickfold("convert", "-", "--to", "lin", "-o", link, "--force", stdin=GOOD).returncode
        == 0
    )
    assert (link.is_symlink(), real.stat().st_mode & 0o777) == (True, 0o600)
    assert only(real.read_bytes()) == only(GOOD)


@pytest.mark.slow
@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_no_draft(tmp_path, ending):
    command = [
        sys.executable,
        "-m",
        "trickfold",
        "convert",
        "-",
        "--to=pbn",
        "-o",
        tmp_path / "new",
    ]
    with subprocess.Popen(command, stdin=-1, stderr=-1) as child:
        child.stdin.write((GOOD * 3 + f"nt|{'x' * 9999}|\n{GOOD}" * 500).encode())
        while not list(tmp_path.iterdir()):
            assert child.poll() is None
        child.send_signal(ending)
        assert (child.stderr.read(), child.wait()) == (b"", 128 + ending)
        with suppress(BrokenPipeError):
            child.stdin.close()
    assert list(tmp_path.iterdir()) == []


def test_what_cannot_be_read_in_a_folder_is_named(tmp_path):
    (tmp_path / "a.lin").write_text(GOOD)
    (tmp_path / "gone.pbn").symlink_to("nowhere")
    subprocess.run(["mkdir", "-p", "deep/" * 1100], cwd=tmp_path, check=True)
    done = run_trickfold("audit", ".", cwd=tmp_path)
    subprocess.run(["rm", "-r", "deep"], cwd=tmp_path, check=True)
    assert (done.returncode, done.stdout) == (2, "1 game in 1 file: no findings\n")
    assert "gone.pbn: No such file" in done.stderr and "deep: File name too long" in done.stderr


def test_a_repeated_warning_is_counted():
    done = run_trickfold("audit", "-", stdin="".join(f"{DEAL}\nhand {n}\n\n" for n in range(40)))
    assert len(done.stderr.splitlines()) == 6 and "and 35 more warnings" in done.stderr


def test_convert_keeps_the_readable_part_of_a_damaged_game():
    done = run_trickfold("convert", "-", "--to", "pbn", stdin=GOOD.replace("sv|n", "sv|x"))
    assert (done.returncode, done.stderr) == (1, "-:1: board 5: 'x' is not a vulnerability\n")
    assert only(done.stdout).tagged.name == "1S"


def test_a_link_to_a_folder_counts_no_game_twice(tmp_path):
    (tmp_path / "2024").mkdir()
    (tmp_path / "2024/a.pbn").write_text(DEAL)
    (tmp_path / "latest").symlink_to("2024")
    done = run_trickfold("audit", tmp_path)
    assert "1 game in 1 file" in done.stdout and "the same file as" in done.stderr


def test_a_game_that_is_not_bridge_is_not_converted():
    games = '[Board "1"]\n[GameCode "Spades"]\n\n[Board "2"]\n[Dealer "E"]\n'
    done = run_trickfold("convert", "-", "--to", "pbn", stdin=games)
    assert done.returncode == 1 and "not bridge" in done.stderr
    assert '[Board "2"]' in done.stdout and '[Board "1"]' not in done.stdout
