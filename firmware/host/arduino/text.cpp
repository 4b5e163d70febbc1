// Numbers and times as text.
#include <Arduino.h>

#include <string>

size_t Print::printf(const char *format, ...) {
  char *text;
  va_list arguments;
  va_start(arguments, format);
  int count = vasprintf(&text, format, arguments);
  va_end(arguments);
  if (count < 0) return 0;
  count = write(text, count);
  free(text);
  return count;
}

size_t Print::print(struct tm *time, const char *format) {
  char text[64];
  return write(text, strftime(text, sizeof text, format ? format : "%c", time));
}

char *ultoa(unsigned long value, char *text, int base) {
  std::string digits;
  do {
    digits.insert(0, 1, "0123456789abcdefghijklmnopqrstuvwxyz"[value % base]);
    value /= base;
  } while (value);
  return strcpy(text, digits.c_str());
}

char *ltoa(long value, char *text, int base) {
  if (value >= 0) return ultoa(value, text, base);
  if (base != DEC) return ultoa(uint32_t(value), text, base);  // a long has 32 bits on the chip
  *text = '-';
  return ultoa(-(unsigned long)value, text + 1, base) - 1;
}

char *itoa(int value, char *text, int base) { return ltoa(value, text, base); }
char *utoa(unsigned value, char *text, int base) { return ultoa(value, text, base); }

// Arduino rounds a half upwards, where printf() would round it to an even digit.
char *dtostrf(double value, signed char width, unsigned char decimals, char *text) {
  const double scale = pow(10, decimals);
  sprintf(text, "%*.*f", width, decimals, round(value * scale) / scale);
  return text;
}

#if __GLIBC_MINOR__ < 38
size_t strlcpy(char *to, const char *from, size_t room) { return snprintf(to, room, "%s", from); }
#endif
