// One sketch for each ATmega, with a panel on I2C or SPI and some parts. A0 chooses what it does.
#include <SPI.h>
#include <Wire.h>

enum Mode { ON_I2C, UNPOLLED_SPI, ECHO, READS_CLOCK, READS_CLOCK_BY_HAND, KEYPAD, FAR_AWAY };

const uint8_t BUTTON = 7, DC = 4, CS = 12, CLOCK = 5, DATA = 6, ROWS[] = {8, 9}, COLUMNS[] = {10, 11};
const uint8_t SET_UP[] = {0x8D, 0x14, 0x20, 0x00, 0xA1, 0xC8, 0xAF};
int mode;

#if FLASHEND > 0x1FFFF
// Code beyond the reach of a two-byte program counter: it adds one to r24.
asm(".section .text.far, \"ax\"\n .skip 0x21000\n farAway: inc r24\n ret\n .previous");
extern "C" uint8_t farAway(uint8_t);
#else
uint8_t farAway(uint8_t byte) { return byte + 1; }
#endif

// As the Arduboy's library does it: a byte every 18 cycles, and no look at SPSR until the end.
void burst(uint8_t first) {
  uint16_t count = 1024;
  asm volatile("1: out %[data], %[byte]\n clr %[byte]\n .rept 12\n nop\n .endr\n sbiw %[count], 1\n brne 1b"
               : [count] "+w"(count), [byte] "+r"(first)
               : [data] "I"(_SFR_IO_ADDR(SPDR)));
  loop_until_bit_is_set(SPSR, SPIF);
}

// The screen is dark but for its first byte, which is this one.
void show(uint8_t byte) {
  if (mode == UNPOLLED_SPI) return burst(byte);
  for (int at = 0; at < 1024; at += 16) {
    Wire.beginTransmission(0x3C);
    Wire.write(0x40);
    for (uint8_t i = 0; i < 16; i++) Wire.write(at + i ? 0 : byte);
    Wire.endTransmission();
  }
}

void letGo(uint8_t pin, bool high) { pinMode(pin, high ? INPUT : OUTPUT); }

// I2C in software: sends eight bits and a ninth, and returns what the line carried during the eight.
uint8_t exchange(uint8_t byte, bool ninth = true) {
  uint16_t seen = 0;
  for (int8_t bit = 7; bit >= -1; bit--) {
    letGo(DATA, bit < 0 ? ninth : byte >> bit & 1);
    letGo(CLOCK, true);
    seen = seen << 1 | digitalRead(DATA);
    letGo(CLOCK, false);
  }
  return seen >> 1;
}

void start() {
  letGo(DATA, true);
  letGo(CLOCK, true);
  letGo(DATA, false);
  letGo(CLOCK, false);
}

// Stores two bytes in a DS1307's RAM, and prints what it reads back.
void useClock() {
  Wire.beginTransmission(0x68);
  Wire.write("\x08\x5a\xc3");
  Wire.endTransmission();
  Wire.beginTransmission(0x68);
  Wire.write(8);
  Wire.endTransmission(false);
  Wire.requestFrom(0x68, 2);
  while (Wire.available()) Serial.println(Wire.read());
}

void useClockByHand() {
  start();
  for (uint8_t byte : (const uint8_t[]){0x68 << 1, 8, 0x5A, 0xC3}) exchange(byte);
  start();
  for (uint8_t byte : (const uint8_t[]){0x68 << 1, 8}) exchange(byte);
  start();
  exchange(0x68 << 1 | 1);
  Serial.println(exchange(0xFF, false));
  Serial.println(exchange(0xFF, true));
}

// A bit for each key that is down.
uint8_t scanKeys() {
  uint8_t keys = 0;
  for (uint8_t column = 0; column < 2; column++) {
    pinMode(COLUMNS[column], OUTPUT);
    for (uint8_t row = 0; row < 2; row++) {
      pinMode(ROWS[row], INPUT_PULLUP);
      keys |= !digitalRead(ROWS[row]) << (2 * row + column);
    }
    pinMode(COLUMNS[column], INPUT);
  }
  return keys;
}

void setup() {
  mode = analogRead(A0);
  pinMode(BUTTON, INPUT_PULLUP);
  Serial.begin(115200);
  while (!Serial) {}
  if (mode == UNPOLLED_SPI) {
    pinMode(DC, OUTPUT);
    pinMode(CS, OUTPUT);
    SPI.begin();
    SPI.setClockDivider(SPI_CLOCK_DIV2);
    for (uint8_t byte : SET_UP) SPI.transfer(byte);
    digitalWrite(DC, HIGH);
  } else {
    Wire.begin();
    Wire.setClock(400000);
    Wire.beginTransmission(0x3C);
    Wire.write(0x00);
    Wire.write(SET_UP, sizeof SET_UP);
    Wire.endTransmission();
  }
  if (mode == ECHO) Serial.println(F("ready"));
  if (mode == READS_CLOCK) useClock();
  if (mode == READS_CLOCK_BY_HAND) useClockByHand();
  show(1);
}

void loop() {
  if (mode == KEYPAD) show(scanKeys());
  else if (digitalRead(BUTTON) == LOW) show(mode == FAR_AWAY ? farAway(2) : 2);
  while (Serial.available()) Serial.write(toupper(Serial.read()));
  delay(10);
}
