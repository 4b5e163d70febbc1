"""Declares a sketch's functions before they are used, as the Arduino IDE does.

It works on what the preprocessor made of the tabs, so that macros and `#if` are already dealt with.
"""

import codecs
import os
import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

# GCC's manual, "Preprocessor Output": the flag 1 enters a file, 2 returns to one, and 3 marks a system header.
LINE_MARKER = re.compile(rb'\n# \d+ "(.*)"([ \d]*)')

_NOT_CODE = re.compile(rb"""\n#.*|R"(\w*)\((?s:.*?)\)\1"|"(?:\\.|[^"\\\n])*"|(?<!\d)'(?:\\.|[^'\\\n])*'""")
_SIGNATURE = re.compile(
    rb"(?:__attribute__\s*\(\(.*?\)\)|[\w\s:<>,*&])+?(?<=[\s*&])(?!__attribute__)(\w+)\s*\([^=;{}]*\)\s*"
)
_NEEDS_NO_SEMICOLON = re.compile(rb"\)\s*(?:const|noexcept|->[^()]*)?\s*$|^(?:inline\s+)?namespace\b|^extern\s*$")
_TYPE = re.compile(rb"\b(?:struct|class|union|enum(?:\s+class)?|using|namespace)\s+(\w+)")
_TYPEDEF = re.compile(rb"\(\s*\*\s*(\w+)\s*\)[^{}]*$|(\w+)[\d\s\[\]]*;$")
_WORD = re.compile(rb"\w+")


class _Declaration(NamedTuple):
    """Whatever stands outside all braces: a function, a variable, a type."""

    start: int
    code: bytes
    head: bytes  # up to its first brace or its semicolon
    function: bytes | None  # the name, if it stands in a tab and looks like a function
    in_tab: bool

    @property
    def defines_function(self) -> bool:
        return self.function is not None and self.code.endswith(b"}")


def add_prototypes(text: bytes, tabs: Sequence[Path]) -> bytes:
    """Each goes before the function's first use, but after the types that it names, and adds no line."""
    declarations = list(_declarations(*_code(text, tabs)))
    first_uses: dict[bytes, int] = {}
    types: dict[bytes, int] = {}
    prototypes, among_functions = [], False
    for index, each in enumerate(declarations):
        if each.defines_function and each.function in first_uses:
            after_types = [types[word] + 1 for word in _WORD.findall(each.head) if word in types]
            place = declarations[max([first_uses[each.function], *after_types])].start
            head = LINE_MARKER.sub(b"", text[each.start : each.start + len(each.head)])
            prototypes.append((place, b" ".join(head.split()) + b"; "))
        among_functions |= each.defines_function
        if each.in_tab or among_functions:
            for word in set(_WORD.findall(each.code)) - {each.function}:
                first_uses.setdefault(word, index)
        for name in _types_of(each):
            types.setdefault(name, index)
    for place, prototype in sorted(prototypes, reverse=True):
        text = text[:place] + prototype + text[place:]
    return text


def _types_of(declaration: _Declaration) -> list[bytes]:
    names = [] if declaration.function else _TYPE.findall(declaration.head)
    if declaration.head.startswith(b"typedef") and (found := _TYPEDEF.search(declaration.code)):
        names.append(found[1] or found[2])
    return names


def _code(text: bytes, tabs: Sequence[Path]) -> tuple[bytes, list[int]]:
    """The text with strings and system headers blanked, and the places at which it leaves and enters the tabs."""
    names = {os.fsencode(tab) for tab in tabs}
    pieces, borders, start = [], list[int](), 0
    files = ["tab"]  # those that are open
    for marker in LINE_MARKER.finditer(text):
        piece, start = text[start : marker.start()], marker.start()
        pieces.append(b" " * len(piece) if files[-1] == "system" else piece)
        if b"1" in marker[2]:
            is_tab = codecs.escape_decode(marker[1])[0] in names
            files.append("tab" if is_tab else "system" if b"3" in marker[2] else "header")
        elif b"2" in marker[2] and len(files) > 1:
            files.pop()
        if (files[-1] == "tab") != (len(borders) % 2 == 0):
            borders.append(start)
    code = b"".join([b"\n", *pieces, text[start:]])
    return _NOT_CODE.sub(lambda found: b" " * len(found[0]), code)[1:], borders


def _declarations(code: bytes, borders: list[int]) -> Iterator[_Declaration]:
    depth, start, head = 0, 0, None
    for mark in re.finditer(rb"[{}();]", code):
        if head is None and not depth and mark[0] in b"{;":
            head = code[start : mark.start()].lstrip()
            start = mark.start() - len(head)
        depth += (mark[0] in b"{(") - (mark[0] in b"})")
        if depth or head is None:
            continue
        if mark[0] == b";" or (mark[0] == b"}" and _NEEDS_NO_SEMICOLON.search(head)):
            in_tab = bisect(borders, start) % 2 == 0
            signature = _SIGNATURE.fullmatch(head) if in_tab else None
            yield _Declaration(start, code[start : mark.end()], head, signature[1] if signature else None, in_tab)
            start, head = mark.end(), None
