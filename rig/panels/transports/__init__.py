"""The ways in which a controller's commands and data are framed on wires, one to a file."""

from rig.circuit import Wires
from rig.panels.display import PanelPart
from rig.panels.signals import Framing
from rig.panels.spec import PanelSpec, make_panel
from rig.panels.transports.backpack import Backpack
from rig.panels.transports.control_bytes import ControlBytes
from rig.panels.transports.data_command import DataCommandPin
from rig.panels.transports.latch import Latch
from rig.panels.transports.parallel import Parallel

_TRANSPORTS: dict[Framing, type[PanelPart]] = {
    Framing.CONTROL_BYTES: ControlBytes,
    Framing.DATA_COMMAND_PIN: DataCommandPin,
    Framing.LATCH: Latch,
    Framing.PARALLEL: Parallel,
    Framing.BACKPACK: Backpack,
}


def make_display(spec: PanelSpec, wires: Wires) -> PanelPart:
    """The part for a `[panel]` table. Raises BadInput for glass or pins that could not work."""
    return _TRANSPORTS[make_panel(spec).buses[spec.bus]](spec, wires)
