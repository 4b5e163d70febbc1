void startPanel() {
  pinMode(CS, OUTPUT);
  pinMode(DC, OUTPUT);
  SPI.begin(21, -1, 23);
  for (uint8_t code : {0x11, 0x21, 0x29, 0x3A}) command(code);
  SPI.transfer(0x55);
  digitalWrite(CS, HIGH);
  digitalWrite(DC, LOW);
  SPI.transfer(0x28);  // for another chip on the bus; it would switch the panel off
  show();
}

static void command(uint8_t code) {
  digitalWrite(CS, LOW);
  digitalWrite(DC, LOW);
  SPI.transfer(code);
  digitalWrite(DC, HIGH);
}

void show() {
  command(0x2C);
  SPI.writePixels(canvas, sizeof canvas);
}
