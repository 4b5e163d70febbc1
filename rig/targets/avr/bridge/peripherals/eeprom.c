// The EEPROM. While a write lasts, it cannot be read, and its address and mode cannot be changed.
#include "internal.h"

// The tables "EEPROM Mode Bits", and the cycles for which the CPU is halted.
enum { ERASE_AND_WRITE, ERASE_ONLY, WRITE_ONLY };
enum { BOTH_US = 3400, EITHER_US = 1800, READ_HALT = 4, WRITE_HALT = 2, ERASED = 0xFF };

bool eeprom_busy(const Peripherals *p) { return is_set(p, p->eeprom.write); }

static uint8_t *addressed_byte(Peripherals *p) {
  const uint8_t *address = p->avr->data + p->eeprom.address;
  return &p->eeprom.bytes[(address[0] | address[1] << 8) & p->avr->e2end];
}

static avr_cycle_count_t write_ended(avr_t *avr, avr_cycle_count_t when, void *param) {
  reset_eeprom(param);
  return 0;
}

static void start_write(Peripherals *p) {
  IoEeprom *eeprom = &p->eeprom;
  uint8_t *byte = addressed_byte(p);
  int mode = field_value(p, &eeprom->mode);
  if (mode > WRITE_ONLY) on_not_modelled(p, "the EEPROM's reserved programming mode");
  if (mode != WRITE_ONLY) *byte = ERASED;
  if (mode != ERASE_ONLY) *byte &= p->avr->data[eeprom->data];
  eeprom->writes++;
  set_bit(p, eeprom->write, true);
  request_interrupt(p, eeprom->vector, false);
  avr_cycle_timer_register(p->avr, cycles_in(p, mode == ERASE_AND_WRITE ? BOTH_US : EITHER_US), write_ended, p);
  p->avr->cycle += WRITE_HALT;
}

void eeprom_written(Peripherals *p, int address, uint8_t value) {
  IoEeprom *eeprom = &p->eeprom;
  bool armed = is_set(p, eeprom->master_write);
  if (!armed && writes_one(address, value, eeprom->master_write)) open_timed_bit(p, eeprom->master_write);
  if (eeprom_busy(p)) return;
  if (address != eeprom->control) {
    p->avr->data[address] = address == eeprom->address ? value : value & p->avr->e2end >> 8;
    return;
  }
  store_field(p, &eeprom->mode, value);
  if (armed && writes_one(address, value, eeprom->write)) {
    start_write(p);
  } else if (writes_one(address, value, eeprom->read)) {
    p->avr->data[eeprom->data] = *addressed_byte(p);
    p->avr->cycle += READ_HALT;
  }
}

void reset_eeprom(Peripherals *p) {
  set_bit(p, p->eeprom.write, false);
  request_interrupt(p, p->eeprom.vector, true);
}

void attach_eeprom(Peripherals *p) {
  IoEeprom *eeprom = &p->eeprom;
  eeprom->control = find_register(p, UNIT_EEPROM, "EECR");
  eeprom->address = find_register(p, UNIT_EEPROM, "EEARL");
  eeprom->data = fact(p, "EEDR");
  eeprom->vector = fact(p, "EE_READY_vect");
  eeprom->read = fact(p, "EERE");
  eeprom->write = fact(p, "EEPE");
  eeprom->master_write = fact(p, "EEMPE");
  eeprom->mode = find_field(p, UNIT_NONE, "EEPM");
  own_register(p, eeprom->address);
  own_register(p, find_register(p, UNIT_EEPROM, "EEARH"));
  p->registers[eeprom->control].writable = mask_of(fact(p, "EERIE"));
  memset(eeprom->bytes, ERASED, sizeof eeprom->bytes);
}
