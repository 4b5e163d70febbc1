// A MAX7219 on SPI.
const uint8_t LOAD = 10;

void send(uint8_t address, uint8_t value) {
  digitalWrite(LOAD, LOW);
  SPI.transfer(address);
  SPI.transfer(value);
  digitalWrite(LOAD, HIGH);
}

void beginMatrix() {
  SPI.begin();
  for (uint8_t address = 1; address <= 9; address++) send(address, 0);
  send(0x0B, 7);  // scan every row
  send(0x0F, 0);  // no test
  send(0x0C, 1);  // on
}
