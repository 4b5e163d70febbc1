// A DHT22. After a start pulse it sends 40 bits, each a high pulse that is short for 0 and long for 1.
#pragma once

#include <Arduino.h>

class Dht {
 public:
  explicit Dht(uint8_t pin) : pin(pin) {}

  int temperature, humidity;  // in tenths

  // False if the sensor does not answer, or its checksum is wrong.
  bool read() {
    pinMode(pin, OUTPUT);
    digitalWrite(pin, LOW);
    delay(2);
    pinMode(pin, INPUT_PULLUP);
    if (!pulseIn(pin, LOW, TIMEOUT_US)) return false;
    uint8_t bytes[5] = {};
    for (uint8_t bit = 0; bit < 40; bit++) bytes[bit / 8] = bytes[bit / 8] << 1 | (pulseIn(pin, HIGH, TIMEOUT_US) > 45);
    humidity = word(bytes[0], bytes[1]);
    temperature = word(bytes[2] & 0x7F, bytes[3]) * (bytes[2] & 0x80 ? -1 : 1);
    return (uint8_t)(bytes[0] + bytes[1] + bytes[2] + bytes[3]) == bytes[4];
  }

 private:
  static const unsigned TIMEOUT_US = 300;
  const uint8_t pin;
};
