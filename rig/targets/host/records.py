"""What passes between the rig and a host build's process. firmware/host/chip/records.h says what each one holds."""

import struct
from enum import IntEnum

SECOND = 1_000_000_000  # times are nanoseconds
MS = SECOND // 1000

RECORD = struct.Struct("<IIQQQQ")  # kind, size, time, until, a, b
LOG_HEAD = struct.Struct("<QQ")  # used, now
LOG_BYTES = 1 << 20
BLOCKS, BLOCK_BYTES = 1 << 16, 4
SETUP = struct.Struct("<10Q")
PINS_READ = struct.Struct("<5Q")


class Report(IntEnum):
    TICK = 0
    PINS = 1
    PINS_READ = 2
    BUS_USED = 3
    SPI = 4
    I2C_WRITE = 5
    I2C_READ = 6
    I2C_UNANSWERED = 7
    SERIAL = 8
    SOUND_FORMAT = 9
    SOUND = 10
    STORE = 11
    RESTART = 12
    OUT_OF_MEMORY = 13
    NOTE = 14
    HALTED = 15
    STUCK = 16
    FAULT = 17
    UNMODELLED = 18


class Order(IntEnum):
    RUN = 0
    BOOT = 1
    SETUP = 2
    BUS = 3
    ADDRESSES = 4
    DRIVE = 5
    SWITCHES = 6
    ANALOG = 7
    SERIAL = 8
    STORE = 9
    ANSWER = 10
    WHERE = 11
    FORK = 12


class Reset(IntEnum):
    """ESP-IDF's esp_reset_reason_t."""

    POWER_ON = 1
    SOFTWARE = 3
    DEEP_SLEEP = 8
