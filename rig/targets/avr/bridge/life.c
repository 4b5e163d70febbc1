// Gathers the evidence from which liveness.py tells whether the firmware is stuck.
#include "bridge.h"

// A handler that has turned interrupts on again holds nothing up, and under an RTOS it may never return.
bool in_handler(const Chip *chip) { return chip->avr->interrupts.running_ptr && !chip->avr->sreg[S_I]; }

void note_life(Chip *chip) { chip->shared.life.last_sign = chip->avr->cycle; }

// malloc() is about to return, with its result in r25:r24.
void note_malloc(Chip *chip) {
  const avr_t *avr = chip->avr;
  if (avr->data[24] || avr->data[25]) return;
  chip->shared.life.last_failed_malloc = avr->cycle;
  chip->shared.life.malloc_caller = return_address(avr, stack_pointer(avr) + 1);
}

// An instruction that is marked UNVISITED is about to run.
void note_visit(Chip *chip) {
  const avr_t *avr = chip->avr;
  if (avr->interrupts.running_ptr > chip->visits.depth) return;
  chip->visits.depth = avr->interrupts.running_ptr;
  chip->shared.marks[avr->pc / 2] &= ~UNVISITED;
  chip->shared.marks_changed = true;
  chip->shared.life.visits++;
  if (stack_pointer(avr) < chip->visits.highest_sp) return;
  chip->visits.highest_sp = stack_pointer(avr);
  chip->shared.life.outermost = avr->pc;
}

void chip_forget_visits(Chip *chip) {
  for (uint32_t word = 0; word < chip->spec.flash_bytes / 2; word++) chip->shared.marks[word] |= UNVISITED;
  chip->shared.marks_changed = true;
  chip->visits.depth = chip->avr->interrupts.running_ptr;
  chip->visits.highest_sp = 0;
  chip->shared.life.visits = 0;
  chip->shared.life.outermost = chip->avr->pc;
}

void chip_end_visits(Chip *chip) {
  for (uint32_t word = 0; word < chip->spec.flash_bytes / 2; word++) chip->shared.marks[word] &= ~UNVISITED;
  chip->shared.marks_changed = true;
}
