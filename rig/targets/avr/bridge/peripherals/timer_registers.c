// A timer's registers. Those wider than a byte are reached through one temporary register, which they share.
#include "timer.h"

enum { TEN_BIT_MAX = 0x3FF, HIGH_BITS = 0x07, SHADOWED_BITS = 0xF0 };

static uint8_t read_low_byte(Peripherals *p, IoTimer *timer, uint16_t value) {
  timer->temp = value >> 8;
  if (timer->high_address != ABSENT) p->avr->data[timer->high_address] = timer->temp;
  return value;
}

static uint8_t read_timer(avr_t *avr, avr_io_addr_t address, void *param) {
  IoTimer *timer = param;
  Peripherals *p = timer->owner;
  if (address == timer->count_address) {
    on_unsteady_read(p);
    advance_timer(p, timer, access_cycle(avr));
    return read_low_byte(p, timer, timer->counter.count);
  }
  if (address == timer->capture_address) return read_low_byte(p, timer, timer->counter.capture);
  for (int i = 0; timer->counter.channels >> i; i++)
    if (address == timer->channels[i].address) return read_low_byte(p, timer, timer->channels[i].written);
  return timer->temp;
}

static void write_compare(Peripherals *p, IoTimer *timer, TimerChannel *channel, uint16_t value) {
  if (timer->wide && timer->counter.top_source == TOP_FIXED) value &= timer->counter.fixed_top;
  channel->written = value;
  p->avr->data[channel->address] = value;
  if (timer->wide) p->avr->data[channel->address + 1] = value >> 8;
}

// Says whether this was TCNT, OCR or ICR.
static bool write_value(Peripherals *p, IoTimer *timer, int address, uint8_t low) {
  TimerCounter *counter = &timer->counter;
  uint16_t value = timer->temp << 8 | low;
  if (address == timer->count_address) {
    counter->count = value & counter->max;
    counter->blocked = true;
    return true;
  }
  if (address == timer->capture_address) {
    counter->capture = value;
    return true;
  }
  for (int i = 0; counter->channels >> i; i++) {
    if (address != timer->channels[i].address) continue;
    bool has_extra_bit = i != CHANNEL_C && is_set(p, timer->enhanced);
    write_compare(p, timer, &timer->channels[i], has_extra_bit ? value : value & counter->max);
    return true;
  }
  return false;
}

static bool is_high_byte(const IoTimer *timer, int address) {
  int last = timer->channels[timer->counter.channels >> CHANNEL_C ? CHANNEL_C : CHANNEL_B].address + 1;
  return timer->wide && address > timer->count_address && address <= last && (address - timer->count_address) % 2;
}

// Timer4 shows the output modes of A and B in a second register too.
static void copy_shadow_bits(Peripherals *p, IoTimer *timer, int address) {
  uint8_t *data = p->avr->data;
  int first = address_of(timer->channels[CHANNEL_A].output_mode.bits[0]), second = address_of(timer->shadow);
  if (second == ABSENT || (address != first && address != second)) return;
  int other = address == first ? second : first;
  data[other] = (data[other] & ~SHADOWED_BITS) | (data[address] & SHADOWED_BITS);
}

void timer_written(Peripherals *p, IoTimer *timer, int address, uint8_t value) {
  if (is_high_byte(timer, address)) {
    timer->temp = value;
  } else if (address == timer->high_address) {
    timer->temp = p->avr->data[address] = value & HIGH_BITS;
  } else if (write_value(p, timer, address, value)) {
    configure_waveform(p, timer);
  } else {
    if (address == address_of(timer->prescaler_reset)) {
      // Timers that share this bit each keep a copy of the prescaler, and all are reset together.
      bool reset = writes_one(address, value, timer->prescaler_reset);
      if (reset) timer->prescaler = 0;
      set_bit(p, timer->prescaler_reset, reset && is_set(p, timer->hold));
    }
    copy_shadow_bits(p, timer, address);
    configure_waveform(p, timer);
    configure_clock(p, timer);
    for (int i = 0; timer->counter.channels >> i; i++)
      if (writes_one(address, value, timer->channels[i].force) && (timer->high_speed || !timer->counter.waveform))
        force_match(&timer->counter, i);
    drive_timer_pins(p);
    if (timer->clock_edge != ABSENT || is_set(p, timer->capture_enable)) retime_timers(p);  // another may drive its pin
  }
  schedule_timer(p, timer);
}

// TCNT, OCR or ICR, by its name without the L or H.
static int attach_value(Peripherals *p, int number, const char *stem, const char *channel, bool reads_through_temp) {
  IoTimer *timer = &p->timers[number];
  int low = find_register(p, number, timer->wide ? "%s%d%sL" : "%s%d%s", stem, number, channel);
  int high = find_register(p, number, "%s%d%sH", stem, number, channel);
  int bytes[] = {low, high};
  for (int i = 0; i < 2; i++) {
    own_register(p, bytes[i]);
    freeze_by(p, bytes[i], timer->power_off);
    if (reads_through_temp) handle_reads(p, bytes[i], read_timer, timer);
  }
  return low;
}

static void attach_channel(Peripherals *p, int number, int index) {
  IoTimer *timer = &p->timers[number];
  TimerChannel *channel = &timer->channels[index];
  const char letter[] = {'A' + index, 0};
  channel->address = attach_value(p, number, "OCR", letter, timer->high_address != ABSENT);
  channel->output_mode = find_field(p, number, "COM%d%s", number, letter);
  channel->flag = find_bit(p, number, "OCF%d%s", number, letter);
  channel->force = find_bit(p, number, "FOC%d%s", number, letter);
  channel->pwm = find_bit(p, number, "PWM%d%s", number, letter);
  channel->pin = fact(p, "OC%d%s_pin", number, letter);
  channel->inverse_pin = fact(p, "nOC%d%s_pin", number, letter);
  channel->dead_time = find_register(p, number, "DT%d%s", number, letter);
  if (channel->dead_time == ABSENT) channel->dead_time = find_register(p, number, "DT%d", number);
  own_bit(p, channel->force);
  if (channel->address != ABSENT) timer->counter.channels |= 1 << index;
}

void attach_timer(Peripherals *p, int number) {
  IoTimer *timer = &p->timers[number];
  timer->owner = p;
  timer->wide = fact(p, "TCNT%dL", number) != ABSENT;
  timer->high_speed = fact(p, "PWM%dA", number) != ABSENT;
  timer->power_off = fact(p, "PRTIM%d", number);
  timer->count_address = attach_value(p, number, "TCNT", "", true);
  if (!exists(timer)) return;
  find_bit(p, number, "PRTIM%d", number);
  timer->capture_address = attach_value(p, number, "ICR", "", true);
  timer->high_address = find_register(p, number, "TC%dH", number);
  timer->counter.max = timer->wide ? UINT16_MAX : timer->high_address != ABSENT ? TEN_BIT_MAX : UINT8_MAX;
  timer->mode = find_field(p, number, "WGM%d", number);
  timer->clock_select = find_field(p, number, "CS%d", number);
  timer->overflow_flag = find_bit(p, number, "TOV%d", number);
  timer->capture_flag = find_bit(p, number, "ICF%d", number);
  timer->capture_enable = find_bit(p, number, "ICIE%d", number);
  timer->capture_edge = fact(p, "ICES%d", number);
  timer->clear_on_top = find_bit(p, number, "CTC%d", number);
  timer->lock = find_bit(p, number, "TLOCK%d", number);
  timer->enhanced = find_bit(p, number, "ENHC%d", number);
  timer->invert = find_bit(p, number, "PWM%dX", number);
  timer->shadow = find_bit(p, number, "COM%dA0S", number);
  timer->asynchronous = find_bit(p, number, "AS%d", number);
  timer->prescaler_reset = find_bit(p, number, "PSR%d", number);
  if (timer->prescaler_reset == ABSENT)
    timer->prescaler_reset = find_bit(p, number, timer->asynchronous == ABSENT ? "PSRSYNC" : "PSRASY");
  timer->hold = fact(p, "TSM");
  if (address_of(timer->hold) != address_of(timer->prescaler_reset)) timer->hold = ABSENT;
  timer->clock_pin = fact(p, "T%d_pin", number);
  timer->capture_pin = fact(p, "ICP%d_pin", number);
  add_pin(p->timer_inputs, timer->clock_pin);
  add_pin(p->timer_inputs, timer->capture_pin);
  own_bit(p, timer->prescaler_reset);
  freeze_by(p, address_of(timer->mode.bits[0]), timer->power_off);
  freeze_by(p, address_of(timer->clock_select.bits[0]), timer->power_off);
  for (int index = 0; index < TIMER_CHANNELS; index++) attach_channel(p, number, index);
}
