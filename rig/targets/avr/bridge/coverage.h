// Edge coverage. `hits` in shared.h is counted where a basic block ends, and nowhere else.
#pragma once

#include "bridge.h"

// The instruction at `from`, which is marked FLOWS, has sent the program to `to`.
static inline void count_edge(Chip *chip, unsigned marks, uint32_t from, uint32_t to) {
  uint32_t *hits = chip->shared.hits;
  if (to < chip->spec.flash_bytes) hits[to]++;
  if (marks & FORKS && to != from + 2) hits[from + 1]++;
}
