"""Turns a chip's table in datasheets/ into the names and numbers that the bridge looks up.

A table holds what its datasheet's summaries do:

- `[ports]`: the address of each PINx, which DDRx and PORTx follow.
- `[registers]`: an address and, unless it is a plain byte, the bits from 7 down to 0. `-` is a reserved bit.
- `[initial]`: the registers that a reset does not clear.
- `[vectors]`: a number, an enable bit and a flag, with `kept` if entering the handler does not clear that flag.
- `[pins]`: the pin of each function; `nOC4A` is the inverse of `OC4A`.
- `[masks]`: the pins of each register that has a bit for a pin, from bit 0.
- `[adc]`: what each value of MUX, REFS and ADTS selects.

A peripheral is there if its names are, so a new chip needs a table and no code.
"""

import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

Facts = Iterator[tuple[str, int]]


def vector_name(chip: str, number: int) -> str:
    return next(f"{name}_vect" for name, row in _table(chip)["vectors"].items() if row[0] == number)


def _table(chip: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).with_name("datasheets") / f"{chip}.toml").read_text())


@cache
def facts(chip: str) -> bytes:
    """Sorted lines of one length, as bridge/peripherals/facts.c searches them."""
    table = _table(chip)
    found = dict(_registers(table.pop("ports"), table.pop("registers"), table.pop("initial")))
    found |= dict(_vectors(table.pop("vectors"), found))
    found |= dict(_pins(table.pop("pins"), table.pop("masks")))
    found |= dict(_adc(table.pop("adc"), found))
    found |= dict(_others(table))
    return "".join(f"{name:24}{value:7d}\n" for name, value in sorted(found.items())).encode()


def _registers(ports: dict[str, int], registers: dict[str, Any], initial: dict[str, int]) -> Facts:
    for letter, address in ports.items():
        yield from ((name + letter, address + offset) for offset, name in enumerate(("PIN", "DDR", "PORT")))
    for name, (address, *row) in registers.items():
        bits = {bit: 7 - place for place, bit in enumerate("".join(row).split()) if bit != "-"}
        yield name, address
        yield f"bits.{address}", sum(1 << number for number in bits.values()) if row else 0xFF
        yield from ((bit, 8 * address + number) for bit, number in bits.items())
        if name in initial:
            yield f"initial.{address}", initial[name]


def _vectors(vectors: dict[str, Any], bits: dict[str, int]) -> Facts:
    for name, (number, *row) in vectors.items():
        yield f"{name}_vect", number
        yield from ((f"{role}.{number}", bits[bit]) for role, bit in zip(("enable", "flag"), row, strict=False))
        if "kept" in row:
            yield f"keeps_flag.{number}", True


def _pins(functions: dict[str, str], masks: dict[str, str]) -> Facts:
    masked = {
        f"{mask[:-1]}{8 * int(mask[-1]) + bit}": pin
        for mask, pins in masks.items()
        for bit, pin in enumerate(pins.split())
    }
    for function, pin in (functions | masked).items():
        yield f"{function}_pin", 8 * (ord(pin[1]) - ord("A")) + int(pin[2])


def _adc(adc: dict[str, Any], bits: dict[str, int]) -> Facts:
    yield from ((f"plus.{mux}", channel) for channel, mux in enumerate(adc["channels"]))
    yield from ((f"millivolts.{int(mux, 0)}", level) for mux, level in adc["internal"].items())
    yield from ((f"reference.{refs}", level) for refs, level in adc["references"].items())
    yield from ((f"trigger.{adts}", bits[flag]) for adts, flag in enumerate(adc["triggers"]) if flag)
    for mux, *row in adc.get("differential", ()):
        yield from ((f"{role}.{mux}", value) for role, value in zip(("plus", "minus", "gain"), row, strict=True))


def _others(table: dict[str, Any]) -> Facts:
    for name, value in table.items():
        if isinstance(value, int):
            yield name, value
        else:
            items = enumerate(value) if isinstance(value, list) else value.items()
            yield from ((f"{name}.{key}", item) for key, item in items)
