// Programs that are stuck, and programs that only look it. A0 chooses among them; the tests read the enum.
#include <EEPROM.h>
#include <Wire.h>
#include <avr/sleep.h>
#include <avr/wdt.h>

enum Mode {
  PLAIN,
  // Stuck from the start.
  NO_MEMORY, NO_SENSOR, NO_SENSOR_BEFORE_DRAWING, NO_SENSOR_DELAYING, NO_SENSOR_BLINKING, NO_SENSOR_RETRYING,
  // Stuck once the button is pressed.
  HALTS, HALTS_DELAYING, WAITS_FOR_NOTHING, COUNTS_FOR_EVER, HANDLER_DRAWS, HANDLER_WAITS, DRAWS_UNINTERRUPTED,
  SLEEPS_FOR_EVER, HALTS_UNINTERRUPTED, ABORTS, DELAYS_FOR_NOTHING,
  // Not stuck.
  FINISHES, FINISHES_DELAYING, EXITS, GAME_OVER, SCANS, OPTIONAL_SENSOR, TRIES_TWO_ADDRESSES, SMALLER_BUFFER,
  WAITS_FOR_SERIAL, WAITS_FOR_HANDLER, SLEEPS_UNTIL_PRESSED, LONG_DELAY, LONG_SUM, LONG_SLEEP, SWITCHES_OFF,
  COUNTS_DELAYS, COUNTS_DELAYS_IN_RAM, WAITS_FOR_THE_HOUR, HANDLER_COUNTS,
  // The rest.
  WATCHDOG_RESTART, JUMP_RESTART, NO_HANDLER, NOISE, CLOCK, OWN_STACK, READS_LATER, READS_PAST_RAM, READS_EARLY,
  WRITES_PAST_RAM, READS_BUTTON_AS_ANALOG, CALLS_TWICE, READS_EEPROM_WORDS,
};

const uint8_t BUTTON = 2, SENSOR = 0x76;
int mode;
volatile bool flag;
volatile uint8_t sink, seconds;
void *volatile buffer;
uint8_t unset[4] __attribute__((section(".noinit")));
uint8_t taskStack[120];

ISR(WDT_vect) { seconds++; }

void send(uint8_t control, const uint8_t *bytes, uint8_t count) {
  Wire.beginTransmission(0x3C);
  Wire.write(control);
  Wire.write(bytes, count);
  Wire.endTransmission();
}

// The screen is dark but for its first byte, which is this one.
void show(uint8_t byte) {
  uint8_t chunk[16] = {byte};
  for (uint8_t i = 0; i < 64; i++) {
    send(0x40, chunk, sizeof chunk);
    chunk[0] = 0;
  }
}

bool answers(uint8_t address) {
  Wire.beginTransmission(address);
  return !Wire.endTransmission();
}

__attribute__((noinline)) void halt() {
  while (true) {}
}

__attribute__((noinline)) void haltDelaying() {
  while (true) delay(1000);
}

__attribute__((noinline)) void haltBlinking() {
  while (true) {
    digitalWrite(LED_BUILTIN, sink++ & 1);
    Serial.println(F("no sensor"));
    delay(200);
  }
}

void powerDown() {
  set_sleep_mode(SLEEP_MODE_PWR_DOWN);
  sleep_mode();
}

void onPress() {
  if (mode == HANDLER_DRAWS) show(2);
  for (const unsigned long start = millis(); mode == HANDLER_WAITS && millis() - start < 50;) {}
  flag = true;
}

// It ends with a jump backwards, which is no loop.
__attribute__((naked, noinline)) void jumpBack() { asm volatile("rjmp 2f\n 1: ret\n 2: rjmp 1b"); }

__attribute__((noinline)) void task() {
  while (true) {
    if (digitalRead(BUTTON) == LOW) show(2);
    delay(10);
  }
}

void setup() {
  mode = analogRead(A0);
  Serial.begin(115200);
  if (mode == READS_EARLY) {
    sink = PIND;
    delay(100);
  }
  pinMode(BUTTON, INPUT_PULLUP);
  Wire.begin();
  Wire.setClock(400000);
  if (mode == NO_MEMORY || mode == SMALLER_BUFFER) buffer = malloc(2000);
  if (mode == NO_MEMORY && !buffer) halt();
  if (mode == NO_SENSOR_BEFORE_DRAWING && !answers(SENSOR)) halt();
  if (mode == TRIES_TWO_ADDRESSES) answers(0x3D);
  const uint8_t setUp[] = {0x8D, 0x14, 0x20, 0x00, 0xA1, 0xC8, 0xAF};
  send(0x00, setUp, sizeof setUp);
  show(EEPROM.read(0) == 0xFF ? 1 : EEPROM.read(0));

  if (mode == NO_SENSOR && !answers(SENSOR)) halt();
  if (mode == NO_SENSOR_DELAYING && !answers(SENSOR)) haltDelaying();
  if (mode == NO_SENSOR_BLINKING && !answers(SENSOR)) {
    show(3);
    haltBlinking();
  }
  while (mode == NO_SENSOR_RETRYING && !answers(SENSOR)) delay(500);
  if (mode == OPTIONAL_SENSOR && !answers(SENSOR)) delay(3000);
  for (uint8_t address = 8; mode == SCANS && address < 120; address++) answers(address);
  if (mode == FINISHES || mode == SCANS || mode == TRIES_TWO_ADDRESSES) halt();
  if (mode == FINISHES_DELAYING) haltDelaying();
  if (mode == EXITS) exit(0);
  if (mode == HANDLER_DRAWS || mode == HANDLER_WAITS || mode == WAITS_FOR_HANDLER || mode == SLEEPS_UNTIL_PRESSED)
    attachInterrupt(digitalPinToInterrupt(BUTTON), onPress, FALLING);
  if (mode == NOISE) Serial.println(*(uint32_t *)unset);
  if (mode == CLOCK) Serial.println(millis());
  if (mode == READS_EEPROM_WORDS) Serial.println(eeprom_read_word(nullptr) + eeprom_read_dword((uint32_t *)2));
  if (mode == CALLS_TWICE) {
    const unsigned long start = micros();
    asm volatile(".rept 8\n call %x0\n .endr" ::"i"(jumpBack));
    Serial.println(micros() - start);
  }
  if (mode == OWN_STACK) asm volatile("cli\n out __SP_H__, %B0\n out __SP_L__, %A0\n sei" ::"r"(taskStack + 119));
  if (mode == OWN_STACK) task();
  Serial.flush();
}

void onButton() {
  if (mode == HALTS) halt();
  if (mode == HALTS_DELAYING) haltDelaying();
  if (mode == WAITS_FOR_NOTHING) while (!flag) {}
  if (mode == COUNTS_FOR_EVER) while (sink != 7) sink += 2;
  if (mode == DRAWS_UNINTERRUPTED) noInterrupts();
  if (mode == SLEEPS_FOR_EVER) powerDown();
  if (mode == DELAYS_FOR_NOTHING) while (!flag) delay(10);
  if (mode == COUNTS_DELAYS) for (uint8_t i = 0; i < 200; i++) delay(1000);
  if (mode == COUNTS_DELAYS_IN_RAM) for (sink = 0; sink < 200; sink++) delay(1000);
  if (mode == WAITS_FOR_THE_HOUR) while (millis() < 3600000) delay(10);
  if (mode == HANDLER_COUNTS) {
    WDTCSR = _BV(WDCE) | _BV(WDE);
    WDTCSR = _BV(WDIE) | _BV(WDP2) | _BV(WDP1);  // 1 s
    while (seconds < 100) delay(10);
  }
  if (mode == LONG_DELAY) delay(12000);
  if (mode == LONG_SUM) for (uint32_t i = 0; i < 2000000; i++) sink += i;
  if (mode == LONG_SLEEP) {
    WDTCSR = _BV(WDCE) | _BV(WDE);
    WDTCSR = _BV(WDIE) | _BV(WDP3) | _BV(WDP0);  // 8 s
    powerDown();
    wdt_disable();
  }
  if (mode == WATCHDOG_RESTART || mode == JUMP_RESTART) EEPROM.update(0, 9);
  if (mode == WATCHDOG_RESTART) {
    wdt_enable(WDTO_2S);
    halt();
  }
  if (mode == JUMP_RESTART) asm volatile("jmp 0");
  if (mode == READS_PAST_RAM) sink = *(volatile uint8_t *)0x4000;
  if (mode == WRITES_PAST_RAM) *(volatile uint8_t *)0x4000 = 1;
  if (mode == NO_HANDLER) TIMSK2 = _BV(TOIE2);
  show(2);
  if (mode == HALTS_UNINTERRUPTED || mode == SWITCHES_OFF) noInterrupts();
  if (mode == GAME_OVER || mode == HALTS_UNINTERRUPTED) halt();
  if (mode == SWITCHES_OFF) powerDown();
  if (mode == ABORTS) abort();
  if (mode == PLAIN) EEPROM.update(0, 5);
}

void loop() {
  if (mode == WAITS_FOR_SERIAL) {
    while (!Serial.available()) {}
    show(Serial.read());
  } else if (mode == WAITS_FOR_HANDLER || mode == SLEEPS_UNTIL_PRESSED) {
    while (!flag) if (mode == SLEEPS_UNTIL_PRESSED) powerDown();
    flag = false;
    show(2);
  } else if (mode == READS_BUTTON_AS_ANALOG) {
    pinMode(A1, INPUT_PULLUP);
    show(analogRead(A1) / 4);
  } else if (mode == CLOCK) {
    Serial.println(millis());
  } else if (mode != READS_LATER && digitalRead(BUTTON) == LOW) {
    onButton();
  }
  delay(10);
}
