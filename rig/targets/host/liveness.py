"""Says why a host build is stuck, and tells that from a sketch that has finished."""

from rig.core.errors import CannotRun, DeviceFault, RigError
from rig.targets.host.harness import Harness
from rig.targets.unchanged import last_words


class Liveness:
    """One boot's."""

    def __init__(self, harness: Harness, serial: bytearray) -> None:
        self._harness, self._circuit, self._serial = harness, harness.circuit, serial
        self.in_setup = True
        self.refused_bytes = 0  # of the last allocation that failed
        self.finished_at: str | None = None

    def halted(self, place: str, *, owes_an_answer: bool) -> None:
        """It is in a loop that nothing can end. That is a fault, unless its work is done."""
        if self.in_setup and (trouble := self.trouble()):
            raise self.stuck(place, trouble)
        if self._circuit.displays and (owes_an_answer or not self._circuit.has_traffic):
            drawn = " since it last took input" if self._circuit.has_traffic else ""
            raise self.stuck(place, f"it has entered an endless loop, and has drawn nothing{drawn}")
        self.finished_at = place

    def trouble(self) -> str | None:
        return self.refusal() if self.refused_bytes else self._circuit.missing.why_stuck()

    def refusal(self) -> str:
        return f"malloc() of {self.refused_bytes} bytes failed, as it does on an ESP32 that has no PSRAM"

    def stuck(self, place: str, cause: str) -> RigError:
        circuit = self._circuit
        if circuit.panels_unused and circuit.missing.calls:
            return CannotRun(f"{circuit.missing.no_panel()}. It is stuck {place}{last_words(self._serial)}")
        return DeviceFault(f"the sketch is stuck {place}: {cause}{last_words(self._serial)}")
