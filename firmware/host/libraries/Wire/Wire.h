// I2C, as a master.
#pragma once

#include <Arduino.h>

#define I2C_BUFFER_LENGTH 128

class TwoWire : public Stream {
 public:
  TwoWire(uint8_t number) : number_(number) {}
  bool setPins(int data, int clock);
  bool begin() { return begin(-1, -1); }
  bool begin(int data, int clock, uint32_t hz = 0);
  bool begin(int) { hostUnmodelled("Wire as a slave"); }
  bool end() { return i2cDeinit(number_) == ESP_OK; }
  bool setClock(uint32_t hz) { return i2cSetClock(number_, hz) == ESP_OK; }
  uint32_t getClock();
  void setTimeOut(uint16_t) {}
  size_t setBufferSize(size_t size) { return room_ = size < MOST_BYTES ? size : MOST_BYTES; }

  void beginTransmission(int address);
  uint8_t endTransmission(bool stop = true);
  size_t write(uint8_t byte) override;
  size_t write(int byte) { return write(uint8_t(byte)); }
  size_t write(unsigned byte) { return write(uint8_t(byte)); }
  size_t write(long byte) { return write(uint8_t(byte)); }
  size_t write(unsigned long byte) { return write(uint8_t(byte)); }
  using Print::write;

  size_t requestFrom(int address, size_t size, bool stop = true);
  int available() override { return receivedCount_ - readCount_; }
  int peek() override { return available() ? received_[readCount_] : -1; }
  int read() override { return available() ? received_[readCount_++] : -1; }

 private:
  static const size_t MOST_BYTES = 4096;
  uint8_t number_;
  int data_ = -1, clock_ = -1, address_ = -1;
  bool heldBack_ = false;  // a write with no stop goes out with the read that follows it
  size_t room_ = I2C_BUFFER_LENGTH, sentCount_ = 0, receivedCount_ = 0, readCount_ = 0;
  uint8_t *sent_ = new uint8_t[MOST_BYTES], *received_ = new uint8_t[MOST_BYTES];
};
extern TwoWire Wire, Wire1;
