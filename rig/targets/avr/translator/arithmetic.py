"""What each instruction that touches only registers and flags does, in C (AVR Instruction Set Manual, DS40002198).

`a` and `b` are its operands, and `x` its result before that is cut to size. The flags are those of bridge/block.h.
"""

from collections.abc import Mapping
from typing import NamedTuple

from rig.targets.avr.analysis.instructions import Instruction

FLAGS = "cznvshti"  # from SREG's lowest bit


class Operation(NamedTuple):
    a: str
    b: str
    result: str
    flags: Mapping[str, str]


def _signed(overflow: str, top: int = 7) -> dict[str, str]:
    """N, V, S and Z, given an expression whose top bit is the overflow."""
    return {
        "n": f"x >> {top} & 1",
        "v": f"({overflow}) >> {top} & 1",
        "s": f"(x ^ ({overflow})) >> {top} & 1",
        "z": f"!(uint{top + 1}_t)x",
    }


_ADD_OVERFLOWS, _SUBTRACT_OVERFLOWS = "(a ^ x) & (b ^ x)", "(a ^ b) & (a ^ x)"
_CARRIES = {"c": "x >> 8 & 1", "h": "(a ^ b ^ x) >> 4 & 1"}
_ADD = _signed(_ADD_OVERFLOWS) | _CARRIES
_SUBTRACT = _signed(_SUBTRACT_OVERFLOWS) | _CARRIES
_SUBTRACT_ON = _SUBTRACT | {"z": "f->z & !(uint8_t)x"}
_LOGIC = _signed("0")
_SHIFT = _signed("x ^ a << 7") | {"c": "a & 1"}
_MULTIPLY = {"c": "x >> 15 & 1", "z": "!(uint16_t)x"}
_FRACTION = _MULTIPLY | {"c": "x >> 16 & 1"}

_D, _R, _K = "m->r[{rd}]", "m->r[{rr}]", "{k}"
_SIGNED_D, _SIGNED_R = f"(int8_t){_D}", f"(int8_t){_R}"
_PAIR_D, _PAIR_R = "m->pairs[{rd} / 2]", "m->pairs[{rr} / 2]"

OPERATIONS = {
    "add": Operation(_D, _R, "a + b", _ADD),
    "adc": Operation(_D, _R, "a + b + f->c", _ADD),
    "adiw": Operation(_PAIR_D, _K, "a + b", _signed(_ADD_OVERFLOWS, 15) | {"c": "x >> 16 & 1"}),
    "sbiw": Operation(_PAIR_D, _K, "a - b", _signed(_SUBTRACT_OVERFLOWS, 15) | {"c": "x >> 16 & 1"}),
    **dict.fromkeys(("sub", "cp"), Operation(_D, _R, "a - b", _SUBTRACT)),
    **dict.fromkeys(("subi", "cpi"), Operation(_D, _K, "a - b", _SUBTRACT)),
    **dict.fromkeys(("sbc", "cpc"), Operation(_D, _R, "a - b - f->c", _SUBTRACT_ON)),
    "sbci": Operation(_D, _K, "a - b - f->c", _SUBTRACT_ON),
    "neg": Operation("0", _D, "a - b", _SUBTRACT),
    "inc": Operation(_D, "1", "a + b", _signed(_ADD_OVERFLOWS)),
    "dec": Operation(_D, "1", "a - b", _signed(_SUBTRACT_OVERFLOWS)),
    "and": Operation(_D, _R, "a & b", _LOGIC),
    "andi": Operation(_D, _K, "a & b", _LOGIC),
    "or": Operation(_D, _R, "a | b", _LOGIC),
    "ori": Operation(_D, _K, "a | b", _LOGIC),
    "eor": Operation(_D, _R, "a ^ b", _LOGIC),
    "com": Operation(_D, "0xFF", "a ^ b", _LOGIC | {"c": "1"}),
    "lsr": Operation(_D, "0", "a >> 1", _SHIFT),
    "asr": Operation(_D, "0", "a >> 1 | (a & 0x80)", _SHIFT),
    "ror": Operation(_D, "0", "a >> 1 | f->c << 7", _SHIFT),
    "swap": Operation(_D, "0", "a >> 4 | a << 4", {}),
    "mul": Operation(_D, _R, "a * b", _MULTIPLY),
    "muls": Operation(_SIGNED_D, _SIGNED_R, "a * b", _MULTIPLY),
    "mulsu": Operation(_SIGNED_D, _R, "a * b", _MULTIPLY),
    "fmul": Operation(_D, _R, "a * b * 2", _FRACTION),
    "fmuls": Operation(_SIGNED_D, _SIGNED_R, "a * b * 2", _FRACTION),
    "fmulsu": Operation(_SIGNED_D, _R, "a * b * 2", _FRACTION),
    "mov": Operation("0", _R, "b", {}),
    "movw": Operation("0", _PAIR_R, "b", {}),
    "ldi": Operation("0", _K, "b", {}),
    "bld": Operation(_D, "{bit}", "(a & ~(1 << b)) | f->t << b", {}),
    "bst": Operation(_R, "{bit}", "a >> b & 1", {"t": "x"}),
    "nop": Operation("0", "0", "0", {}),
}


def flags_needed(instruction: Instruction, afterwards: set[str]) -> set[str]:
    """The flags that must be right before it, for these to be right after it."""
    operation = OPERATIONS[instruction.mnemonic]
    uses = " ".join([operation.result, *(text for flag, text in operation.flags.items() if flag in afterwards)])
    return afterwards - set(operation.flags) | {flag for flag in FLAGS if f"f->{flag}" in uses}


def statements(instruction: Instruction, wanted: set[str]) -> list[str]:
    """Of the flags that it changes, only those `wanted` are worked out."""
    operation, writes = OPERATIONS[instruction.mnemonic], instruction.writes
    a, b = (text.format_map(instruction._asdict()) for text in (operation.a, operation.b))
    lines = [f"a = {a};", f"b = {b};", f"x = {operation.result};"]
    if writes:
        lines.append(f"m->pairs[{writes[0] // 2}] = x;" if len(writes) == 2 else f"m->r[{writes[0]}] = x;")
    return lines + [f"f->{flag} = {text};" for flag, text in operation.flags.items() if flag in wanted]
