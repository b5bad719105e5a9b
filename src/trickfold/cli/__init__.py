"""The `trickfold` command. Each subcommand has a module, which loads only when it is called."""

import gc
import sys
from importlib import import_module

import click

from trickfold.cli.signals import leave_tidily_on_signals
from trickfold.cli.terminal import give_up_on_output, prepare_streams, warn
from trickfold.files.directories import NoFiles

COMMANDS = {
    "bridge": "Deal and play the assignment's hand of bridge, at random.",
    "hearts": "Deal, pass and play a hand of Hearts.",
    "play": "Play any game, or watch it.",
    "advise": "Say what to bid or play at a real table.",
    "solve": "Count the tricks in an ending, with all four hands open.",
    "score": "Score the cards that Hearts players took.",
    "starter": "Write a starter file for an exercise, and its support files.",
    "cases": "Show an exercise's test cases, and their answers.",
    "check": "Grade .py and .sml solutions, or a whole class.",
    "site": "Write web pages on which students do an exercise in Python.",
    "audit": "Referee records of bridge, in PBN or LIN.",
    "convert": "Write a record of bridge as PBN or as LIN.",
    "simulate": "Play many hands, and count what happens.",
}
"""The summaries are here so that `--help` imports no command."""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"trickfold.cli.{cmd_name}_command").command
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="trickfold")
def trickfold() -> None:
    """A purely functional rules engine for trick-taking card games.

    The exit status is 0 if all is well, 1 if the input has a fault, and 2 if the command was
    used wrongly or the input could not be read.
    """


def main() -> None:
    gc.freeze()  # searching the loaded modules for garbage would take a tenth of a short run
    prepare_streams()
    leave_tidily_on_signals()
    try:
        status = trickfold.main(prog_name="trickfold", standalone_mode=False)
        sys.stdout.flush()
    except click.UsageError as error:
        error.show()
        status = 2
    except click.ClickException as error:
        warn(f"trickfold: {error.message}")
        status = 2
    except NoFiles as error:
        warn(f"trickfold: {error}")
        status = 2
    except SystemExit as leaving:  # click takes a closed pipe for status 1, which means a finding
        status = 2 if leaving.code == 1 else leaving.code
    except click.Abort, KeyboardInterrupt:
        status = 130
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            warn(f"trickfold: {error}")
        give_up_on_output()
        status = 2
    except Exception as error:
        from trickfold.cli.own import own_fault

        if not (fault := own_fault(error)):
            raise
        warn(f"trickfold: {fault}")
        status = 2
    sys.exit(status)
