// The GPIOs: what the chip and the parts put on them, and the interrupts that follow.
#include <FunctionalInterrupt.h>
#include <driver/gpio.h>
#include <soc/gpio_struct.h>

#include "chip.h"

volatile uint32_t hostOutputLatch[2], hostInputLevels[2];
gpio_dev_t GPIO;

namespace host {

Pins levels, outputs, drivenOutside;
uint16_t readings[PIN_COUNT];

static const Pins INPUT_ONLY = Pins(0x3F) << 34;  // GPIO34 to 39 have no drivers and no resistors
static Pins enabled, openDrain, pulledUp, pulledDown, highOutside, withHandler;
static std::string switches;
static PinsRead pinsRead;
static struct {
  Action handler;
  int mode;
  bool pending;
} pinInterrupts[PIN_COUNT];

static Pins latch() { return hostOutputLatch[0] | Pins(hostOutputLatch[1]) << 32; }

static void setLatch(Pins value) {
  hostOutputLatch[0] = value;
  hostOutputLatch[1] = value >> 32;
}

static void assign(Pins &pins, Pins which, bool value) { pins = value ? pins | which : pins & ~which; }

// Whatever drives a pin, or one that is joined to it, beats a resistor. Low beats high, and a floating pin reads low.
static Pins resolve(Pins driving) {
  Pins low = (driving & ~latch()) | (drivenOutside & ~highOutside & ~driving);
  Pins high = (driving & latch()) | (drivenOutside & highOutside & ~driving);
  Pins pulled = given.pullUps | (pulledUp & ~given.pullDowns);
  for (size_t round = 0; round < switches.size(); round += 2) {
    for (size_t at = 0; at < switches.size(); at += 2) {
      const Pins pair = only(switches[at]) | only(switches[at + 1]);
      for (Pins *pins : {&low, &high, &pulled}) {
        if (*pins & pair) *pins |= pair;
      }
    }
  }
  return (high | pulled) & ~low;
}

static void raiseInterrupt(int pin) {
  auto &wanted = pinInterrupts[pin];
  const bool high = levels & only(pin);
  const bool isLevel = wanted.mode == (high ? ONHIGH : ONLOW);
  if (wanted.pending || !(isLevel || wanted.mode == CHANGE || wanted.mode == (high ? RISING : FALLING))) return;
  wanted.pending = true;
  interrupt([pin, isLevel, &wanted] {
    wanted.pending = false;
    if (only(pin) & given.controls) noteButtonRead(pin, nullptr);
    if (withHandler & only(pin)) Action(wanted.handler)();
    if (!isLevel) return;
    at(now + 10 * US, [pin, &wanted] {  // a level interrupts again and again
      if (withHandler & only(pin) && wanted.mode >= ONLOW) raiseInterrupt(pin);
    });
  });
}

void settlePins() {
  flushSpiRegisters();
  const Pins driving = enabled & ~(openDrain & latch());
  const Pins resolved = resolve(driving);
  const Pins changed = resolved ^ levels;
  const Pins touched = changed | (driving ^ outputs);
  levels = resolved;
  outputs = driving;
  hostInputLevels[0] = levels;
  hostInputLevels[1] = levels >> 32;
  if (touched & given.watched) report(Report::Pins, levels, outputs);
  for (Pins left = changed & withHandler; left; left &= left - 1) raiseInterrupt(__builtin_ctzll(left));
  if (changed) decodeBuses(changed);
  if (touched & given.urgent) askRig();
}

void drivePin(int pin, int level) {
  assign(drivenOutside, only(pin), level != 2);
  assign(highOutside, only(pin), level == 1);
  settlePins();
}

void setPin(int pin, bool high) {
  flushSpiRegisters();
  setLatch(high ? latch() | only(pin) : latch() & ~only(pin));
  settlePins();
}

void setSwitches(const std::string &pairs) {
  switches = pairs;
  settlePins();
}

void noteRead(Pins pins, bool analog) {
  PinsRead read = pinsRead;
  if (analog) {
    read.analog |= pins;
  } else {
    read.used |= pins;
    read.outputs = (read.outputs & ~pins) | (enabled & ~openDrain & pins);
    read.pulledUp = (read.pulledUp & ~pins) | (pulledUp & pins);
    read.pulledDown = (read.pulledDown & ~pins) | (pulledDown & pins);
  }
  if (!memcmp(&read, &pinsRead, sizeof read)) return;
  pinsRead = read;
  report(Report::PinsRead, 0, 0, &read, sizeof read);
}

bool hasPinInterrupts() { return withHandler; }

}  // namespace host

using namespace host;

void pinMode(uint8_t pin, uint8_t mode) {
  spend(CALL);
  if (pin >= PIN_COUNT && pin != uint8_t(NOT_A_PIN)) {
    note("the sketch uses GPIO" + std::to_string(pin) + ", which the first ESP32 does not have");
  }
  const Pins which = only(pin) & ~INPUT_ONLY;
  assign(enabled, which, (mode & OUTPUT) == OUTPUT && mode != ANALOG);
  assign(openDrain, which, mode & OPEN_DRAIN);
  assign(pulledUp, which, mode & PULLUP);
  assign(pulledDown, which, mode & PULLDOWN);
  if (which & given.controls & pulledUp & ~pinsRead.used & ~pinsRead.pulledUp) {  // a button that it means to read
    pinsRead.pulledUp |= which;
    report(Report::PinsRead, 0, 0, &pinsRead, sizeof pinsRead);
  }
  settlePins();
}

void digitalWrite(uint8_t pin, uint8_t level) {
  spend(PIN_CALL);
  setPin(pin, level);
}

int digitalRead(uint8_t pin) {
  if (only(pin) & given.controls) noteButtonRead(pin, __builtin_return_address(0));
  spend(PIN_CALL);
  noteRead(only(pin));
  return (levels & only(pin)) != 0;
}

void attachInterrupt(uint8_t pin, std::function<void()> handler, int mode) {
  if (!only(pin)) return;
  pinInterrupts[pin] = {handler, mode & 7, false};  // the bit above asks to be woken from sleep
  withHandler |= only(pin);
  if (pinInterrupts[pin].mode >= ONLOW) raiseInterrupt(pin);
  at(now + MS, [pin] { noteRead(only(pin)); });  // its mode may be set just after this
}

void attachInterrupt(uint8_t pin, void (*handler)(), int mode) { attachInterrupt(pin, Action(handler), mode); }

void attachInterruptArg(uint8_t pin, void (*handler)(void *), void *argument, int mode) {
  attachInterrupt(pin, Action([=] { handler(argument); }), mode);
}

void detachInterrupt(uint8_t pin) { withHandler &= ~only(pin); }

esp_err_t gpio_set_direction(gpio_num_t pin, gpio_mode_t mode) {
  assign(enabled, only(pin) & ~INPUT_ONLY, mode & GPIO_MODE_OUTPUT);
  assign(openDrain, only(pin), mode & GPIO_MODE_OD);
  settlePins();
  return ESP_OK;
}

esp_err_t gpio_set_pull_mode(gpio_num_t pin, gpio_pull_mode_t mode) {
  assign(pulledUp, only(pin) & ~INPUT_ONLY, mode == GPIO_PULLUP_ONLY || mode == GPIO_PULLUP_PULLDOWN);
  assign(pulledDown, only(pin) & ~INPUT_ONLY, mode == GPIO_PULLDOWN_ONLY || mode == GPIO_PULLUP_PULLDOWN);
  settlePins();
  return ESP_OK;
}

void hostWriteGpio(HostGpioRegister which, int bank, uint32_t bits) {
  flushSpiRegisters();
  spend(PIN_CALL / 4);
  const Pins pins = Pins(bits) << 32 * bank;
  if (which == HOST_GPIO_SET || which == HOST_GPIO_CLEAR) {
    setLatch(which == HOST_GPIO_SET ? latch() | pins : latch() & ~pins);
  } else {
    assign(enabled, pins & ~INPUT_ONLY, which == HOST_GPIO_ENABLE);
  }
  settlePins();
}

uint32_t hostReadGpio(int bank) {
  const Pins buttons = given.controls & Pins(UINT32_MAX) << 32 * bank;
  if (buttons) noteButtonRead(-1, __builtin_return_address(0));
  spend(PIN_CALL / 4);
  noteRead(buttons & ~pinsRead.analog);
  return levels >> 32 * bank;
}
