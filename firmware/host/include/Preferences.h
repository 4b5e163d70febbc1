// Values by name, which survive a reboot. As on the chip, a name has at most 15 characters, and a value keeps its type.
#pragma once

#include <Arduino.h>

class Preferences {
 public:
  bool begin(const char *name, bool readOnly = false, const char *partition = nullptr);
  void end() { space_ = ""; }
  bool clear();
  bool remove(const char *key);
  bool isKey(const char *key);

  size_t putBytes(const char *key, const void *bytes, size_t size) { return put(key, "bytes", bytes, size); }
  size_t getBytes(const char *key, void *into, size_t room) { return get(key, "bytes", into, room); }
  size_t getBytesLength(const char *key) { return get(key, "bytes", nullptr, SIZE_MAX); }
  size_t putString(const char *key, const String &text);
  size_t getString(const char *key, char *into, size_t room) { return get(key, "text", into, room); }
  String getString(const char *key, String otherwise = String());

#define HOST_PREFERENCE(Name, Type, storedAs, usual) \
  size_t put##Name(const char *key, Type value) { return put(key, storedAs, &value, sizeof value); } \
  Type get##Name(const char *key, Type value = usual) { \
    get(key, storedAs, &value, sizeof value); \
    return value; \
  }
  HOST_PREFERENCE(Char, int8_t, "int8_t", 0)
  HOST_PREFERENCE(UChar, uint8_t, "uint8_t", 0)
  HOST_PREFERENCE(Short, int16_t, "int16_t", 0)
  HOST_PREFERENCE(UShort, uint16_t, "uint16_t", 0)
  HOST_PREFERENCE(Int, int32_t, "int32_t", 0)
  HOST_PREFERENCE(UInt, uint32_t, "uint32_t", 0)
  HOST_PREFERENCE(Long, int32_t, "int32_t", 0)
  HOST_PREFERENCE(ULong, uint32_t, "uint32_t", 0)
  HOST_PREFERENCE(Long64, int64_t, "int64_t", 0)
  HOST_PREFERENCE(ULong64, uint64_t, "uint64_t", 0)
  HOST_PREFERENCE(Float, float, "bytes", NAN)
  HOST_PREFERENCE(Double, double, "bytes", NAN)
  HOST_PREFERENCE(Bool, bool, "uint8_t", false)

 private:
  size_t put(const char *key, const char *type, const void *bytes, size_t size);
  size_t get(const char *key, const char *type, void *into, size_t room);

  String space_;
  bool readOnly_ = false;
};
