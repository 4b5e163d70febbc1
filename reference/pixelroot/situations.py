"""What can happen in the PixelRoot snake, beyond what can in any. A hunt reports which of these it reached."""

from collections.abc import Mapping

from reference.checks import ate, crashed, entered, restarted
from reference.players import Check


def situations(fastest_ms: int) -> Mapping[str, Check]:
    return {
        "a press inside a lock-out": lambda _, now: not now["held"].issubset(now["accepted"]),
        "a release inside a lock-out": lambda _, now: not now["held"].issuperset(now["accepted"]),
        "A held through a crash": lambda was, now: crashed(was, now) and "a" in now["accepted"],
        "a meal at top speed": lambda was, now: ate(was, now) and was["interval_ms"] == fastest_ms,
        "a score of 1000": lambda _, now: now["score"] >= 1000,
        "an invisible segment": lambda _, now: bool(now["invisible"]),
        "a crash into an invisible segment": lambda was, now: crashed(was, now) and entered(now) in now["invisible"],
        "a restart with invisible segments": lambda was, now: restarted(was, now) and bool(was["invisible"]),
    }
