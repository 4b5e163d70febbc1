// Enough of Arduino's String to put a line of text together.
#pragma once

#include <string>
#include <type_traits>

#define BIN 2
#define OCT 8
#define DEC 10
#define HEX 16

class __FlashStringHelper;

class String {
  template <typename T> using Whole = typename std::enable_if<std::is_integral<T>::value>::type;

 public:
  String(const char *text = "") : text_(text) {}
  String(const __FlashStringHelper *text) : text_(reinterpret_cast<const char *>(text)) {}
  explicit String(char character) : text_(1, character) {}
  template <typename T, typename = Whole<T>> explicit String(T number) : text_(std::to_string(number)) {}

  const char *c_str() const { return text_.c_str(); }
  unsigned length() const { return text_.size(); }
  char operator[](unsigned at) const { return at < length() ? text_[at] : 0; }
  bool operator==(const String &other) const { return text_ == other.text_; }
  bool operator!=(const String &other) const { return text_ != other.text_; }
  template <typename T> String &operator+=(const T &more) { return text_ += String(more).text_, *this; }
  template <typename T> String operator+(const T &more) const { return String(*this) += more; }

 private:
  std::string text_;
};

inline String operator+(const char *text, const String &more) { return String(text) + more; }
