// A Nokia panel on a bus in software, with a splash screen, a button that has its own resistor, and a joystick.
const uint8_t RESET = 3, SELECT = 4, DC = 5, DATA = 6, CLOCK = 7, BUTTON = 8;
const uint8_t PRESSED = LOW;
const unsigned long DEBOUNCE_MS = 50;

int width = 10;

void send(uint8_t dc, uint8_t byte) {
  digitalWrite(DC, dc);
  digitalWrite(SELECT, LOW);
  shiftOut(DATA, CLOCK, MSBFIRST, byte);
  digitalWrite(SELECT, HIGH);
}

void drawBar(uint8_t pattern) {
  send(LOW, 0x40);
  send(LOW, 0x80);
  for (int at = 0; at < 84 * 6; at++) send(HIGH, at < width ? pattern : 0);
}

void setup() {
  for (uint8_t pin = RESET; pin <= CLOCK; pin++) pinMode(pin, OUTPUT);
  digitalWrite(RESET, HIGH);
  const uint8_t commands[] = {0x21, 0xB0, 0x20, 0x0C};
  for (uint8_t command : commands) send(LOW, command);
  randomSeed(analogRead(A3));
  drawBar(0x55);
  delay(3000);
  drawBar(0xFF);
}

void loop() {
  static unsigned long lastUp;
  static bool counted, wasTilted;
  int before = width;
  bool pressed = digitalRead(BUTTON) == PRESSED;
  if (!pressed) {
    lastUp = millis();
    counted = false;
  } else if (!counted && millis() - lastUp > DEBOUNCE_MS) {
    counted = true;
    width += 7;
  }
  int tilt = analogRead(A0);
  if (tilt < 300 && !wasTilted) width -= 2;
  if (tilt > 700 && !wasTilted) width += 3;
  wasTilted = tilt < 300 || tilt > 700;
  if (width != before) drawBar(0xFF);
  delay(1);
}
