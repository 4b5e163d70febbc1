"""The `rig` command. A subcommand's module is imported only when it runs, which keeps start-up short."""

import gc
import os
import sys
import traceback
from importlib import import_module

import click

from rig.cli.streams import guard_streams
from rig.core.errors import CannotRun, RigError, missing_extra
from rig.core.text import printable

# Each is the `command` of the module of that name in this package.
COMMANDS = {
    "demo": "Test the bundled games with no hardware.",
    "hil": "Build, flash and test a connected board.",
    "replay": "Play a trace on a target, and judge every tick.",
    "frames": "Write a target's screens as PNG files, or as a GIF.",
    "record": "Save what a target shows as a capture.",
    "verify": "Check captures and bug traces against the models.",
    "play": "Play a game in the terminal, and save the trace.",
    "hunt": "Search for failures, and shrink them.",
    "diff": "Search for input on which two builds differ.",
    "explore": "Write a suite and a map of the firmware, with no model.",
    "shrink": "Cut a failing trace down.",
    "decode": "Read the screens in a photo, video or waveform.",
    "infer": "Recover a trace from a video or waveform.",
    "calibrate": "Fit a camera to a board's panel.",
    "build": "Build a game's firmware.",
    "emulate": "Serve an emulated board on a port.",
    "init": "Look at your own firmware, and write a rig.toml and a first test.",
    "doctor": "Check tools and ports.",
}
INTERRUPTED = 130


class Rig(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"rig.cli.{cmd_name}").command if cmd_name in COMMANDS else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """Also says so if an option is given twice, as click keeps the last and drops the others."""
        name, command, rest = super().resolve_command(ctx, args)
        words = [word.partition("=")[0] for word in rest]
        for option in command.params if command else ():
            single = isinstance(option, click.Option) and not (option.multiple or option.is_flag)
            if single and sum(word in option.opts for word in words) > 1:
                click.echo(f"rig: note: {option.opts[0]} is given more than once; only the last counts", err=True)
        return name, command, rest

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(cls=Rig, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="tickrig")
def rig() -> None:
    """Did the device show, on every tick, exactly what it should?

    Exit status: 0 match; 1 mismatch or broken rule; 2 bad input; 3 the rig could not run or could not see.
    """


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or numpy starts threads that spin, and that nothing here needs
    guard_streams()
    status = run(sys.argv[1:])
    gc.freeze()  # or Python spends a tenth of a short run on looking for garbage as it ends
    sys.exit(status)


def run(arguments: list[str]) -> int:
    """Run one command line, and return its exit status. A command gives its own status by returning it."""
    try:
        with missing_extra():
            return int(rig.main(arguments, "rig", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except click.Abort:
        return _fail("interrupted", INTERRUPTED)
    except RigError as error:
        return _fail(str(error), error.status)
    except OSError as error:
        return _fail(
            f"{error.filename}: {error.strerror}" if error.filename else str(error), 2 if error.filename else 3
        )
    except Exception:
        traceback.print_exc()  # left to Python it would exit 1, which means a mismatch
        return _fail("this is a bug in Tickrig, or in a model's code", CannotRun.status)


def _fail(message: str, status: int) -> int:
    click.echo(f"rig: {printable(message)}", err=True)
    return status
