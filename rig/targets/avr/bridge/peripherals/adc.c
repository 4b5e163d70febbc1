// The analog to digital converter. It is ideal: no noise, no offset, and AREF is taken to be tied to the supply.
#include "internal.h"

enum { FULL_SCALE = 1024, LEFT_SHIFT = 6, FREE_RUNNING = 0 };
// The table "ADC Conversion Time", in halves of an ADC clock.
enum { FIRST_HALVES = 50, NORMAL_HALVES = 26, TRIGGERED_HALVES = 27 };

static int clamp(double value, int least, int most) {
  if (value <= least) return least;
  return value >= most ? most : (int)(value - least) + least;
}

// The reading for what ADMUX selects, or ABSENT for a selection that the datasheet reserves.
static int sample(Peripherals *p) {
  const AnalogConverter *adc = &p->adc;
  __auto_type input = &adc->inputs[field_value(p, &adc->selection)];
  int reference = adc->references[field_value(p, &adc->reference)];
  if (reference == ABSENT || (input->plus == ABSENT && input->millivolts == ABSENT)) return ABSENT;
  double supply = p->avr->vcc;
  double scale = reference ? FULL_SCALE * supply / reference : FULL_SCALE;
  if (input->plus == ABSENT) return clamp(input->millivolts / supply * scale, 0, FULL_SCALE - 1);
  double level = analog_input(p, input->plus);
  if (input->minus == ABSENT) return clamp(level * scale, 0, FULL_SCALE - 1);
  level = (level - analog_input(p, input->minus)) * (is_set(p, adc->reverse) ? -input->gain : input->gain);
  if (adc->bipolar != ABSENT && !is_set(p, adc->bipolar)) return clamp(level * scale, 0, FULL_SCALE - 1);
  return clamp(level * scale / 2, -FULL_SCALE / 2, FULL_SCALE / 2 - 1) & (FULL_SCALE - 1);
}

static uint64_t clock_period(const Peripherals *p) {
  int bits = field_value(p, &p->adc.prescaler);
  return (uint64_t)1 << ((bits ? bits : 1) + p->clock_shift);
}

// Take a sample, and return the cycle at which a conversion that begins at this one will end.
static uint64_t begin_conversion(Peripherals *p, uint64_t cycle, int halves) {
  AnalogConverter *adc = &p->adc;
  if (!adc->warm) halves = FIRST_HALVES;
  adc->warm = true;
  adc->converting = true;
  adc->sample = sample(p);
  set_bit(p, adc->start, true);
  return cycle + halves * clock_period(p) / 2;
}

static avr_cycle_count_t conversion_ended(avr_t *avr, avr_cycle_count_t when, void *param) {
  Peripherals *p = param;
  AnalogConverter *adc = &p->adc;
  if (!adc->locked) adc->result = adc->sample;
  raise_flag(p, adc->flag);
  if (is_set(p, adc->automatic) && field_value(p, &adc->trigger) == FREE_RUNNING)
    return begin_conversion(p, when, NORMAL_HALVES);
  adc->converting = false;
  set_bit(p, adc->start, false);
  return 0;
}

static bool is_ready(const Peripherals *p) {
  return p->adc.enabled && !p->adc.converting && !is_set(p, p->adc.power_off);
}

// A conversion that the firmware asks for begins at the next edge of the ADC's clock.
static void start_conversion(Peripherals *p) {
  uint64_t period = clock_period(p), now = p->avr->cycle;
  uint64_t edge = now + period - (now - p->adc.clock_started) % period;
  schedule_at(p, begin_conversion(p, edge, NORMAL_HALVES), conversion_ended, p);
}

void adc_flag_raised(Peripherals *p, IoBit flag) {
  AnalogConverter *adc = &p->adc;
  if (!is_set(p, adc->automatic) || flag != adc->triggers[field_value(p, &adc->trigger)] || !is_ready(p)) return;
  adc->clock_started = p->avr->cycle;
  schedule_at(p, begin_conversion(p, p->avr->cycle, TRIGGERED_HALVES), conversion_ended, p);
}

void adc_cpu_halted(Peripherals *p) {
  if (is_ready(p)) start_conversion(p);
}

bool adc_busy(const Peripherals *p) { return p->adc.converting && !is_set(p, p->adc.automatic); }

void note_adc_use(Peripherals *p) {
  int channel = p->adc.inputs[field_value(p, &p->adc.selection)].plus;
  if (channel != ABSENT) on_analog_read(p, channel);
}

void adc_written(Peripherals *p, int address, uint8_t value) {
  AnalogConverter *adc = &p->adc;
  if (!is_set(p, adc->enable)) {
    avr_cycle_timer_cancel(p->avr, conversion_ended, p);
    set_bit(p, adc->start, false);
    adc->converting = false;
    adc->warm = false;
  } else if (!adc->enabled) {
    adc->clock_started = p->avr->cycle;
  }
  adc->enabled = is_set(p, adc->enable);
  if (writes_one(address, value, adc->start) && is_ready(p)) {
    start_conversion(p);
    adc->asked_for = true;
  }
}

// Once ADCL has been read, the result stays as it is until ADCH has been.
static uint8_t read_result(avr_t *avr, avr_io_addr_t address, void *param) {
  Peripherals *p = param;
  AnalogConverter *adc = &p->adc;
  if (!adc->locked && !adc->asked_for) note_adc_use(p);  // which the firmware's own start has done already
  adc->asked_for = false;
  adc->locked = address == adc->low;
  if (adc->result == ABSENT) on_not_modelled(p, "an ADC input or reference that the datasheet reserves");
  uint16_t result = adc->result << (is_set(p, adc->left_adjust) ? LEFT_SHIFT : 0);
  return address == adc->low ? result : result >> 8;
}

void reset_adc(Peripherals *p) {
  AnalogConverter *adc = &p->adc;
  adc->result = 0;
  adc->locked = false;
  adc->asked_for = false;
  adc_written(p, ABSENT, 0);
}

void attach_adc(Peripherals *p) {
  AnalogConverter *adc = &p->adc;
  adc->low = fact(p, "ADCL");
  adc->enable = find_bit(p, UNIT_ADC, "ADEN");
  adc->start = fact(p, "ADSC");
  adc->automatic = fact(p, "ADATE");
  adc->flag = fact(p, "ADIF");
  adc->left_adjust = fact(p, "ADLAR");
  adc->bipolar = fact(p, "BIN");
  adc->reverse = fact(p, "IPR");
  adc->power_off = fact(p, "PRADC");
  adc->prescaler = find_field(p, UNIT_NONE, "ADPS");
  adc->selection = find_field(p, UNIT_NONE, "MUX");
  adc->reference = find_field(p, UNIT_NONE, "REFS");
  adc->trigger = find_field(p, UNIT_NONE, "ADTS");
  for (size_t i = 0; i < ARRAY_SIZE(adc->triggers); i++) adc->triggers[i] = fact(p, "trigger.%zu", i);
  for (size_t i = 0; i < ARRAY_SIZE(adc->references); i++) adc->references[i] = fact(p, "reference.%zu", i);
  for (int i = 0; i < ADC_SELECTIONS; i++) {
    adc->inputs[i].plus = fact(p, "plus.%d", i);
    adc->inputs[i].minus = fact(p, "minus.%d", i);
    adc->inputs[i].gain = fact(p, "gain.%d", i);
    adc->inputs[i].millivolts = fact(p, "millivolts.%d", i);
  }
  own_bit(p, adc->start);
  freeze_by(p, address_of(adc->start), adc->power_off);
  handle_reads(p, adc->low, read_result, p);
  handle_reads(p, fact(p, "ADCH"), read_result, p);
}
