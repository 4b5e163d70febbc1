"""Walks a graph whose nodes are addresses."""

from collections.abc import Callable, Container, Iterable


def reach(starts: Iterable[int], neighbours: Callable[[int], Iterable[int]], avoid: Container[int] = ()) -> list[int]:
    """The starts and all that they lead to, nearest first."""
    found = [at for at in dict.fromkeys(starts) if at not in avoid]
    seen = set(found)
    for at in found:
        for neighbour in neighbours(at):
            if neighbour not in seen and neighbour not in avoid:
                seen.add(neighbour)
                found.append(neighbour)
    return found
