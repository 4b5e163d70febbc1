// Edge coverage. `hits` in shared.h is counted where a basic block ends, and nowhere else.
#pragma once

#include "bridge.h"
#include "opcodes.h"

// The instruction at `from`, which is marked FLOWS, has sent the program to `to`.
static inline void count_edge(Chip *chip, unsigned marks, uint32_t from, uint32_t to) {
  uint32_t *hits = chip->shared.hits;
  if (opcode_at(chip->avr, from) == OP_RETI) return;  // an interrupt may strike anywhere, so its return is no edge
  if (to < chip->spec.flash_bytes) hits[to]++;
  if (marks & FORKS && to != from + 2) hits[from + 1]++;
}
