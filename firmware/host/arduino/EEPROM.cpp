#include <EEPROM.h>
#include <host_flash.h>

EEPROMClass EEPROM;

static const char EEPROM_KEY[] = "eeprom";  // rig/targets/host/board.py knows it too

bool EEPROMClass::begin(size_t size) {
  if (!size) return false;
  const auto stored = hostFlash().find(EEPROM_KEY);
  std::string bytes = stored == hostFlash().end() ? "" : stored->second;
  bytes.resize(size, 0xFF);
  bytes_ = static_cast<uint8_t *>(realloc(bytes_, size));
  size_ = bytes_ ? size : 0;
  memcpy(bytes_, bytes.data(), size_);
  return commit();
}

bool EEPROMClass::commit() {
  if (size_) hostStore(EEPROM_KEY, std::string(bytes_, bytes_ + size_));
  return size_;
}

void EEPROMClass::end() {
  commit();
  size_ = 0;
}

size_t EEPROMClass::readBytes(int address, void *into, size_t size) {
  if (!holds(address, size)) return 0;
  memcpy(into, bytes_ + address, size);
  return size;
}

size_t EEPROMClass::writeBytes(int address, const void *from, size_t size) {
  if (!holds(address, size)) return 0;
  memcpy(bytes_ + address, from, size);
  return size;
}

String EEPROMClass::readString(int address) {
  const bool ends = holds(address, 1) && memchr(bytes_ + address, 0, size_ - address);
  return ends ? reinterpret_cast<char *>(bytes_ + address) : "";
}

size_t EEPROMClass::writeString(int address, const String &text) {
  return writeBytes(address, text.c_str(), text.length() + 1) ? text.length() : 0;
}
