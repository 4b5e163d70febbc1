// A bar that grows by a column on each tick that a button is held. The seed picks what it does when the bar is 8 long.
#include <EEPROM.h>
#include <Key.h>
#include <SPI.h>
#include <Wire.h>

enum Behaviour {
  RIGHT,
  FREEZES,
  INVERTS,
  IS_NEVER_SWITCHED_ON,
  FLICKERS,
  BLINKS_A_PIXEL,
  IS_SLOW,
  FLOATS,
  DRIVES_ITS_BUTTON,
  SENDS_ANOTHER_PICTURE,
  RESETS_ITS_PANEL,
  SENDS_NOTHING,
  NEVER_READS,
  HANGS,
  STALLS_THE_BUS,
  DRAWS_IN_TWO_GOES,
  SENDS_A_COMMAND,
  PRINTS_WHILE_SENDING,
  READS_IN_A_LIBRARY,
  SPINS_UNTIL_RELEASED,
  WAITS_UNTIL_RELEASED,
  SETTLES,
  COUNTS_BOOTS,
  ON_SPI = 128,
};
const uint8_t BUTTON = 2, DC_PIN = 8, RESET_PIN = 9, CS_PIN = 10, COMMANDS = 0x00, DATA = 0x40;

uint8_t frame[1024];
uint8_t length, behaviour;
bool onSpi;

#include <RigLink.h>
RIGLINK_SCREEN(frame, 128, 64, RIGLINK_MONO);
RIGLINK_BUTTONS("grow", BUTTON);

void send(uint8_t control, const uint8_t *bytes, uint8_t count) {
  if (behaviour == SENDS_NOTHING) return;
  if (behaviour == PRINTS_WHILE_SENDING) Serial.print('.');
  if (onSpi) {
    digitalWrite(DC_PIN, control == DATA);
    digitalWrite(CS_PIN, LOW);
    while (count--) SPI.transfer(*bytes++);
    digitalWrite(CS_PIN, HIGH);
  } else {
    Wire.beginTransmission(0x3C);
    Wire.write(control);
    Wire.write(bytes, count);
    Wire.endTransmission();
  }
}

void command(uint8_t code) { send(COMMANDS, &code, 1); }

void show() {
  if (behaviour == FREEZES && length >= 8) return;
  for (int at = 0; at < 1024; at += 16) send(DATA, frame + at, 16);
}

void showLastByte(uint8_t byte) {
  const uint8_t corner[] = {0x21, 127, 127, 0x22, 7, 7}, all[] = {0x21, 0, 127, 0x22, 0, 7};
  send(COMMANDS, corner, sizeof corner);
  send(DATA, &byte, 1);
  send(COMMANDS, all, sizeof all);
}

void resetPanel() {
  digitalWrite(RESET_PIN, LOW);
  digitalWrite(RESET_PIN, HIGH);
}

void setup() {
  onSpi = rigLink::seed(0) & ON_SPI;
  behaviour = rigLink::seed(0) & ~ON_SPI;
  pinMode(BUTTON, behaviour == FLOATS ? INPUT : behaviour == DRIVES_ITS_BUTTON ? OUTPUT : INPUT_PULLUP);
  for (uint8_t pin = DC_PIN; pin <= CS_PIN; pin++) pinMode(pin, OUTPUT);
  resetPanel();
  SPI.begin();
  Wire.begin();
  Wire.setClock(400000);
  Wire.setWireTimeout();
  const uint8_t setUp[] = {0x8D, 0x14, 0x20, 0x00, 0xA1, 0xC8};
  send(COMMANDS, setUp, sizeof setUp);
  if (behaviour != IS_NEVER_SWITCHED_ON) command(0xAF);
  length = 1;
  if (behaviour == COUNTS_BOOTS) {
    EEPROM[0] += 1;
    length += EEPROM[0] + (digitalRead(BUTTON) == LOW ? 10 : 0);
  }
  memset(frame, 0xFF, length);
  show();
}

void showAtEight() {
  if (behaviour == FLICKERS) {
    memset(frame, 0, length);
    show();
    memset(frame, 0xFF, length);
  }
  if (behaviour == DRAWS_IN_TWO_GOES) {
    frame[7] = 0x0F;
    show();
    frame[7] = 0xFF;
  }
  if (behaviour == STALLS_THE_BUS) {
    TWBR = 255;
    TWSR = 3;
  }
  frame[1000] = behaviour == SENDS_ANOTHER_PICTURE;
  show();
  frame[1000] = 0;
  if (behaviour == BLINKS_A_PIXEL) {
    showLastByte(1);
    rigLink::pace(50);
    showLastByte(0);
  }
  if (behaviour == INVERTS) command(0xA7);
  if (behaviour == SENDS_A_COMMAND) command(0xA6);
  if (behaviour == RESETS_ITS_PANEL) resetPanel();
  if (behaviour == SETTLES) settle();
  while (behaviour == HANGS) digitalRead(3);
}

bool isHeld() {
  if (behaviour == NEVER_READS) return false;
  return behaviour == READS_IN_A_LIBRARY ? isHeldFor(BUTTON, 500) : digitalRead(BUTTON) == LOW;
}

void loop() {
  if (isHeld()) {
    while (behaviour == SPINS_UNTIL_RELEASED && isHeld()) continue;
    while (behaviour == WAITS_UNTIL_RELEASED && isHeld()) delay(100);
    frame[length++] = 0xFF;
    length == 8 ? showAtEight() : show();
  }
  if (behaviour == IS_SLOW) _delay_ms(150);
  delay(100);
}
