"""The numbers that go over the wire. firmware/riglink/src/riglink/Protocol.h is the other end."""

from enum import Enum, IntEnum, IntFlag

VERSION = 2
NO_PIN = 0xFF

MARK = 0xD7  # in traffic, any other byte stands for itself
LONGEST_REPEAT = 0xF7


class Kind(bytes, Enum):
    """A reply has its request's letter in lower case."""

    HELLO = b"H"
    IDENTIFY = b"I"
    VALUE = b"V"
    START = b"S"
    RUN = b"R"
    DUMP = b"D"
    PAINT = b"P"
    MEMORY = b"M"
    BYE = b"B"
    TRAFFIC = b"t"
    STRANGER = b"?"
    REFUSAL = b"!"


class Option(IntFlag):
    """How the rig wants setup(), or a run of ticks, done."""

    NONE = 0
    LIVE = 1  # a person is playing: waits are kept, and the buttons are the board's own
    TAPPED = 2  # send what is written to the buses
    QUICK = 4  # save time in ways that the rig may have to undo, by running the ticks again
    MUTED = 8  # of the traffic, send only its checksums: the rig expects the same as before
    LOOKBACK = 16  # the traffic may point at earlier traffic


class Finding(IntEnum):
    """The bits of what a status says of its run."""

    HAS_DRAWN = 1
    CHANGED_UNSENT = 2  # in a quick run, the framebuffer changed on some tick that sent nothing
    CHANGED_UNDECLARED = 4  # the framebuffer changed on a tick when RIGLINK_CHANGED was false
    COPY_DIFFERS = 8  # what the traffic gives as a copy has another checksum than the framebuffer, which follows
    LOOKED_BACK = 16  # the traffic is in the steps that `Lookback` expands


class Token(IntEnum):
    """What may follow MARK, besides a count of bytes to repeat."""

    MARK = 0
    I2C = LONGEST_REPEAT + 1
    PINS = LONGEST_REPEAT + 2
    COPY = LONGEST_REPEAT + 3
    TIME = LONGEST_REPEAT + 4


class Answer(IntEnum):
    """To an I2C write."""

    ACKNOWLEDGED = 0
    NONE = 1
    TIMED_OUT = 2


class Low(IntEnum):
    """The bits of a PINS token: which of the panel's pins the chip pulls down, and which bit of a byte goes first."""

    DC = 1
    CS = 2
    RESET = 4
    BIT_FIRST = 8
