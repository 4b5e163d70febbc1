// Text for anything that takes bytes: the serial port, or a graphics library's screen.
#pragma once

#include <stdint.h>
#include <string.h>

#include "WString.h"

class Print {
 public:
  virtual size_t write(uint8_t byte) = 0;
  virtual size_t write(const uint8_t *bytes, size_t count);
  size_t write(const char *text) { return write(reinterpret_cast<const uint8_t *>(text), strlen(text)); }
  size_t printf(const char *format, ...) __attribute__((format(printf, 2, 3)));

  size_t print(const char *text) { return write(text); }
  size_t print(const __FlashStringHelper *text) { return write(reinterpret_cast<const char *>(text)); }
  size_t print(const String &text) { return write(text.c_str()); }
  size_t print(char character) { return write(uint8_t(character)); }
  size_t print(double value, int decimals = 2);
  size_t print(unsigned long value, int base = DEC);
  size_t print(unsigned value, int base = DEC) { return print((unsigned long)value, base); }
  size_t print(long value, int base = DEC) { return base == DEC ? printf("%ld", value) : print(unsigned(value), base); }
  size_t print(int value, int base = DEC) { return print(long(value), base); }

  size_t println() { return print("\r\n"); }
  template <typename... What> size_t println(const What &...what) {
    size_t count = print(what...);
    return count + println();
  }
};

class Stream : public Print {
 public:
  virtual int available() = 0;
  virtual int read() = 0;
};
