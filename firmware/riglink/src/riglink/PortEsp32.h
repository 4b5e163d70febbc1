// The ESP32's serial port and reboot, through the Arduino core.
#pragma once

#include <Arduino.h>
#include <esp_rom_crc.h>

#define RIGLINK_SURVIVES_REBOOT RTC_NOINIT_ATTR

namespace rigLink {
namespace port {

inline void begin() { Serial.begin(115200); }
inline void resume() {  // setup() may have opened the port at another rate
  Serial.flush();
  begin();
}
inline bool available() { return Serial.available() > 0; }
inline uint8_t read() { return Serial.read(); }
inline void idle() { yield(); }
inline void write(uint8_t byte) { Serial.write(byte); }

inline uint32_t checksum(const uint8_t *bytes, size_t count) { return esp_rom_crc32_le(0, bytes, count); }

inline bool watchdogIsOn() { return false; }  // the core does not watch loop() unless it is asked to

inline void reboot() {
  Serial.flush();
  ESP.restart();
}

inline void markFreeRam() {}
inline int32_t leastFreeRam() { return -1; }

}  // namespace port
}  // namespace rigLink
