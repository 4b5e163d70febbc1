"""Says why a host build is stuck, and tells that from a sketch that has finished. docs/host-build.md has the rules."""

from rig.core.errors import CannotRun, DeviceFault, RigError
from rig.targets.host.harness import Harness

_SCAN = 8  # a sketch that calls on more I2C addresses than this is listing them
_QUOTED = 200  # characters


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
        if self.refused_bytes:
            return self.refusal()
        circuit = self._circuit
        absent = [at for at in circuit.unanswered if at not in circuit.addresses]
        # A driver may try a device's other address, which differs in the lowest bit, before it finds the right one.
        missed = [f"{at:#04x}" for at in absent if at ^ 1 not in circuit.addresses or not circuit.has_traffic]
        if missed and len(absent) <= _SCAN:
            return f"nothing answers at I2C address {' or '.join(missed)}. If a part belongs there, add it to rig.toml"
        return None

    def refusal(self) -> str:
        return f"malloc() of {self.refused_bytes} bytes failed, as it does on an ESP32 that has no PSRAM"

    def stuck(self, place: str, cause: str) -> RigError:
        circuit = self._circuit
        if circuit.displays and not circuit.has_traffic and circuit.unanswered:
            return CannotRun(f"{circuit.no_panel()}. It is stuck {place}{self.last_words()}")
        return DeviceFault(f"the sketch is stuck {place}: {cause}{self.last_words()}")

    def last_words(self) -> str:
        printed = self._serial.decode(errors="replace").strip().splitlines()
        return f". It last printed {printed[-1][:_QUOTED]!r}" if printed else ""
