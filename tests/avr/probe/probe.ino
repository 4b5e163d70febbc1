// Many small programs in one, so that the tests build once. A0 chooses among them; conftest.py reads the enum.
#include <EEPROM.h>
#include <SPI.h>
#include <Wire.h>
#include <avr/sleep.h>
#include <avr/wdt.h>
#include <util/delay.h>

enum Mode {
  PLAIN, BUSY_WAIT, MILLIS_WAIT, SLEEP_WAIT, NO_WAIT, UNTIL_RELEASE, POLLED, OPEN_TRANSFER, HARD_SPI, SOFT_SPI,
  NULL_CALL, WILD_CALL, NOT_CODE, WILD_STORE, NO_HANDLER, WATCHDOG, RECURSION, STUCK, NO_PULL_UP, DRIVEN_PIN,
  CLOCK, OVERRUN, STORAGE, FIRST_BOOT, WAKE_UP, ALLOCATE, ABSENT_CLOCK, OWN_LOOP, PRESS_TO_START, INTERRUPT, JOYSTICK,
  SOFT_I2C, GIVES_UP,
};

const uint8_t BUTTON = 3, DC = 9, CS = 10;
const uint16_t NOT_AN_INSTRUCTION[] PROGMEM __attribute__((aligned(2))) = {0x0001};
int mode;
uint8_t presses;
volatile uint8_t wakings;
void (*volatile callback)();

uint8_t polled(uint8_t control, uint8_t byte = 0) {
  TWDR = byte;
  TWCR = _BV(TWINT) | _BV(TWEN) | control;
  if (control == _BV(TWSTO)) loop_until_bit_is_clear(TWCR, TWSTO);
  else loop_until_bit_is_set(TWCR, TWINT);
  return TWSR & 0xF8;
}

void letGo(uint8_t pin, bool high) { pinMode(pin, high ? INPUT : OUTPUT); }

// I2C in software, on the pins of SPI. It stops at a byte that is not acknowledged.
void clockOut(uint8_t control, uint8_t value) {
  letGo(MOSI, false);
  for (uint8_t byte : (const uint8_t[]){0x3C << 1, control, value}) {
    for (int8_t bit = 7; bit >= -1; bit--) letGo(SCK, false), letGo(MOSI, bit < 0 || byte >> bit & 1), letGo(SCK, true);
    if (digitalRead(MOSI)) break;
  }
  letGo(SCK, false), letGo(MOSI, false), letGo(SCK, true), letGo(MOSI, true);
}

void send(bool isData, uint8_t byte) {
  if (mode == HARD_SPI || mode == SOFT_SPI) {
    digitalWrite(DC, isData);
    for (uint8_t deselected = 0; deselected < 2; deselected++) {  // the second time, for some other device
      digitalWrite(CS, deselected);
      if (mode == HARD_SPI) SPI.transfer(byte);
      else shiftOut(MOSI, SCK, MSBFIRST, byte);
    }
  } else if (mode == SOFT_I2C) {
    clockOut(isData ? 0x40 : 0x00, byte);
  } else if (mode == OPEN_TRANSFER) {
    polled(0, isData ? 0xC0 : 0x80);
    polled(0, byte);
  } else {
    Wire.beginTransmission(0x3C);
    Wire.write(isData ? 0x40 : 0x00);
    Wire.write(byte);
    Wire.endTransmission();
  }
}

// The screen is dark but for its first byte, which is this one.
void show(uint8_t byte) {
  for (int at = 0; at < 1024; at++) send(true, at ? 0 : byte);
}

void report(unsigned long number) { Serial.println(number); }

__attribute__((noinline)) void misbehave() {
  if (mode == NULL_CALL) callback();
  if (mode == WILD_CALL) callback = (void (*)())0x3800, callback();
  if (mode == NOT_CODE) callback = (void (*)())((uint16_t)NOT_AN_INSTRUCTION / 2), callback();
  if (mode == WILD_STORE) *(volatile uint8_t *)0x4000 = 1;
  if (mode == NO_HANDLER) TIMSK2 = _BV(TOIE2), delay(5);
  if (mode == WATCHDOG) wdt_enable(WDTO_15MS);
  while (mode == WATCHDOG || mode == STUCK) asm volatile("");
  asm volatile("nop");
}

__attribute__((noinline)) uint8_t recurse(uint8_t depth) {
  volatile uint8_t room[40];
  room[0] = depth;
  return depth ? recurse(depth - 1) + room[0] : 0;
}

void probeBus() {
  TWBR = 72;
  for (uint8_t address : (const uint8_t[]){0x3C << 1, 0x50 << 1}) {
    report(polled(_BV(TWSTA)));
    report(polled(0, address));
    report(polled(0, 0x00));
  }
  polled(_BV(TWSTA));
  report(polled(0, 0x50 << 1 | 1));
  report(polled(_BV(TWSTO)));
}

void setup() {
  mode = analogRead(A0);
  Serial.begin(115200);
  pinMode(BUTTON, mode == NO_PULL_UP ? INPUT : mode == DRIVEN_PIN ? OUTPUT : INPUT_PULLUP);
  if (mode == FIRST_BOOT && EEPROM.read(0) == 0xFF) EEPROM.write(0, 1), callback();
  if (mode == GIVES_UP) Serial.println(F("no memory"));
  while (mode == GIVES_UP) delay(1000);
  if (mode == POLLED) probeBus();
  if (mode == OPEN_TRANSFER) polled(_BV(TWSTA)), polled(0, 0x3C << 1);
  else Wire.begin(), Wire.setClock(400000);
  for (uint8_t pin : (const uint8_t[]){DC, CS, MOSI, SCK}) pinMode(pin, mode == SOFT_I2C ? INPUT : OUTPUT);
  if (mode == HARD_SPI) SPI.begin();
  for (uint8_t byte : (const uint8_t[]){0x8D, 0x14, 0x20, 0x00, 0xA1, 0xC8, 0xAF}) send(false, byte);
  show(0x80);

  for (uint8_t i = 0; mode == ABSENT_CLOCK && i < 3; i++) Wire.requestFrom(0x68, 1);
  if (mode == ALLOCATE) callback = (void (*)())malloc(500);
  if (mode == STORAGE) {
    const unsigned long start = millis();
    for (int at = 100; at < 111; at++) EEPROM.write(at, 0);
    report(millis() - start);
    report(EEPROM.read(0));
    report(analogRead(A2));
  }
  if (mode == OVERRUN) {
    Serial.print('?');
    Serial.flush();
    cli();
    _delay_ms(5);
    sei();
    _delay_ms(1);
    while (Serial.available()) Serial.write(Serial.read());
  }
  while (mode == PRESS_TO_START && digitalRead(BUTTON) == HIGH) delay(10);
  if (mode == INTERRUPT) pinMode(BUTTON, INPUT);
  if (mode == WAKE_UP || mode == INTERRUPT) attachInterrupt(digitalPinToInterrupt(BUTTON), [] { wakings++; }, FALLING);
  if (mode == WAKE_UP) {
    set_sleep_mode(SLEEP_MODE_PWR_DOWN);
    for (;;) {
      sleep_mode();
      show(++presses);
    }
  }
}

void loop() {
  while (mode == OWN_LOOP) {
    if (digitalRead(BUTTON) == LOW) show(++presses);
    delay(10);
  }
  if (mode == INTERRUPT) {
    if (wakings != presses) show(presses = wakings);
  } else if (mode == JOYSTICK) {
    show(analogRead(A2) / 4);
  } else if (digitalRead(BUTTON) == LOW) {
    misbehave();
    if (mode == RECURSION) presses += recurse(100 + presses);
    show(++presses);
    while (mode == UNTIL_RELEASE && digitalRead(BUTTON) == LOW) {}
  }
  if (mode == CLOCK) delay(990), report(micros());
  if (mode == NO_WAIT) send(false, 0xA6);
  else if (mode == BUSY_WAIT) _delay_ms(20);
  else if (mode == MILLIS_WAIT) for (const unsigned long start = millis(); millis() - start < 20;) {}
  else if (mode == SLEEP_WAIT) for (uint8_t i = 0; i < 20; i++) sleep_mode();
  else delay(10);
}
