// The converter, and square waves from the LED controller, which also makes tone() and analogWrite().
#include "chip.h"

using namespace host;

static const int READING_BITS = 12, SUPPLY_MV = 3300;
static const Time CONVERSION = 60 * US;  // analogRead() sets the channel up on each call
static int resolution = READING_BITS;

static uint16_t convert(uint8_t pin, void *place) {
  if (only(pin) & given.controls) noteButtonRead(pin, place);
  spendOnBus(CONVERSION);
  spend(CALL);
  noteRead(only(pin), true);
  return only(pin) ? readings[pin] : 0;
}

uint16_t analogRead(uint8_t pin) { return convert(pin, __builtin_return_address(0)) << resolution >> READING_BITS; }
uint32_t analogReadMilliVolts(uint8_t pin) { return convert(pin, __builtin_return_address(0)) * SUPPLY_MV / 4095; }
void analogReadResolution(uint8_t bits) { resolution = constrain(bits, 1, 16); }

static const int CHANNELS = 16, TONE_BITS = 10, MOST_DUTY_BITS = 20;
static const uint32_t LEDC_CLOCK_HZ = 80000000;

static struct Channel {
  uint32_t hz, duty;
  uint8_t bits;
  Pins pins;
  bool byPin;     // it was set up by the calls of Arduino-ESP32 3, which name the pin
  bool running;   // it has an edge to come
} channels[CHANNELS];

static void setPins(Pins pins, bool high) {
  for (; pins; pins &= pins - 1) setPin(__builtin_ctzll(pins), high);
}

// Starts a period. Edges are made only on pins that a part watches.
static void startPeriod(Channel &channel) {
  const uint64_t full = 1 << channel.bits;
  const bool steady = !channel.hz || !channel.duty || channel.duty >= full - (channel.bits > 1);
  setPins(channel.pins, channel.hz && channel.duty);
  channel.running = !steady && channel.pins & given.watched;
  if (!channel.running) return;
  const Time period = SECOND / channel.hz;
  at(now + period * channel.duty / full, [&channel] { setPins(channel.pins, false); });
  at(now + period, [&channel] { startPeriod(channel); });
}

static void setDuty(Channel &channel, uint32_t duty) {
  spend(CALL);
  channel.duty = duty;
  if (!channel.running) startPeriod(channel);
}

static Channel *channelOn(uint8_t pin) {
  for (Channel &channel : channels) {
    if (channel.pins & only(pin)) return &channel;
  }
  return nullptr;
}

// Version 2 of the core names a channel, and version 3 a pin.
static Channel *named(uint8_t number) {
  Channel *channel = channelOn(number);
  return channel && channel->byPin ? channel : number < CHANNELS ? &channels[number] : nullptr;
}

static uint32_t configure(Channel *channel, uint32_t hz, uint8_t bits) {
  if (!channel || !hz || bits > MOST_DUTY_BITS || uint64_t(hz) << bits > LEDC_CLOCK_HZ) return 0;
  channel->bits = bits;
  return channel->hz = hz;
}

uint32_t ledcSetup(uint8_t number, uint32_t hz, uint8_t bits) {
  return configure(number < CHANNELS ? &channels[number] : nullptr, hz, bits);
}

uint32_t ledcChangeFrequency(uint8_t number, uint32_t hz, uint8_t bits) { return configure(named(number), hz, bits); }
uint32_t ledcRead(uint8_t number) { return named(number) ? named(number)->duty : 0; }
uint32_t ledcReadFreq(uint8_t number) { return ledcRead(number) ? named(number)->hz : 0; }

bool ledcDetach(uint8_t pin) {
  Channel *channel = channelOn(pin);
  if (!channel) return false;
  channel->pins &= ~only(pin);
  setPin(pin, false);
  return true;
}

void ledcAttachPin(uint8_t pin, uint8_t number) {
  if (number >= CHANNELS) return;
  ledcDetach(pin);
  pinMode(pin, OUTPUT);
  channels[number].pins |= only(pin);
  channels[number].byPin = false;
  setDuty(channels[number], channels[number].duty);
}

bool ledcAttachChannel(uint8_t pin, uint32_t hz, uint8_t bits, uint8_t number) {
  if (!ledcSetup(number, hz, bits)) return false;
  channels[number].duty = 0;
  ledcAttachPin(pin, number);
  return channels[number].byPin = true;
}

bool ledcAttach(uint8_t pin, uint32_t hz, uint8_t bits) {
  int number = CHANNELS - 1;
  while (number >= 0 && channels[number].pins & ~only(pin)) number--;
  return number >= 0 && ledcAttachChannel(pin, hz, bits, number);
}

bool ledcWrite(uint8_t number, uint32_t duty) {
  if (named(number)) setDuty(*named(number), duty);
  return named(number);
}

static uint32_t playTone(Channel *channel, uint32_t hz) {
  if (!channel) return 0;
  hz = configure(channel, hz, TONE_BITS);
  setDuty(*channel, hz ? (1 << TONE_BITS) / 2 - 1 : 0);
  if (hz && channel->pins) report(Report::Sound, true);
  return hz;
}

uint32_t ledcWriteTone(uint8_t number, uint32_t hz) { return playTone(named(number), hz); }

uint32_t ledcWriteNote(uint8_t number, note_t note, uint8_t octave) {
  const double a4 = 440;
  return ledcWriteTone(number, a4 * pow(2, octave - 4 + (note - NOTE_A) / 12.0) + 0.5);
}

void analogWrite(uint8_t pin, int value) {
  if (channelOn(pin) || ledcAttach(pin, 1000, 8)) setDuty(*channelOn(pin), value);
}

// The core queues tones: one with a duration is played out before the next request is looked at.
void tone(uint8_t pin, unsigned hz, unsigned long ms) {
  static Time busyUntil;
  if (!channelOn(pin) && (!hz || !ledcAttach(pin, hz, TONE_BITS))) return;
  auto play = [pin](uint32_t hz) { interrupt([=] { playTone(channelOn(pin), hz); }); };
  busyUntil = std::max(busyUntil, now);
  at(busyUntil, [=] { play(hz); });
  if (ms) at(busyUntil += ms * MS, [=] { play(0); });
  spend(CALL);
}

void noTone(uint8_t pin) { tone(pin, 0, 0); }
