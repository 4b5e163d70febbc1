"""How the engine debounces its buttons."""

LOCKOUT_MS = 100


class Buttons:
    """Each button accepts a change of level at once, and is then not read until its lock-out has run down."""

    def __init__(self) -> None:
        self.held: frozenset[str] = frozenset()  # the accepted levels
        self.lockouts: dict[str, int] = {}  # the milliseconds left, for each button that has any

    def presses(self, held: frozenset[str], delta_ms: int) -> frozenset[str]:
        """Run one frame, and return the buttons that went from released to held on it."""
        if held == self.held and not self.lockouts:
            return frozenset()
        self.lockouts = {button: left - delta_ms for button, left in self.lockouts.items() if left >= delta_ms}
        changed = (held ^ self.held).difference(self.lockouts)
        self.held ^= changed
        self.lockouts |= dict.fromkeys(changed, LOCKOUT_MS)
        return changed & held

    def deaf(self, ms: int) -> frozenset[str]:
        """The buttons that cannot be pressed anew within this time."""
        return self.held.union(button for button, left in self.lockouts.items() if left >= ms)
