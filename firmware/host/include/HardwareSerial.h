// The UARTs. The rig is on the first, and nothing is on the others.
#pragma once

#include <esp32-hal-uart.h>

#include "Stream.h"

#define SERIAL_8N1 0x800001C

class HardwareSerial : public Stream {
 public:
  HardwareSerial(int number) : isRig_(number == 0) {}
  void begin(unsigned long baud, uint32_t format = SERIAL_8N1, int8_t receivePin = -1, int8_t sendPin = -1);
  void end();
  uint32_t baudRate() { return baud_; }
  size_t setRxBufferSize(size_t size) { return receiveBytes_ = size; }
  size_t setTxBufferSize(size_t size) { return size; }
  void setDebugOutput(bool) {}
  operator bool() const { return open_; }

  int available() override;
  int peek() override { return available() ? hostUartPeek() : -1; }
  int read() override { return available() ? hostUartRead() : -1; }
  int availableForWrite() override { return hostUartRoom(); }
  void flush() override { hostUartFlush(); }
  size_t write(const uint8_t *bytes, size_t size) override;
  size_t write(uint8_t byte) override { return write(&byte, 1); }
  size_t write(int byte) { return write(uint8_t(byte)); }
  size_t write(unsigned byte) { return write(uint8_t(byte)); }
  size_t write(long byte) { return write(uint8_t(byte)); }
  size_t write(unsigned long byte) { return write(uint8_t(byte)); }
  using Print::write;

 private:
  bool isRig_, open_ = false;
  uint32_t baud_ = 0;
  size_t receiveBytes_ = 256;
};
extern HardwareSerial Serial, Serial1, Serial2;
