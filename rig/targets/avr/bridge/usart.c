// The USARTs, of which one may reach the host. Bytes take their true time, and the chip holds only three unread
// (ATmega328P datasheet, "USART0").
#include "bridge.h"

enum { UCSRA, UCSRB, UCSRC, UBRRL = 4, UBRRH, UDR };  // from the first register
enum { MPCM = 0x01, U2X = 0x02, DOR = 0x08, UDRE = 0x20, TXC = 0x40, RXC = 0x80, TXEN = 0x08, RXEN = 0x10 };
enum { NINE_BITS = 0x04, EIGHT_BITS = 0x06, TWO_STOPS = 0x08, PARITY = 0x20, SYNCHRONOUS = 0xC0, GARBLED = 0xF8 };

static uint8_t *registers_of(const Chip *chip, const Usart *usart) { return chip->avr->data + usart->base; }

static Usart *console(Chip *chip) {
  return chip->spec.console_usart < 0 ? NULL : chip->usarts + chip->spec.console_usart;
}

static Usart *usart_at(Chip *chip, int address) {
  Usart *usart = chip->usarts;
  while (usart->base < 0 || (unsigned)(address - usart->base) > UDR) usart++;
  return usart;
}

static int64_t bit_cycles(const Chip *chip, const Usart *usart) {
  const uint8_t *registers = registers_of(chip, usart);
  int divisor = ((registers[UBRRH] & 15) << 8 | registers[UBRRL]) + 1;
  return divisor * (registers[UCSRA] & U2X ? 8 : 16) << chip->peripherals.clock_shift;
}

static int data_bits(const Chip *chip, const Usart *usart) {
  const uint8_t *registers = registers_of(chip, usart);
  return registers[UCSRB] & NINE_BITS ? 9 : 5 + (registers[UCSRC] & EIGHT_BITS) / 2;
}

static int64_t frame_cycles(const Chip *chip, const Usart *usart) {
  uint8_t format = registers_of(chip, usart)[UCSRC];
  return bit_cycles(chip, usart) * (2 + data_bits(chip, usart) + !!(format & TWO_STOPS) + !!(format & PARITY));
}

// What is left of a byte once it has crossed between two clocks, which may differ by one part in 25. Deep sleep stops
// the chip's.
static uint8_t across_wire(Chip *chip, uint8_t byte) {
  int64_t hz = chip->spec.hz;
  int64_t error = chip->shared.baud * bit_cycles(chip, console(chip)) - hz;
  bool out_of_step = chip->shared.baud && (error > hz / 25 || error < -hz / 25);
  if (out_of_step || chip->peripherals.sleep.clock_stopped) return GARBLED;
  return byte & ((1 << data_bits(chip, console(chip))) - 1);
}

static void update_flags(Chip *chip, const Usart *usart) {
  uint8_t *registers = registers_of(chip, usart);
  registers[UCSRA] = (registers[UCSRA] & ~RXC) | (usart->count ? RXC : 0);
  refresh_interrupts(&chip->peripherals, usart->base + UCSRA);
}

void send_to_host(Chip *chip, uint8_t byte) {
  chip->shared.sent[chip->shared.sent_length++] = byte;
  if (chip->shared.sent_length == SERIAL_BYTES) stop_soon(chip, SENT);
}

bool usart_sending(const Chip *chip) {
  for (int i = 0; i < MOST_USARTS; i++)
    if (chip->usarts[i].shifting) return true;
  return false;
}

static avr_cycle_count_t byte_sent(avr_t *avr, avr_cycle_count_t when, void *param) {
  Chip *chip = avr->custom.data;
  Usart *usart = param;
  uint8_t *registers = registers_of(chip, usart);
  if (usart == console(chip)) send_to_host(chip, across_wire(chip, usart->shifted));
  usart->shifted = usart->buffered;
  usart->shifting = !(registers[UCSRA] & UDRE);
  registers[UCSRA] |= usart->shifting ? UDRE : TXC;
  update_flags(chip, usart);
  if (!usart->shifting && usart == console(chip)) stop_soon(chip, SENT);
  return usart->shifting ? when + frame_cycles(chip, usart) : 0;
}

static void write_udr(avr_t *avr, avr_io_addr_t address, uint8_t value, void *param) {
  Chip *chip = param;
  Usart *usart = usart_at(chip, address);
  uint8_t *registers = registers_of(chip, usart);
  if (!(registers[UCSRB] & TXEN) || !(registers[UCSRA] & UDRE) || powered_down(&chip->peripherals, address)) return;
  if (registers[UCSRC] & SYNCHRONOUS) on_not_modelled(&chip->peripherals, "a USART in synchronous or SPI mode");
  if (usart->shifting) {
    usart->buffered = value;
    registers[UCSRA] &= ~UDRE;
  } else {
    usart->shifted = value;
    usart->shifting = true;
    avr_cycle_timer_register(avr, frame_cycles(chip, usart), byte_sent, usart);
  }
  update_flags(chip, usart);
}

static int64_t host_frame_cycles(Chip *chip) {
  return chip->shared.baud ? 10 * chip->spec.hz / chip->shared.baud : frame_cycles(chip, console(chip));
}

static avr_cycle_count_t byte_arrived(avr_t *avr, avr_cycle_count_t when, void *param) {
  Chip *chip = param;
  Usart *usart = console(chip);
  uint8_t *registers = registers_of(chip, usart);
  uint8_t byte = across_wire(chip, chip->incoming[chip->incoming_head++]);
  bool clocked = !chip->peripherals.sleep.clock_stopped && !powered_down(&chip->peripherals, usart->base + UDR);
  if (registers[UCSRB] & RXEN && clocked) {
    if (usart->count == sizeof usart->received) {
      usart->count--;
      registers[UCSRA] |= DOR;
    }
    usart->received[usart->count++] = byte;
    update_flags(chip, usart);
  }
  return chip->incoming_head == chip->incoming_tail ? 0 : when + host_frame_cycles(chip);
}

static uint8_t read_udr(avr_t *avr, avr_io_addr_t address, void *param) {
  Chip *chip = param;
  Usart *usart = usart_at(chip, address);
  uint8_t byte = usart->received[0];
  if (usart->count) {
    memmove(usart->received, usart->received + 1, --usart->count);
    registers_of(chip, usart)[UCSRA] &= ~DOR;
    chip->seen.store = true;
    update_flags(chip, usart);
  }
  return byte;
}

static void write_ucsra(avr_t *avr, avr_io_addr_t address, uint8_t value, void *param) {
  avr->data[address] = (avr->data[address] & ~(U2X | MPCM | (value & TXC))) | (value & (U2X | MPCM));
  update_flags(param, usart_at(param, address));
}

static void write_ucsrb(avr_t *avr, avr_io_addr_t address, uint8_t value, void *param) {
  Chip *chip = param;
  Usart *usart = usart_at(chip, address);
  avr->data[address] = value;
  if (!(value & RXEN)) usart->count = 0;
  update_flags(chip, usart);
  refresh_interrupts(&chip->peripherals, address);
}

static void start_wire(Chip *chip) {
  bool waiting = console(chip) && chip->incoming_head != chip->incoming_tail;
  if (waiting && !avr_cycle_timer_status(chip->avr, byte_arrived, chip))
    avr_cycle_timer_register(chip->avr, host_frame_cycles(chip), byte_arrived, chip);
}

// Put bytes on the wire to the chip, and return how many there was room for.
int chip_send(Chip *chip, const uint8_t *bytes, int length) {
  int taken = 0;
  while (taken < length && (uint16_t)(chip->incoming_tail + 1) != chip->incoming_head)
    chip->incoming[chip->incoming_tail++] = bytes[taken++];
  start_wire(chip);
  return taken;
}

void reset_usarts(Chip *chip) {
  for (Usart *usart = chip->usarts; usart < chip->usarts + MOST_USARTS; usart++) {
    if (usart->base < 0) continue;
    *usart = (Usart){.base = usart->base};
    uint8_t *registers = registers_of(chip, usart);
    registers[UCSRA] = UDRE;
    registers[UCSRB] = 0;
    registers[UCSRC] = EIGHT_BITS;
  }
  start_wire(chip);
}

void attach_usarts(Chip *chip) {
  for (int i = 0; i < MOST_USARTS; i++) {
    int base = chip->usarts[i].base = fact(&chip->peripherals, "UCSR%dA", i);
    if (base < 0) continue;
    on_write(chip, base + UCSRA, write_ucsra);
    on_write(chip, base + UCSRB, write_ucsrb);
    on_write(chip, base + UDR, write_udr);
    on_read(chip, base + UDR, read_udr);
  }
}
