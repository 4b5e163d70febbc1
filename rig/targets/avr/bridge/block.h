// All that a translated block sees of the chip. rig/targets/avr/translator writes the blocks, and translated.c runs them.
//
// A block is a C function that does what a few instructions do, to the very registers that simavr uses. It ends by
// calling the next one. `left` is the number of cycles before the next event, and no block starts unless it fits.
// Registers and flags lie in one struct, from which the compiler can tell that a store to one leaves the other alone.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "pairs of registers are read as the host's own numbers"
#endif

enum { REGISTERS = 32 };

// The data space, as the AVR Instruction Set Manual lays it out.
typedef struct {
  union {
    uint8_t r[REGISTERS];
    uint16_t pairs[REGISTERS / 2];
  };
  union __attribute__((packed)) {
    uint8_t above[0x10000 - REGISTERS];
    struct __attribute__((packed)) {
      uint8_t io[0x3C], eind;
      uint16_t sp;
      uint8_t sreg;  // as it was last read or written whole
    };
  };
} Memory;

// SREG's bits, each 0 or 1.
typedef struct {
  uint8_t c, z, n, v, s, h, t, i;
} Flags;

typedef struct Core Core;

// `pc` is the block's own address, and `from` that of the last instruction that ran.
#define PARAMETERS Core *core, int64_t left, uint32_t pc, uint32_t from
#define LOCALS Memory *m = &core->memory; Flags *f = &core->flags; int a, b, x
typedef void Code(PARAMETERS);

struct Core {
  Flags flags;  // a copy of simavr's, while blocks run
  Code *leave;  // to the interpreter
  // These run an instruction's access to an I/O register, and return what is then left. A read's value is in `m`.
  int64_t (*read)(Core *core, int64_t left, uint32_t pc, int cycles, int address);
  int64_t (*write)(Core *core, int64_t left, uint32_t pc, int cycles, int address, uint8_t value);
  bool (*spins)(Core *core, int64_t left, uint32_t pc);  // before a backward jump: whether time is to be skipped
  const uint8_t *flash;
  const uint64_t *pending;  // interrupts
  uint64_t *last_interrupt;
  uint8_t *handlers;  // how many are running
  uint32_t *hits;
  struct Seen *seen;
  uint64_t horizon;  // the cycle at which `left` is 0
  int stack_floor;   // the lowest stack pointer that is no new record
  Memory memory;
  uint8_t slack[0x100];  // simavr's interpreter may reach a little past the data space
  Code *code[0x20000];  // for each word of flash; `leave` where no block starts
};

// What idle.c needs to know of the instructions that have run, to tell whether a loop is spinning.
struct Seen {
  bool store, masking;
  bool fresh;  // the last backward jump followed a store, so there is nothing to compare with
};

// A translation exports `blocks`, a list of these that ends with zeros.
typedef struct {
  uint32_t start, end;
  Code *code;
} Block;

// A loop that stores is not spinning. Call before each backward jump.
static inline bool has_stored(struct Seen *seen) {
  if (!seen->store) return false;
  seen->store = false;
  seen->fresh = true;
  return true;
}

static inline uint8_t pack(const Flags *f) {
  return f->c | f->z << 1 | f->n << 2 | f->v << 3 | f->s << 4 | f->h << 5 | f->t << 6 | f->i << 7;
}

static inline void unpack(Flags *f, uint8_t x) {
  *f = (Flags){x & 1, x >> 1 & 1, x >> 2 & 1, x >> 3 & 1, x >> 4 & 1, x >> 5 & 1, x >> 6 & 1, x >> 7};
}
