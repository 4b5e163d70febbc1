#include <Arduino.h>

size_t Print::write(const uint8_t *bytes, size_t count) {
  size_t taken = 0;
  while (count--) taken += write(*bytes++);
  return taken;
}

size_t Print::printf(const char *format, ...) {
  char *text;
  va_list arguments;
  va_start(arguments, format);
  int count = vasprintf(&text, format, arguments);
  va_end(arguments);
  if (count < 0) return 0;
  count = write(reinterpret_cast<uint8_t *>(text), count);
  free(text);
  return count;
}

size_t Print::print(unsigned long value, int base) {
  if (base < BIN) base = DEC;
  size_t count = value >= unsigned(base) ? print(value / base, base) : 0;
  int digit = value % base;
  return count + write(uint8_t(digit < 10 ? '0' + digit : 'A' + digit - 10));
}

// Arduino rounds a half upwards, where printf() would round it to an even digit.
size_t Print::print(double value, int decimals) {
  double scale = pow(10, decimals);
  return printf("%.*f", decimals, round(value * scale) / scale);
}
