"""Checks on the values of a parsed JSON or TOML file, with errors that name the place."""

import io
import os
import re
import reprlib
import tomllib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from rig.core.errors import BadInput, unknown

T = TypeVar("T")

MAX_TOML_BYTES = 1 << 20

_TOML_INTEGERS = range(-1 << 63, 1 << 63)
_ENDLESS_KEY = re.compile(r"(?:\. *+[\w\"'-][\w\"' -]*+){100}")  # tomllib's time and memory grow as the square
_MAX_NAME_BYTES, _MAX_PATH_BYTES = 255, 1024  # what common file systems allow

_KINDS = {
    int: "a whole number",
    str: "text",
    list: "a list",
    dict: "a table of names and values",
    bool: "true or false",
}


@contextmanager
def at(place: object) -> Iterator[None]:
    """Put `place` in front of any bad-input error raised inside."""
    try:
        yield
    except BadInput as error:
        raise BadInput(f"{place}: {error}") from None


def read_file(path: Path, limit: int) -> bytes:
    """The whole of a user's file, which may be at most `limit` bytes."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise BadInput(f"cannot be read: {error.strerror}") from None
    if len(data) > limit:
        raise BadInput(f"is larger than the limit of {limit >> 20} MB")
    return data


def read_text(path: Path, limit: int) -> str:
    """For a format that names no encoding. Its comments may be in any, so bytes that are not UTF-8 are replaced."""
    text = io.TextIOWrapper(io.BytesIO(read_file(path, limit)), "utf-8-sig", "replace").read()
    if "\0" in text:
        raise BadInput("is not UTF-8 text; save it as UTF-8")
    return text


def read_toml(path: Path) -> dict[str, Any]:
    try:
        text = read_file(path, MAX_TOML_BYTES).decode("utf-8-sig")
        if _ENDLESS_KEY.search(text):
            raise BadInput("has a key with more than the limit of 100 parts")
        top = tomllib.loads(text)
        _check_integers(top)
    except UnicodeDecodeError:
        raise BadInput("is not UTF-8 text; save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise BadInput(f"is not valid TOML: {error}") from None
    return top


def _check_integers(value: object) -> None:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            _check_integers(item)
    elif isinstance(value, int) and value not in _TOML_INTEGERS:
        raise BadInput("has a whole number of more than 64 bits")


def typed(value: object, kind: type[T], what: str) -> T:
    if type(value) is not kind:
        shown = reprlib.repr(value) if isinstance(value, dict | list) else repr(value)  # YAML's aliases can be vast
        raise BadInput(f"{what} must be {_KINDS.get(kind, kind.__name__)}, not {shown:.60}")
    return value


def file_name(value: object, what: str) -> str:
    """Text that the system will take as a path, whether or not there is such a file."""
    written = typed(value, str, what)
    with suppress(UnicodeEncodeError):
        data = os.fsencode(written)
        longest = max(map(len, data.replace(b"\\", b"/").split(b"/")))
        if b"\0" not in data and longest <= _MAX_NAME_BYTES and len(data) <= _MAX_PATH_BYTES:
            return written
    raise BadInput(f"{what} cannot be the name of a file: {written!a:.60}")


def whole(value: object, allowed: range, what: str) -> int:
    number = typed(value, int, what)
    if number not in allowed:
        raise BadInput(f"{what} is {number}, outside {allowed[0]} to {allowed[-1]}")
    return number


def name(value: object, what: str = "a name") -> str:
    """Names are compared without regard to letter case or surrounding space."""
    return typed(value, str, what).strip().lower()


def choice(value: object, valid: Collection[str], what: str) -> str:
    chosen = name(value, what)
    if chosen not in valid:
        raise unknown(what, value, valid)
    return chosen


def named(pairs: Iterable[tuple[str, T]]) -> dict[str, T]:
    """A table with lower-case keys, none of them given twice."""
    result: dict[str, T] = {}
    for key, value in pairs:
        if name(key) in result:
            raise BadInput(f"{key!r} is given twice")
        result[name(key)] = value
    return result


def table(value: object, what: str, keys: Collection[str] | None = None) -> dict[str, Any]:
    """A table with lower-case keys, all of them among `keys` if that is given."""
    result = named(typed(value, dict, what).items())
    for key in result if keys is not None else ():
        choice(key, keys or (), f"key in {what}")
    return result
