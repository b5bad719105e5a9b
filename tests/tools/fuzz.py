"""Fuzz one reader, and all that stands behind it. They may refuse, but never raise or hang.

pip install atheris; python tests/tools/fuzz.py pbn|lin|save SECONDS [FOLDER OF SAMPLES...]
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path[:0] = [str(Path(__file__).parents[1] / "support")]

import atheris
import chardet  # noqa: F401
from returns.pipeline import is_successful

import trickfold.core  # noqa: F401  (loaded first, so that only the floors above are instrumented)

with atheris.instrument_imports(include=["trickfold"]):
    from trickfold import Seat
    from trickfold.display import show
    from trickfold.records import referee
    from trickfold.saving import dumps, loads, view_json

    from recorded import pieces, played_record, text_of

FORMAT, SECONDS, *SAMPLES = sys.argv[1:]
OPENING = {"pbn": b'[a ""]', "lin": b"st||"}.get(FORMAT)  # which shows the format


def one_save(data):
    if is_successful(loaded := loads(data.decode(errors="replace"))):
        game = loaded.unwrap()
        assert loads(dumps(game)) == loaded
        view_json(game.view(Seat.NORTH)), show(game)


def one_record(data):
    found = [game.record for game in pieces(OPENING * (len(data) % 4 > 0) + data) if game.record]
    for record in found:
        referee(record)
    if len(data) % 8 == 1:  # writing is slow, and the readers matter most
        for to in ("pbn", "lin"):
            again = [game.record.hands for game in pieces(text_of(found, to))]
            assert again == [record.hands for record in found]


with TemporaryDirectory() as folder:
    if OPENING:
        for seed in range(8):
            Path(folder, str(seed)).write_bytes(text_of([played_record(seed)], FORMAT).encode())
    else:
        SAMPLES.append(str(Path(__file__).parents[1] / "saving/format-1"))
    flags = [f"-max_total_time={SECONDS}", "-timeout=5", "-max_len=2048"]
    atheris.Setup([sys.argv[0], *flags, folder, *SAMPLES], one_record if OPENING else one_save)
    atheris.Fuzz()
