// As on the chip, this is a copy in RAM, of which only what is committed survives a reboot.
#pragma once

#include <Arduino.h>

class EEPROMClass {
 public:
  bool begin(size_t size);
  bool commit();
  void end();
  uint16_t length() { return size_; }
  uint8_t *getDataPtr() { return bytes_; }

  size_t readBytes(int address, void *into, size_t size);
  size_t writeBytes(int address, const void *from, size_t size);
  uint8_t read(int address) { return readByte(address); }
  void write(int address, uint8_t value) { writeByte(address, value); }
  String readString(int address);
  size_t writeString(int address, const String &text);

  template <typename T> T &get(int address, T &value) {
    readBytes(address, &value, sizeof value);
    return value;
  }
  template <typename T> const T &put(int address, const T &value) {
    writeBytes(address, &value, sizeof value);
    return value;
  }

#define HOST_EEPROM_TYPE(Name, Type) \
  Type read##Name(int address) { \
    Type value = 0; \
    return get(address, value); \
  } \
  size_t write##Name(int address, Type value) { return writeBytes(address, &value, sizeof value); }
  HOST_EEPROM_TYPE(Byte, uint8_t)
  HOST_EEPROM_TYPE(Char, int8_t)
  HOST_EEPROM_TYPE(UChar, uint8_t)
  HOST_EEPROM_TYPE(Short, int16_t)
  HOST_EEPROM_TYPE(UShort, uint16_t)
  HOST_EEPROM_TYPE(Int, int32_t)
  HOST_EEPROM_TYPE(UInt, uint32_t)
  HOST_EEPROM_TYPE(Long, int32_t)
  HOST_EEPROM_TYPE(ULong, uint32_t)
  HOST_EEPROM_TYPE(Long64, int64_t)
  HOST_EEPROM_TYPE(ULong64, uint64_t)
  HOST_EEPROM_TYPE(Float, float)
  HOST_EEPROM_TYPE(Double, double)
  HOST_EEPROM_TYPE(Bool, bool)

 private:
  bool holds(int address, size_t size) { return address >= 0 && address + size <= size_; }

  uint8_t *bytes_ = nullptr;
  size_t size_ = 0;
};
extern EEPROMClass EEPROM;
