// A 16x2 HD44780 on four data lines, with R/W tied to ground. Commands are from table 6 of its datasheet.
#pragma once

#include <Arduino.h>

class Lcd {
 public:
  Lcd(uint8_t rs, uint8_t enable, uint8_t d4, uint8_t d5, uint8_t d6, uint8_t d7) : pins{d4, d5, d6, d7, rs, enable} {}

  void begin() {
    for (uint8_t pin : pins) pinMode(pin, OUTPUT);
    delay(50);
    const uint8_t toFourBits[] = {3, 3, 3, 2};
    for (uint8_t bits : toFourBits) {
      nibble(bits);
      delay(5);
    }
    send(0x28, LOW);  // two lines
    send(0x0C, LOW);  // on, with no cursor
  }

  // Writes a whole row, so that nothing needs to be cleared.
  void line(uint8_t row, const String &text) {
    send(0x80 | row << 6, LOW);
    for (uint8_t column = 0; column < 16; column++) send(column < text.length() ? text[column] : ' ', HIGH);
  }

 private:
  enum { RS = 4, ENABLE };

  void send(uint8_t byte, uint8_t isText) {
    digitalWrite(pins[RS], isText);
    nibble(byte >> 4);
    nibble(byte);
    delayMicroseconds(50);
  }

  void nibble(uint8_t bits) {
    for (uint8_t bit = 0; bit < 4; bit++) digitalWrite(pins[bit], bits >> bit & 1);
    digitalWrite(pins[ENABLE], HIGH);
    digitalWrite(pins[ENABLE], LOW);
  }

  const uint8_t pins[6];
};
