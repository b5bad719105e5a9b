"""Options that several commands share."""

import os
from collections.abc import Mapping

import click

from trickfold import Seat


def squeezed(name: str) -> str:
    return "".join(char for char in name.lower() if char not in " -_")


class Named[T](click.ParamType):  # type: ignore[type-arg]  # generic only from click 8.4
    """One of some values, by its name or another spelling, in any case."""

    name = "name"

    def __init__(self, names: Mapping[str, T], others: Mapping[str, T] | None = None) -> None:
        self.names = tuple(names)
        self.spellings = {squeezed(name): it for name, it in {**names, **(others or {})}.items()}

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str:
        return f"[{'|'.join(self.names)}]"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> T:
        spelling = squeezed(value)
        if spelling not in self.spellings:
            self.fail(f"{value!r} is not one of {', '.join(self.names)}", param, ctx)
        return self.spellings[spelling]


SEAT = Named({seat.name.lower(): seat for seat in Seat}, {s.letter.lower(): s for s in Seat})

LANGUAGE = Named({"py": "py", "sml": "sml"}, {"python": "py"})
EXERCISE_HELP = "EXERCISE is hearts, bridge, tutorial, or a .py file of your own."

seed_option = click.option(
    "--seed",
    type=int,
    default=lambda: int.from_bytes(os.urandom(5)),
    help="Any whole number. The same seed gives the same run.  [default: a new one]",
)
as_option = click.option("--as", "person", type=SEAT, help="Play this seat yourself.")
json_option = click.option("--json", "as_json", is_flag=True, help="Write JSON Lines.")
force_option = click.option("--force", is_flag=True, help="Replace an output file that exists.")
