// Slows the processor and not its timers, as if its code were less quick. `rig diff` learns from it what speed changes.
#include "bridge.h"

static avr_cycle_count_t stall(avr_t *avr, avr_cycle_count_t when, void *param) {
  const Shared *shared = &((Chip *)param)->shared;
  avr->cycle += shared->stall_cycles;
  return shared->stall_period ? avr->cycle + shared->stall_period - shared->stall_cycles : 0;
}

void start_stalls(Chip *chip) {
  if (chip->shared.stall_period) avr_cycle_timer_register(chip->avr, chip->shared.stall_period, stall, chip);
}
