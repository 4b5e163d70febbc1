"""Keeps other people's text harmless on a terminal."""


def printable(text: str) -> str:
    """The text with control characters, other than newline and tab, written out as escapes."""
    return "".join(c if c.isprintable() or c in "\n\t" else c.encode("unicode_escape").decode() for c in text)
