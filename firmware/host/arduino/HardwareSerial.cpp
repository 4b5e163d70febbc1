#include <Arduino.h>

HardwareSerial Serial(0), Serial1(1), Serial2(2);

void HardwareSerial::begin(unsigned long baud, uint32_t, int8_t, int8_t) {
  open_ = true;
  baud_ = baud;
  if (isRig_) hostUartOpen(baud, receiveBytes_);
}

void HardwareSerial::end() {
  open_ = false;
  if (isRig_) hostUartOpen(0, 0);
}

int HardwareSerial::available() {
  if (isRig_ && open_) return hostUartAvailable();
  yield();  // so that a loop which polls it lets time pass
  return 0;
}

size_t HardwareSerial::write(const uint8_t *bytes, size_t size) {
  if (isRig_ && open_) hostUartWrite(bytes, size);
  return size;
}
