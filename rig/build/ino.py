"""Turns the tabs of a sketch into C++, as the Arduino IDE does."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

_NOT_CODE = re.compile(r"""//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|^[ \t]*#(?:\\\n|.)*""", re.M)
_SIGNATURE = re.compile(r"(?!template\b)\w[\w\s:<>,*&]*?[\s*&](\w+)\s*\([^=;{}]*\)")


def to_cpp(tabs: Sequence[Path]) -> str:
    """The tabs in a row, with a declaration of each function that is used above its definition."""
    texts = [tab.read_text(encoding="utf-8-sig", errors="surrogateescape") for tab in tabs]
    codes = [_NOT_CODE.sub(lambda found: " " * len(found[0]), text) for text in texts]
    above, declarations, first = "", "", None
    for index, code in enumerate(codes):
        for start, function in _functions(code):
            first = first or (index, start)
            if re.search(rf"\b{function[1]}\b", above + code[:start]):
                declarations += f"{' '.join(function[0].split())}; "
        above += code
    if first:  # on the line of the first function, so that errors keep their line numbers
        index, start = first
        texts[index] = texts[index][:start] + declarations + texts[index][start:]
    marks = (f"#line 1 {json.dumps(str(tab), ensure_ascii=False)}\n" for tab in tabs)
    return "#include <Arduino.h>\n" + "".join(f"{mark}{text}\n" for mark, text in zip(marks, texts, strict=True))


def _functions(code: str) -> list[tuple[int, re.Match[str]]]:
    """Where each function outside all braces starts, with its signature."""
    found, depth, start = [], 0, 0
    for mark in re.finditer(r"[{};]", code):
        if mark[0] == "{" and not depth:
            head = code[start : mark.start()].lstrip()
            if signature := _SIGNATURE.fullmatch(head.rstrip()):
                found.append((mark.start() - len(head), signature))
        depth += {"{": 1, "}": -1, ";": 0}[mark[0]]
        start = mark.end()
    return found
