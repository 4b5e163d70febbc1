// Reads every kind of part. A letter on the serial port picks one, and the answer is a line: "p 512".
#include <Wire.h>

const uint8_t CLK = 2, DT = 3, SHAFT = 4, DHT = 5, LED = 6, BUZZER = 7, BOUNCY = 8, ROWS[] = {9, 10}, COLUMNS[] = {11, 12};
volatile int position, edges;

void turned() { position += digitalRead(DT) ? 1 : -1; }
ISR(PCINT0_vect) { edges++; }

void say(char letter, long value) {
  Serial.print(letter);
  Serial.print(' ');
  Serial.println(value);
}

long readDht(uint8_t startMs) {
  pinMode(DHT, OUTPUT);
  delay(startMs);
  pinMode(DHT, INPUT);
  if (!pulseIn(DHT, LOW, 300)) return -1;
  uint8_t bytes[5] = {};
  for (uint8_t bit = 0; bit < 40; bit++) bytes[bit / 8] = bytes[bit / 8] << 1 | (pulseIn(DHT, HIGH, 300) > 45);
  if ((uint8_t)(bytes[0] + bytes[1] + bytes[2] + bytes[3]) != bytes[4]) return -2;
  return (long)bytes[0] << 24 | (long)bytes[1] << 16 | (uint16_t)(bytes[2] << 8 | bytes[3]);
}

long readRegisters(uint8_t address, uint8_t first, uint8_t count) {
  Wire.beginTransmission(address);
  Wire.write(first);
  Wire.endTransmission();
  Wire.requestFrom(address, count);
  long value = 0;
  while (Wire.available()) value = value << 8 | Wire.read();
  return value;
}

int scanKeys() {
  int keys = 0;
  for (uint8_t row = 0; row < 2; row++) {
    pinMode(ROWS[row], OUTPUT);
    for (uint8_t column = 0; column < 2; column++) keys |= !digitalRead(COLUMNS[column]) << (2 * row + column);
    pinMode(ROWS[row], INPUT);
  }
  return keys;
}

void setup() {
  Serial.begin(115200);
  Wire.begin();
  const uint8_t pulledUp[] = {SHAFT, BOUNCY, COLUMNS[0], COLUMNS[1]};
  for (uint8_t pin : pulledUp) pinMode(pin, INPUT_PULLUP);
  pinMode(LED, OUTPUT);
  attachInterrupt(digitalPinToInterrupt(CLK), turned, FALLING);
  PCMSK0 = _BV(PCINT0);
  PCICR = _BV(PCIE0);
  say('s', analogRead(A0));
}

void loop() {
  const char letter = Serial.read();
  switch (letter) {
    case 'p': say(letter, analogRead(A0)); break;
    case 'x': say(letter, analogRead(A1)); break;
    case 'y': say(letter, analogRead(A2)); break;
    case 'l': say(letter, analogRead(A3)); break;
    case 'e': say(letter, position); break;
    case 'w': say(letter, digitalRead(SHAFT)); break;
    case 'b': say(letter, edges); break;
    case 'k': say(letter, scanKeys()); break;
    case 'd': say(letter, readDht(2)); break;
    case 'D': say(letter, readDht(0)); break;
    case 'c': say(letter, readRegisters(0x68, 0, 3)); break;
    case 't': say(letter, readRegisters(0x48, 0, 2)); break;
    case 'm': say(letter, readRegisters(0x77, 0, 2)); break;
    case '1': digitalWrite(LED, HIGH); break;
    case '4': analogWrite(LED, 64); break;
    case 'A': tone(BUZZER, 440, 100); break;
    case 'B': tone(BUZZER, 2000); break;
  }
  delay(5);
}
