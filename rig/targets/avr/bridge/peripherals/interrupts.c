// The interrupt controller. A vector is pending for as long as its flag and its enable bit are both set, in whichever
// order that came about, and the lowest pending vector goes first.
#include "internal.h"

enum { RESPONSE_CYCLES = 2 };  // and one more for each byte of the return address

static void refresh_vector(Peripherals *p, int number) {
  InterruptController *controller = &p->interrupts;
  IoBit enable = controller->vectors[number].enable;
  uint64_t mask = 1ull << number;
  bool wanted = controller->requested & mask || is_set(p, controller->vectors[number].flag);
  if (wanted && (enable == ABSENT || is_set(p, enable))) {
    controller->pending |= mask;
    if (p->avr->sreg[S_I] && !p->avr->interrupt_state) p->avr->interrupt_state = 1;
  } else {
    controller->pending &= ~mask;
  }
}

void refresh_interrupts(Peripherals *p, int address) {
  for (uint64_t left = p->registers[address].vectors; left; left &= left - 1) refresh_vector(p, __builtin_ctzll(left));
}

void request_interrupt(Peripherals *p, int vector, bool wanted) {
  if (vector == ABSENT) return;
  if (wanted) p->interrupts.requested |= 1ull << vector;
  else p->interrupts.requested &= ~(1ull << vector);
  refresh_vector(p, vector);
}

void raise_flag(Peripherals *p, IoBit flag) {
  if (flag == ABSENT || is_set(p, flag)) return;
  set_bit(p, flag, true);
  refresh_interrupts(p, address_of(flag));
  adc_flag_raised(p, flag);
}

// A timer has no event for a flag that is already set, so it must be told.
static void clear_flag(Peripherals *p, IoBit flag) {
  unsigned timers = p->registers[address_of(flag)].listeners & ((1 << IO_TIMERS) - 1);
  for (unsigned left = timers; left; left &= left - 1) advance_timer(p, &p->timers[__builtin_ctz(left)], p->avr->cycle);
  set_bit(p, flag, false);
  for (unsigned left = timers; left; left &= left - 1) schedule_timer(p, &p->timers[__builtin_ctz(left)]);
}

static void enter_handler(Peripherals *p, int number) {
  avr_t *avr = p->avr;
  InterruptController *controller = &p->interrupts;
  _avr_push_addr(avr, avr->pc);
  avr_sreg_set(avr, S_I, 0);
  avr->pc = (is_set(p, controller->move) ? avr->reset_pc : 0) + number * avr->vector_size;
  // RETI takes one off simavr's list of running handlers, whose length tells the bridge how deep they are nested.
  avr_int_table_t *table = &avr->interrupts;
  if (table->running_ptr < ARRAY_SIZE(table->running)) table->running[table->running_ptr++] = table->vector[0];
  controller->entered = number;
  IoBit flag = controller->vectors[number].flag;
  if (flag != ABSENT && !controller->vectors[number].keeps_flag) clear_flag(p, flag);
  if (number == p->watchdog.vector) watchdog_handler_entered(p);
  refresh_vector(p, number);
  avr->cycle += (RESPONSE_CYCLES + avr->address_size) << p->clock_shift;
}

void serve_interrupts(Peripherals *p) {
  avr_t *avr = p->avr;
  uint64_t pending = p->interrupts.pending;
  bool just_enabled = avr->interrupt_state < 0;  // one more instruction always runs after SEI or RETI
  avr->interrupt_state = pending && avr->sreg[S_I];
  if (avr->interrupt_state && !just_enabled) enter_handler(p, __builtin_ctzll(pending));
}

// IVSEL moves the vectors to the start of the bootloader, within four cycles of IVCE.
void interrupts_written(Peripherals *p, int address, uint8_t value) {
  InterruptController *controller = &p->interrupts;
  if (writes_one(address, value, controller->move_enable)) {
    open_timed_bit(p, controller->move_enable);
  } else if (is_set(p, controller->move_enable)) {
    set_bit(p, controller->move_enable, false);
    set_bit(p, controller->move, writes_one(address, value, controller->move));
    if (is_set(p, controller->move) && !p->avr->reset_pc) on_not_modelled(p, "moving the vectors to a bootloader");
  }
}

void attach_interrupts(Peripherals *p) {
  InterruptController *controller = &p->interrupts;
  for (int number = 1; number < IO_VECTORS; number++) {
    IoBit enable = controller->vectors[number].enable = fact(p, "enable.%d", number);
    IoBit flag = controller->vectors[number].flag = fact(p, "flag.%d", number);
    controller->vectors[number].keeps_flag = fact(p, "keeps_flag.%d", number) != ABSENT;
    if (enable != ABSENT) p->registers[address_of(enable)].vectors |= 1ull << number;
    if (flag == ABSENT) continue;
    p->registers[address_of(flag)].vectors |= 1ull << number;
    p->registers[address_of(flag)].cleared_by_one |= mask_of(flag);
    own_bit(p, flag);
  }
  controller->move = find_bit(p, UNIT_INTERRUPTS, "IVSEL");
  controller->move_enable = find_bit(p, UNIT_INTERRUPTS, "IVCE");
  own_bit(p, controller->move);
  own_bit(p, controller->move_enable);
}
