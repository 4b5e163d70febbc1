// What the ESP32's String has and the AVR's lacks. The build includes this within Arduino's own class.
String(const char *text, unsigned size) : String() {
  while (size--) concat(*text++);
}
explicit String(long long value, unsigned char base = 10) : String(long(value), base) {}
explicit String(unsigned long long value, unsigned char base = 10) : String((unsigned long)value, base) {}
bool isEmpty() const { return length() == 0; }
void clear() { remove(0); }
