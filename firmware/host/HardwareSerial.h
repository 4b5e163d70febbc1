// UART0. It is the process's standard input and output, so printf() reaches it too, as on the chip.
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define BIN 2
#define OCT 8
#define DEC 10
#define HEX 16

class __FlashStringHelper;

class HardwareSerial {
 public:
  void begin(unsigned long) { open_ = true; }
  operator bool() const { return open_; }
  int available();
  int read();
  void flush();

  size_t write(uint8_t byte) { return open_ && putchar_unlocked(byte) != EOF; }
  size_t write(const uint8_t *bytes, size_t count) { return open_ ? fwrite(bytes, 1, count, stdout) : 0; }
  size_t printf(const char *format, ...) __attribute__((format(printf, 2, 3)));

  size_t print(const char *text) { return printf("%s", text); }
  size_t print(const __FlashStringHelper *text) { return print(reinterpret_cast<const char *>(text)); }
  size_t print(char character) { return write(character); }
  size_t print(double value, int decimals = 2) { return printf("%.*f", decimals, value); }
  size_t print(unsigned long value, int base = DEC);
  size_t print(unsigned value, int base = DEC) { return print((unsigned long)value, base); }
  size_t print(long value, int base = DEC) { return base == DEC ? printf("%ld", value) : print((unsigned)value, base); }
  size_t print(int value, int base = DEC) { return print((long)value, base); }

  size_t println() { return print("\r\n"); }
  template <typename... What> size_t println(What... what) {
    size_t count = print(what...);
    return count + println();
  }

 private:
  bool open_;
};
extern HardwareSerial Serial;
