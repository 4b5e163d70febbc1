// An I2C bus with the panel on it, and nothing else. Clock rate and the choice of pins are not modelled.
#pragma once

#include <Arduino.h>

#define I2C_BUFFER_LENGTH 128

class TwoWire : public Stream {
 public:
  bool begin(int = -1, int = -1, uint32_t = 0) { return begun_ = true; }
  bool end() { return begun_ = false, true; }
  bool setClock(uint32_t) { return true; }

  void beginTransmission(int address) { address_ = address, count_ = 0; }
  uint8_t endTransmission(bool = true);
  size_t write(uint8_t byte) override;
  size_t write(int byte) { return write(uint8_t(byte)); }
  using Print::write;

  size_t requestFrom(int, size_t, bool = true) { return 0; }
  int available() override { return 0; }
  int read() override { return -1; }

 private:
  bool begun_ = false;
  int address_ = -1;
  size_t count_ = 0;
  uint8_t bytes_[I2C_BUFFER_LENGTH] = {};
};
extern TwoWire Wire;
