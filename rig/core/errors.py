"""Everything that the rig raises on purpose. Each error carries the exit status that it maps to."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec

# Optional packages, by the name that they are imported as, and the extra that brings each.
EXTRAS = {"cv2": "camera", "threadpoolctl": "camera", "playwright": "browser", "xdist": "all"}


class RigError(Exception):
    """Everything that the rig raises on purpose. Its message is meant for the user, and names the cause.

    `status` is its exit status: 2 for bad input, 3 if the rig could not run or see, and 1 for a fault in the firmware.
    `photo` is a JPEG of what a camera saw, if one was looking.
    """

    status = 3

    def __init__(self, message: str, photo: bytes | None = None) -> None:
        super().__init__(message)
        self.photo = photo


class BadInput(RigError):
    """A file, option or value that the user gave is wrong."""

    status = 2


class CannotWrite(BadInput):
    """An output could not be written: its folder is read-only, say, or the disk is full."""


class CannotRun(RigError):
    """A tool, port or board is missing, or is not fit for this run."""


class CannotSee(RigError):
    """The screen could not be read."""


class DeviceLost(RigError):
    """The device went silent, crashed or rebooted in the middle of a run."""


class LeftForBootloader(DeviceLost):
    """The firmware handed over to its bootloader on purpose. That ends a run, but a hunt does not call it a bug."""


class DeviceFault(RigError):
    """The device's code was caught doing wrong, whatever its screen shows: a script error, say."""

    status = 1


def has_extra(extra: str) -> bool:
    return all(find_spec(package) for package, its_extra in EXTRAS.items() if its_extra == extra)


@contextmanager
def missing_extra() -> Iterator[None]:
    """Name the extra that a failed import belongs to."""
    try:
        yield
    except ModuleNotFoundError as error:
        if (extra := EXTRAS.get(str(error.name).partition(".")[0])) is None:
            raise
        remedy = f"in its checkout, run pip install '.[{extra}]'"
        raise CannotRun(f"this needs Tickrig's extra {extra!r}; {remedy}") from None


def worst(statuses: Iterable[int]) -> int:
    """One exit status for several runs: a wrong device comes first, then bad input, then a rig that could not run."""
    return min((status for status in statuses if status), default=0)


def unknown(what: str, name: object, valid: Iterable[str]) -> BadInput:
    """The error for a name that is not among `valid`, with a suggestion and the list."""
    names = list(valid)
    close = difflib.get_close_matches(str(name), names, n=1)
    suggestion = f" Did you mean {close[0]!r}?" if close else ""
    return BadInput(f"unknown {what} {name!r}.{suggestion} Valid: {', '.join(names) or 'none'}")
