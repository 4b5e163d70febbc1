// Has one of everything that is looked for in a binary. The tests define the options.
volatile uint8_t state, value;
char *volatile block;

#ifdef BUSY_YIELD
void yield() { value++; }
#endif

#ifdef SERIAL_EVENT
void serialEvent() { value = Serial.read(); }
#endif

void setup() {
#ifdef HAVE_HWSERIAL0
  Serial.begin(9600);
#endif
#ifdef HAVE_HWSERIAL1
  Serial1.begin(9600);
#endif
  while (value) state++;
}

// Paces itself as delay() does, but is no wait.
void pace() {
  static unsigned long last;
  if (micros() - last >= 1000) {
    last += 1000;
    value++;
  }
}

void turn() {
  pace();
  switch (state) {  // enough cases for a table, and every way on goes through it
    case 0: delay(value); break;
    case 1: _delay_ms(2); break;
    case 2: _delay_ms(100); break;
    case 3: _delay_ms(8000); break;
    case 4: _delay_us(500); break;
    case 5: block = (char *)malloc(value); break;
    case 6: free(block); break;
    case 7: value = millis(); break;
    case 8: value += 3; break;
    case 9: value *= 5; break;
    case 10: value ^= 9; break;
    case 11: value = 1; break;
    default: for (;;) {}
  }
}

void loop() {
#ifdef NEVER_RETURNS
  for (;;)
#endif
    turn();
}
