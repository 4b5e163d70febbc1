// The analog comparator. AIN0 and AIN1 are at the supply or at ground, as their pins are. An ADC channel can be
// anywhere between.
#include "internal.h"

enum { BAND_GAP_MILLIVOLTS = 1100, SENSE_TOGGLE = 0, CHANNEL_BITS = 0x27 };  // MUX5 and MUX2:0

static double level_of(Peripherals *p, IoPin pin) {
  return pin == ABSENT ? (double)BAND_GAP_MILLIVOLTS / p->avr->vcc : has_pin(p->levels, pin);
}

static bool compare(Peripherals *p) {
  const AnalogComparator *comparator = &p->comparator;
  double plus = level_of(p, is_set(p, comparator->band_gap) ? ABSENT : comparator->plus);
  int channel = ABSENT;
  if (is_set(p, comparator->multiplexed) && !is_set(p, p->adc.enable))
    channel = p->adc.inputs[field_value(p, &p->adc.selection) & CHANNEL_BITS].plus;
  return plus > (channel == ABSENT ? level_of(p, comparator->minus) : analog_input(p, channel));
}

void analog_changed(Peripherals *p) {
  const AnalogComparator *comparator = &p->comparator;
  bool output = !is_set(p, comparator->off) && compare(p);
  if (output == is_set(p, comparator->output)) return;
  set_bit(p, comparator->output, output);
  int sense = field_value(p, &comparator->sense);
  if (sense == SENSE_TOGGLE || sense == (output ? SENSE_RISING : SENSE_FALLING)) raise_flag(p, comparator->flag);
  if (is_set(p, comparator->capture)) capture_edge(p, &p->timers[COMPARATOR_TIMER], output);
}

void comparator_written(Peripherals *p, int address, uint8_t value) { analog_changed(p); }

void attach_comparator(Peripherals *p) {
  AnalogComparator *comparator = &p->comparator;
  comparator->off = find_bit(p, UNIT_COMPARATOR, "ACD");
  comparator->multiplexed = find_bit(p, UNIT_COMPARATOR, "ACME");
  find_bit(p, UNIT_COMPARATOR, "ADEN");
  find_field(p, UNIT_COMPARATOR, "MUX");
  comparator->band_gap = fact(p, "ACBG");
  comparator->output = fact(p, "ACO");
  comparator->flag = fact(p, "ACI");
  comparator->capture = fact(p, "ACIC");
  comparator->sense = find_field(p, UNIT_NONE, "ACIS");
  comparator->plus = fact(p, "AIN0_pin");
  comparator->minus = fact(p, "AIN1_pin");
  own_bit(p, comparator->output);
}
