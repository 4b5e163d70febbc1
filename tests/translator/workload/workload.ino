// Firmware that computes all the time, for any of the four chips. An ATmega sends what it draws to an SSD1306 on SPI,
// with D/C on PB0. The first byte of EEPROM chooses what goes wrong after a few frames; blank means nothing.
#include <avr/boot.h>
#include <avr/eeprom.h>
#include <avr/interrupt.h>
#include <avr/pgmspace.h>
#include <math.h>

enum Mode { DRAWS, GETS_STUCK, OVERFLOWS, WRITES_TO_NULL, JUMPS_WILDLY, REWRITES_ITSELF };

#ifdef SPDR
const uint8_t WIDTH = 128, HEIGHT = 64;
#else
const uint8_t WIDTH = 32, HEIGHT = 32;
#endif
const uint8_t BALLS = 12, GOOD_FRAMES = 4;
const uint8_t SET_UP[] PROGMEM = {0x8D, 0x14, 0x20, 0x00, 0xA1, 0xC8, 0xAF};
const uint8_t SPRITE[] PROGMEM = {0x3C, 0x42, 0x95, 0xA1, 0xA1, 0x95, 0x42, 0x3C};

struct Ball {
  int16_t x, y;  // in sixteenths of a pixel
  int8_t dx, dy;
} balls[BALLS];
uint8_t picture[WIDTH * HEIGHT / 8];
uint32_t seed = 1;
volatile uint16_t overflows;
volatile bool done;

ISR(TIMER0_OVF_vect) { overflows++; }

uint16_t below(uint16_t limit) {
  seed = seed * 1103515245 + 12345;
  return (seed >> 16) % limit;
}

__attribute__((noinline)) void plot(int16_t x, int16_t y) {
  if (x >= 0 && x < WIDTH && y >= 0 && y < HEIGHT) picture[y / 8 * WIDTH + x] ^= 1 << y % 8;
}

void line(int16_t x, int16_t y, int16_t toX, int16_t toY) {
  const int16_t across = abs(toX - x), down = -abs(toY - y);
  for (int16_t error = across + down; x != toX || y != toY;) {
    plot(x, y);
    const int16_t twice = 2 * error;
    if (twice >= down) {
      error += down;
      x += x < toX ? 1 : -1;
    }
    if (twice <= across) {
      error += across;
      y += y < toY ? 1 : -1;
    }
  }
}

void moveBall(Ball &ball) {
  if (ball.x + ball.dx < 0 || ball.x + ball.dx >= 16 * WIDTH) ball.dx = -ball.dx;
  if (ball.y + ball.dy < 0 || ball.y + ball.dy >= 16 * HEIGHT) ball.dy = -ball.dy;
  ball.x += ball.dx;
  ball.y += ball.dy;
}

void drawBall(Ball &ball) {
  for (uint8_t column = 0; column < sizeof SPRITE; column++)
    for (uint8_t row = 0, bits = pgm_read_byte(SPRITE + column); bits; row++, bits >>= 1)
      if (bits & 1) plot(ball.x / 16 + column, ball.y / 16 + row);
}

void drawRay(Ball &ball) { line(ball.x / 16, ball.y / 16, WIDTH / 2 + WIDTH / 4 * sin(ball.x / 99.0), below(4)); }

void (*volatile stages[])(Ball &) = {moveBall, drawBall, drawRay};

void draw() {
  memset(picture, 0, sizeof picture);
  for (Ball &ball : balls)
    for (auto stage : stages) stage(ball);
}

void send(uint8_t byte) {
#ifdef SPDR
  SPDR = byte;
  loop_until_bit_is_set(SPSR, SPIF);
#endif
}

__attribute__((noinline)) uint8_t descend(uint16_t depth) {
  volatile uint8_t room[20];
  room[0] = depth;
  return depth ? descend(depth - 1) + room[0] : 0;
}

// It has a page of flash to itself, on the chip that can write flash from anywhere.
__attribute__((naked, noinline, aligned(64))) uint8_t answer() { asm volatile("ldi r24, 1\n ret\n .skip 60"); }

void rewriteAnswer() {
#ifndef SPDR
  const uint16_t page = 2 * (uint16_t)answer, LDI_R24_2 = 0xE082, RET = 0x9508;
  cli();
  boot_page_erase(page);
  boot_spm_busy_wait();
  boot_page_fill(page, LDI_R24_2);
  boot_page_fill(page + 2, RET);
  boot_page_write(page);
  boot_spm_busy_wait();
  sei();
#endif
}

// Each fault comes in code that has already run many times without one.
void takeRisks(uint8_t mode, uint16_t frame) {
  const bool wrong = frame == GOOD_FRAMES;
  descend(wrong && mode == OVERFLOWS ? 1000 : 3);
  uint8_t *volatile corner = wrong && mode == WRITES_TO_NULL ? nullptr : picture;
  *corner = frame;
  if (wrong && mode == JUMPS_WILDLY) stages[1] = (void (*)(Ball &))(FLASHEND / 2 - 99);
  if (wrong && mode == REWRITES_ITSELF) rewriteAnswer();
  GPIOR1 = answer();
  while (wrong && mode == GETS_STUCK && !done) draw();
}

int main() {
  const uint8_t mode = eeprom_read_byte(0);
  for (Ball &ball : balls) ball = {int16_t(below(16 * WIDTH)), int16_t(below(16 * HEIGHT)), int8_t(below(40) - 20), 9};
  TCCR0B = _BV(CS01) | _BV(CS00);
#ifdef SPDR
  TIMSK0 = _BV(TOIE0);
  DDRB = 0xFF;
  SPCR = _BV(SPE) | _BV(MSTR);
  SPSR = _BV(SPI2X);
  for (const uint8_t &byte : SET_UP) send(pgm_read_byte(&byte));
  PORTB = _BV(PB0);
#else
  TIMSK = _BV(TOIE0);
#endif
  sei();
  for (uint16_t frame = 0;; frame++) {
    draw();
    takeRisks(mode, frame);
    for (uint8_t byte : picture) send(byte);
  }
}
