"""The parts that rig.toml can name, one to a file. docs/parts.md describes them."""

from rig.circuit import Part
from rig.parts.button import Button
from rig.parts.buzzer import Buzzer
from rig.parts.dht import Dht11, Dht22
from rig.parts.ds1307 import Ds1307
from rig.parts.ds3231 import Ds3231
from rig.parts.encoder import Encoder
from rig.parts.joystick import Joystick
from rig.parts.keypad import Keypad
from rig.parts.led import Led, Probe
from rig.parts.light_sensor import LightSensor
from rig.parts.potentiometer import Potentiometer
from rig.parts.switch import Switch

PARTS: dict[str, type[Part]] = {
    "button": Button,
    "buzzer": Buzzer,
    "dht11": Dht11,
    "dht22": Dht22,
    "ds1307": Ds1307,
    "ds3231": Ds3231,
    "encoder": Encoder,
    "joystick": Joystick,
    "keypad": Keypad,
    "led": Led,
    "light-sensor": LightSensor,
    "pin": Probe,
    "potentiometer": Potentiometer,
    "switch": Switch,
}
