// USART0 and the wire to the host: bytes take their true time, and the chip holds only three that are unread.
#include "bridge.h"

enum { UCSRA = 0xC0, UCSRB, UCSRC, UBRRL = 0xC4, UBRRH, UDR, RX_VECTOR = 18, EMPTY_VECTOR, TX_VECTOR };
enum { MPCM = 0x01, U2X = 0x02, DOR = 0x08, UDRE = 0x20, TXC = 0x40, RXC = 0x80, TXEN = 0x08, RXEN = 0x10 };
enum { EIGHT_BITS = 0x06, TWO_STOPS = 0x08, PARITY = 0x20, GARBLED = 0xF8 };

static int bit_cycles(const avr_t *avr) {
  return (((avr->data[UBRRH] & 15) << 8 | avr->data[UBRRL]) + 1) * (avr->data[UCSRA] & U2X ? 8 : 16);
}

static int frame_cycles(const avr_t *avr) {
  return bit_cycles(avr) * (10 + !!(avr->data[UCSRC] & TWO_STOPS) + !!(avr->data[UCSRC] & PARITY));
}

// What is left of a byte once it has crossed between two clocks, which may differ by one part in 25.
static uint8_t across_wire(const Chip *chip, uint8_t byte) {
  int64_t error = (int64_t)chip->shared.baud * bit_cycles(chip->avr) - HZ;
  return chip->shared.baud && (error > HZ / 25 || error < -HZ / 25) ? GARBLED : byte;
}

static void update_interrupts(Chip *chip) {
  uint8_t *status = chip->avr->data + UCSRA;
  *status = (*status & ~RXC) | (chip->uart.count ? RXC : 0);
  refresh_interrupts(&chip->peripherals, UCSRA);
}

static avr_cycle_count_t byte_sent(avr_t *avr, avr_cycle_count_t when, void *param) {
  Chip *chip = param;
  chip->shared.sent[chip->shared.sent_length++] = across_wire(chip, chip->uart.shifted);
  chip->uart.shifted = chip->uart.buffered;
  chip->uart.shifting = !(avr->data[UCSRA] & UDRE);
  avr->data[UCSRA] |= chip->uart.shifting ? UDRE : TXC;
  update_interrupts(chip);
  if (!chip->uart.shifting || chip->shared.sent_length == SERIAL_BYTES) stop_soon(chip, SENT);
  return chip->uart.shifting ? when + frame_cycles(avr) : 0;
}

static void write_udr(avr_t *avr, avr_io_addr_t address, uint8_t value, void *param) {
  Chip *chip = param;
  if (!(avr->data[UCSRB] & TXEN) || !(avr->data[UCSRA] & UDRE)) return;
  if (chip->uart.shifting) {
    chip->uart.buffered = value;
    avr->data[UCSRA] &= ~UDRE;
  } else {
    chip->uart.shifted = value, chip->uart.shifting = true;
    avr_cycle_timer_register(avr, frame_cycles(avr), byte_sent, chip);
  }
  update_interrupts(chip);
}

static int host_frame_cycles(const Chip *chip) {
  return chip->shared.baud ? 10 * HZ / chip->shared.baud : (uint32_t)frame_cycles(chip->avr);
}

static avr_cycle_count_t byte_arrived(avr_t *avr, avr_cycle_count_t when, void *param) {
  Chip *chip = param;
  __auto_type uart = &chip->uart;
  uint8_t byte = across_wire(chip, uart->incoming[uart->head++]);
  if (avr->data[UCSRB] & RXEN) {
    if (uart->count == sizeof uart->received) uart->count--, avr->data[UCSRA] |= DOR;
    uart->received[uart->count++] = byte;
    update_interrupts(chip);
  }
  return uart->head == uart->tail ? 0 : when + host_frame_cycles(chip);
}

static uint8_t read_udr(avr_t *avr, avr_io_addr_t address, void *param) {
  Chip *chip = param;
  __auto_type uart = &chip->uart;
  uint8_t byte = uart->received[0];
  if (uart->count) {
    memmove(uart->received, uart->received + 1, --uart->count);
    avr->data[UCSRA] &= ~DOR;
    chip->seen |= STORES;
    update_interrupts(chip);
  }
  return byte;
}

static void write_control(avr_t *avr, avr_io_addr_t address, uint8_t value, void *param) {
  Chip *chip = param;
  if (address == UCSRA) avr->data[UCSRA] = (avr->data[UCSRA] & ~(U2X | MPCM | (value & TXC))) | (value & (U2X | MPCM));
  else avr->data[UCSRB] = value;
  if (!(avr->data[UCSRB] & RXEN)) chip->uart.count = 0;
  update_interrupts(chip);
}

static void start_wire(Chip *chip) {
  if (chip->uart.head != chip->uart.tail && !avr_cycle_timer_status(chip->avr, byte_arrived, chip))
    avr_cycle_timer_register(chip->avr, host_frame_cycles(chip), byte_arrived, chip);
}

// Put bytes on the wire to the chip, and return how many there was room for.
EXPORT int chip_send(Chip *chip, const uint8_t *bytes, int length) {
  __auto_type uart = &chip->uart;
  int taken = 0;
  while (taken < length && (uint16_t)(uart->tail + 1) != uart->head) uart->incoming[uart->tail++] = bytes[taken++];
  start_wire(chip);
  return taken;
}

void reset_uart(Chip *chip) {
  uint8_t *data = chip->avr->data;
  data[UCSRA] = UDRE, data[UCSRB] = 0, data[UCSRC] = EIGHT_BITS;
  chip->uart.shifting = false, chip->uart.count = 0;
  start_wire(chip);
}

void attach_uart(Chip *chip) {
  for (int address = UCSRA; address <= UDR; address++) on_write(chip, address, NULL), on_read(chip, address, NULL);
  on_write(chip, UCSRA, write_control), on_write(chip, UCSRB, write_control);
  on_write(chip, UDR, write_udr), on_read(chip, UDR, read_udr);
}
