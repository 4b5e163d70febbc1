// Files are not modelled. These are here because TFT_eSPI names them even when it reads none; a call ends the run.
#pragma once

#include <Arduino.h>

namespace fs {

enum SeekMode { SeekSet, SeekCur, SeekEnd };

class File {
 public:
  operator bool() const { return false; }
  int read() { return -1; }
  size_t read(uint8_t *, size_t) { return 0; }
  bool seek(uint32_t, SeekMode = SeekSet) { return false; }
  void close() {}
};

class FS {
 public:
  bool begin(bool = false) { hostUnmodelled("a file system (SPIFFS)"); }
  bool exists(const String &) { return begin(); }
  File open(const String &, const char * = "r") { hostUnmodelled("a file system (SPIFFS)"); }
};

}  // namespace fs

extern fs::FS SPIFFS;
