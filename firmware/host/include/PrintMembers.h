// What the ESP32's Print has and the AVR's lacks. The build includes this within Arduino's own class.
size_t printf(const char *format, ...) __attribute__((format(printf, 2, 3)));
size_t print(long long value, int base = DEC) { return print(long(value), base); }
size_t print(unsigned long long value, int base = DEC) { return print((unsigned long)value, base); }
size_t println(long long value, int base = DEC) { return println(long(value), base); }
size_t println(unsigned long long value, int base = DEC) { return println((unsigned long)value, base); }
size_t print(struct tm *time, const char *format = nullptr);
size_t println(struct tm *time, const char *format = nullptr) {
  size_t count = print(time, format);
  return count + println();
}
