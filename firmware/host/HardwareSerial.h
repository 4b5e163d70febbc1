// UART0. It is the process's standard input and output, so printf() reaches it too, as on the chip.
#pragma once

#include <stdio.h>

#include "Print.h"

class HardwareSerial : public Stream {
 public:
  void begin(unsigned long) { open_ = true; }
  uint32_t baudRate() { return 115200; }
  operator bool() const { return open_; }
  int available() override;
  int read() override;
  void flush();
  size_t write(uint8_t byte) override { return open_ && putchar_unlocked(byte) != EOF; }
  size_t write(int byte) { return write(uint8_t(byte)); }
  using Print::write;

 private:
  bool open_ = false;
};
extern HardwareSerial Serial;
