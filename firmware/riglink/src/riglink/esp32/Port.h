// The ESP32's serial port, pins and reboot, through the Arduino core.
#pragma once

#include <esp_rom_crc.h>

#include "../Core.h"
#include "../Protocol.h"

#define RIGLINK_SURVIVES_REBOOT RTC_NOINIT_ATTR

namespace rigLink {
namespace port {

const bool HAS_SPARE_RAM = true;

static TaskHandle_t sketchTask;

// False in an interrupt handler and in other tasks, which the rig does not step.
inline bool mayWait() { return !xPortInIsrContext() && xTaskGetCurrentTaskHandle() == sketchTask; }

inline void begin() {
  sketchTask = xTaskGetCurrentTaskHandle();
  Serial.begin(LINK_BAUD);
}
// setup() may have opened the port at another rate.
inline void resume() {
  Serial.flush();
  Serial.begin(LINK_BAUD);
}
inline bool available() { return Serial.available() > 0; }
inline uint8_t read() { return Serial.read(); }
inline void idle() { yield(); }

// A frame goes out in one piece, so that nothing that the sketch prints lands inside it.
static uint8_t outgoing[1024];
static size_t outgoingSize;
inline void endFrame() {
  const uint32_t baud = Serial.baudRate(), BAUD_TOLERANCE = LINK_BAUD / 50;  // it is worked out from the divider
  if (baud < LINK_BAUD - BAUD_TOLERANCE || baud > LINK_BAUD + BAUD_TOLERANCE) resume();
  Serial.write(outgoing, outgoingSize);
  outgoingSize = 0;
}
inline void write(uint8_t byte) {
  if (outgoingSize == sizeof outgoing) endFrame();
  outgoing[outgoingSize++] = byte;
}

inline uint32_t addToChecksum(uint32_t sum, const uint8_t *bytes, size_t count) {
  return esp_rom_crc32_le(sum, bytes, count);
}

inline bool watchdogIsOn() { return false; }  // the core does not watch loop() unless it is asked to

typedef uint32_t Count;
const uint8_t US_PER_COUNT = 1;
inline Count count() { return core::nowUs(); }

static uint8_t pinModes[64];  // as last given to pinMode()

class Pin {
 public:
  void choose(uint8_t pin) { number = pin; }
  bool isOutput() const { return mode() == OUTPUT; }
  bool isDrivenLow() const { return isOutput() && core::readPin(number) == LOW; }
  bool isPulledTo(uint8_t level) const {
#if !defined(CONFIG_IDF_TARGET) || defined(CONFIG_IDF_TARGET_ESP32)
    const uint8_t FIRST_WITHOUT_PULLS = 34;  // ESP32 datasheet, "Notes on ESP32 Pin Lists"
    if (number >= FIRST_WITHOUT_PULLS) return false;
#endif
#ifndef RIGLINK_HOOKED
    return true;  // no mode is known
#else
    return mode() == (level == HIGH ? INPUT_PULLUP : INPUT_PULLDOWN);
#endif
  }

 private:
  uint8_t mode() const { return number < sizeof pinModes ? pinModes[number] : 0; }
  uint8_t number;
};

// The size of the image in flash, and its MD5 in hexadecimal.
inline void identify(void (*put)(const void *bytes, size_t count)) {
  static const uint32_t size = ESP.getSketchSize();  // it reads the whole image, and a request may come many times
  const String digest = ESP.getSketchMD5();
  put(&size, sizeof size);
  put(digest.c_str(), digest.length());
}

inline void reboot() {
  Serial.flush();
  ESP.restart();
}

inline void markFreeRam() {}
inline void measureRam(void (*)(const void *bytes, size_t count)) {}

}  // namespace port
}  // namespace rigLink
