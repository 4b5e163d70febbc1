"""The instruction set of the ATmega and ATtiny chips, as one table, and a decoder.

Encodings and cycles are from the AVR Instruction Set Manual (Microchip DS40002198), for the AVRe and AVRe+ cores. What
only an XMEGA has (DES, XCH, LAS, LAC, LAT and SPM Z+) decodes as invalid. Aliases keep their base name: CLR is `eor`,
LSL is `add`, BREQ is `brbs` of bit 1, CLI is `bclr` of bit 7, and LD Y is `ldd` with no displacement.
"""

from enum import Enum
from functools import cache
from typing import NamedTuple

X, Y, Z = 26, 28, 30  # the low register of each pointer
CARRY, ZERO, NEGATIVE, OVERFLOW, SIGN, HALF_CARRY, TRANSFER, INTERRUPTS = range(8)  # the bits of SREG

SHORT_PC_BYTES = 128 << 10  # with more flash than this, a return address has three bytes, and takes a cycle more


class Flow(Enum):
    """Where the program goes after an instruction."""

    NEXT = "next"
    SKIP = "skip"  # on, or over the next instruction, for one more cycle for each of its words
    BRANCH = "branch"  # on, or to the target, for one more cycle
    JUMP = "jump"  # to the target; with none, to the address in Z
    CALL = "call"  # likewise, and then on
    RETURN = "return"
    INVALID = "invalid"


# Fields:  d, r  a register, the first and second operand      D, R  one from r16     v, u  an even one
#          w  r24, r26, r28 or r30      k  a constant, data address, I/O address or displacement
#          b  a bit's number            o  a signed distance in words                 a  a word's address in flash
# Writes:  the registers that change, but for a pointer that steps: d, the pair dd, r0, or the pair r01.
# Each row is: mnemonic, encoding, cycles, flow, writes, and the pointer if there is one.
_TABLE = """
nop     0000_0000_0000_0000  1 next   -      | movw    0000_0001_vvvv_uuuu  1 next   dd
muls    0000_0010_DDDD_RRRR  2 next   r01    | mulsu   0000_0011_0DDD_0RRR  2 next   r01
fmul    0000_0011_0DDD_1RRR  2 next   r01    | fmuls   0000_0011_1DDD_0RRR  2 next   r01
fmulsu  0000_0011_1DDD_1RRR  2 next   r01    | mul     1001_11rd_dddd_rrrr  2 next   r01
cpc     0000_01rd_dddd_rrrr  1 next   -      | sbc     0000_10rd_dddd_rrrr  1 next   d
add     0000_11rd_dddd_rrrr  1 next   d      | cpse    0001_00rd_dddd_rrrr  1 skip   -
cp      0001_01rd_dddd_rrrr  1 next   -      | sub     0001_10rd_dddd_rrrr  1 next   d
adc     0001_11rd_dddd_rrrr  1 next   d      | and     0010_00rd_dddd_rrrr  1 next   d
eor     0010_01rd_dddd_rrrr  1 next   d      | or      0010_10rd_dddd_rrrr  1 next   d
mov     0010_11rd_dddd_rrrr  1 next   d      | cpi     0011_kkkk_DDDD_kkkk  1 next   -
sbci    0100_kkkk_DDDD_kkkk  1 next   d      | subi    0101_kkkk_DDDD_kkkk  1 next   d
ori     0110_kkkk_DDDD_kkkk  1 next   d      | andi    0111_kkkk_DDDD_kkkk  1 next   d
ldi     1110_kkkk_DDDD_kkkk  1 next   d      | adiw    1001_0110_kkww_kkkk  2 next   dd
sbiw    1001_0111_kkww_kkkk  2 next   dd     | com     1001_010d_dddd_0000  1 next   d
neg     1001_010d_dddd_0001  1 next   d      | swap    1001_010d_dddd_0010  1 next   d
inc     1001_010d_dddd_0011  1 next   d      | asr     1001_010d_dddd_0101  1 next   d
lsr     1001_010d_dddd_0110  1 next   d      | ror     1001_010d_dddd_0111  1 next   d
dec     1001_010d_dddd_1010  1 next   d      | bset    1001_0100_0bbb_1000  1 next   -
bclr    1001_0100_1bbb_1000  1 next   -      | bld     1111_100d_dddd_0bbb  1 next   d
bst     1111_101r_rrrr_0bbb  1 next   -      | in      1011_0kkd_dddd_kkkk  1 next   d
out     1011_1kkr_rrrr_kkkk  1 next   -      | cbi     1001_1000_kkkk_kbbb  2 next   -
sbi     1001_1010_kkkk_kbbb  2 next   -      | pop     1001_000d_dddd_1111  2 next   d
push    1001_001r_rrrr_1111  2 next   -      | sleep   1001_0101_1000_1000  1 next   -
break   1001_0101_1001_1000  1 next   -      | wdr     1001_0101_1010_1000  1 next   -
ld      1001_000d_dddd_1100  2 next   d  X   | st      1001_001r_rrrr_1100  2 next   -  X
ld      1001_000d_dddd_1101  2 next   d  X+  | st      1001_001r_rrrr_1101  2 next   -  X+
ld      1001_000d_dddd_1110  2 next   d  -X  | st      1001_001r_rrrr_1110  2 next   -  -X
ld      1001_000d_dddd_1001  2 next   d  Y+  | st      1001_001r_rrrr_1001  2 next   -  Y+
ld      1001_000d_dddd_1010  2 next   d  -Y  | st      1001_001r_rrrr_1010  2 next   -  -Y
ld      1001_000d_dddd_0001  2 next   d  Z+  | st      1001_001r_rrrr_0001  2 next   -  Z+
ld      1001_000d_dddd_0010  2 next   d  -Z  | st      1001_001r_rrrr_0010  2 next   -  -Z
ldd     10k0_kk0d_dddd_1kkk  2 next   d  Y   | std     10k0_kk1r_rrrr_1kkk  2 next   -  Y
ldd     10k0_kk0d_dddd_0kkk  2 next   d  Z   | std     10k0_kk1r_rrrr_0kkk  2 next   -  Z
lpm     1001_0101_1100_1000  3 next   r0 Z   | elpm    1001_0101_1101_1000  3 next   r0 Z
lpm     1001_000d_dddd_0100  3 next   d  Z   | elpm    1001_000d_dddd_0110  3 next   d  Z
lpm     1001_000d_dddd_0101  3 next   d  Z+  | elpm    1001_000d_dddd_0111  3 next   d  Z+
spm     1001_0101_1110_1000  1 next   -  Z
sbic    1001_1001_kkkk_kbbb  1 skip   -      | sbis    1001_1011_kkkk_kbbb  1 skip   -
sbrc    1111_110r_rrrr_0bbb  1 skip   -      | sbrs    1111_111r_rrrr_0bbb  1 skip   -
brbs    1111_00oo_oooo_obbb  1 branch -      | brbc    1111_01oo_oooo_obbb  1 branch -
rjmp    1100_oooo_oooo_oooo  2 jump   -      | rcall   1101_oooo_oooo_oooo  3 call   -
ijmp    1001_0100_0000_1001  2 jump   -  Z   | icall   1001_0101_0000_1001  3 call   -  Z
eijmp   1001_0100_0001_1001  2 jump   -  Z   | eicall  1001_0101_0001_1001  3 call   -  Z
ret     1001_0101_0000_1000  4 return -      | reti    1001_0101_0001_1000  4 return -
lds     1001_000d_dddd_0000_kkkk_kkkk_kkkk_kkkk  2 next d
sts     1001_001r_rrrr_0000_kkkk_kkkk_kkkk_kkkk  2 next -
jmp     1001_010a_aaaa_110a_aaaa_aaaa_aaaa_aaaa  3 jump -
call    1001_010a_aaaa_111a_aaaa_aaaa_aaaa_aaaa  4 call -
"""
# For each kind of register field: its operand, the register that 0 stands for, and the distance to the next.
_REGISTER_FIELDS = {
    "d": ("rd", 0, 1),
    "D": ("rd", 16, 1),
    "v": ("rd", 0, 2),
    "w": ("rd", 24, 2),
    "r": ("rr", 0, 1),
    "R": ("rr", 16, 1),
    "u": ("rr", 0, 2),
}


class Instruction(NamedTuple):
    """Addresses in flash and lengths are in bytes. An operand that the instruction lacks is 0."""

    address: int
    target: int | None  # of a direct jump, call or branch
    successors: tuple[int, ...]  # within its function, so a call has only the next instruction, and IJMP has none
    cycles: int  # when it does not branch or skip
    mnemonic: str
    length: int
    flow: Flow
    rd: int = 0
    rr: int = 0  # also the register that is stored, pushed, sent out, or has a bit tested
    k: int = 0
    bit: int = 0
    pointer: int = 0  # X, Y or Z
    step: int = 0  # 1 if the pointer goes up after its use, and -1 if it goes down before
    writes: tuple[int, ...] = ()  # every register that changes

    @property
    def end(self) -> int:
        return self.address + self.length


class _Form(NamedTuple):
    """A row of the table."""

    mnemonic: str
    bits: str
    cycles: int
    flow: Flow
    writes: str
    pointer: str


def decode(flash: bytes, address: int) -> Instruction:
    """The instruction at a byte address. `flash` is the whole of the chip's, since the program counter wraps."""
    size = len(flash)
    plain, distance, word_address = _decode_opcode(_opcode(flash, address))
    after, target, cycles = (address + plain.length) % size, None, plain.cycles
    if distance is not None:
        target = (after + 2 * distance) % size
    elif word_address is not None:
        target = 2 * word_address % size
    successors: tuple[int, ...] = (after,)
    if plain.flow is not Flow.NEXT:
        if plain.flow is Flow.SKIP:
            successors = (after, (after + _length(word_at(flash, after))) % size)
        elif plain.flow is not Flow.CALL:
            onwards = (after,) if plain.flow is Flow.BRANCH else ()
            successors = onwards if target is None else (*onwards, target)
        if plain.flow in (Flow.CALL, Flow.RETURN) and size > SHORT_PC_BYTES:
            cycles += 1
    return Instruction._make((address, target, successors, cycles, *plain[4:]))


def word_at(flash: bytes, address: int) -> int:
    return int.from_bytes(flash[address : address + 2], "little")


def _opcode(flash: bytes, address: int) -> int:
    """One word, or two with the first one high."""
    word = word_at(flash, address)
    return word if _length(word) == 2 else word << 16 | word_at(flash, (address + 2) % len(flash))


@cache
def _length(word: int) -> int:
    form = _form_of(word)
    return len(form.bits) // 8 if form else 2


@cache
def _decode_opcode(opcode: int) -> tuple[Instruction, int | None, int | None]:
    """What is the same wherever the opcode lies, and its fields `o` and `a`."""
    form = _form_of(opcode >> 16 or opcode)
    if form is None:
        return Instruction(0, None, (), 1, "invalid", 2, Flow.INVALID), None, None
    fields: dict[str, int] = {}
    for letter, digit in zip(form.bits, f"{opcode:0{len(form.bits)}b}", strict=True):
        fields[letter] = fields.get(letter, 0) << 1 | (digit == "1")
    registers = {name: first + gap * fields[at] for at, (name, first, gap) in _REGISTER_FIELDS.items() if at in fields}
    rd, rr = registers.get("rd", 0), registers.get("rr", 0)
    pointer = {"X": X, "Y": Y, "Z": Z, "": 0}[form.pointer.strip("+-")]
    step = form.pointer.count("+") - form.pointer.count("-")
    writes: tuple[int, ...] = {"-": (), "d": (rd,), "dd": (rd, rd + 1), "r0": (0,), "r01": (0, 1)}[form.writes]
    if step:
        writes += (pointer, pointer + 1)
    distance, width = fields.get("o"), form.bits.count("o")
    if distance is not None and distance >> width - 1:
        distance -= 1 << width
    operands = rd, rr, fields.get("k", 0), fields.get("b", 0), pointer, step, writes
    plain = Instruction(0, None, (), form.cycles, form.mnemonic, len(form.bits) // 8, form.flow, *operands)
    return plain, distance, fields.get("a")


def _form_of(word: int) -> _Form | None:
    return next((forms[word & mask] for mask, forms in _forms().items() if word & mask in forms), None)


@cache
def _forms() -> dict[int, dict[int, _Form]]:
    """The rows, by the mask of their first word's fixed bits, and then by those bits."""
    forms: dict[int, dict[int, _Form]] = {}
    for row in _TABLE.strip().replace("|", "\n").splitlines():
        mnemonic, encoding, cycles, flow, writes, *pointer = row.split()
        bits = encoding.replace("_", "")
        mask = int("".join("1" if bit in "01" else "0" for bit in bits[:16]), 2)
        fixed = int("".join("1" if bit == "1" else "0" for bit in bits[:16]), 2)
        forms.setdefault(mask, {})[fixed] = _Form(mnemonic, bits, int(cycles), Flow(flow), writes, "".join(pointer))
    return forms
