// The USB device controller (ATmega32U4 datasheet, sections 21 and 22), with a computer at the far end that opens its
// serial port at once. Bulk endpoints carry the serial bytes. What goes to any other, such as a keyboard's, is dropped.
#include "bridge.h"

// From USBCON. Those from UEINTX to UEBCHX, but for UENUM and UERST, belong to the endpoint that UENUM chooses.
enum { USBCON, USBSTA, UDCON = 8, UDINT, UDIEN, UDFNUML = 12 };
enum { UEINTX = 16, UENUM, UERST, UECONX, UECFG0X, UECFG1X, UESTA0X, UESTA1X, UEIENX, UEDATX, UEBCLX, UEBCHX, UEINT };
enum { USBE = 0x80, VBUS = 0x01, DETACH = 0x01, SOFI = 0x04, EORSTI = 0x08, CFGOK = 0x80 };
enum { TXINI = 0x01, RXOUTI = 0x04, RXSTPI = 0x08, RWAL = 0x20, FIFOCON = 0x80 };
enum { TYPE_AND_DIRECTION = 0xC1, BULK_OUT = 0x80, BULK_IN = 0x81, IS_IN = 0x01, PACKET_BYTES = 64 };

enum { SETUP_BYTES = 8, REQUEST_COUNT = 2 };
static const uint8_t REQUESTS[REQUEST_COUNT][SETUP_BYTES] = {
    {0x00, 0x09, 1},  // SET_CONFIGURATION (USB 2.0, section 9.4.7)
    {0x21, 0x22, 3},  // SET_CONTROL_LINE_STATE with DTR and RTS (CDC PSTN 1.2, section 6.3.12)
};

static uint8_t *registers_of(const Chip *chip) { return chip->avr->data + chip->usb.base; }
static int endpoint(const Chip *chip) { return registers_of(chip)[UENUM] % ENDPOINTS; }
static uint8_t *banked(Chip *chip, int offset) { return &chip->usb.registers[endpoint(chip)][offset - UEINTX]; }
static uint8_t endpoint_type(Chip *chip) { return *banked(chip, UECFG0X) & TYPE_AND_DIRECTION; }
static bool setup_interrupts(const Usb *usb) {
  return usb->setup_pending && usb->registers[0][UEIENX - UEINTX] & RXSTPI;
}

static void update_interrupts(Chip *chip) {
  const uint8_t *registers = registers_of(chip);
  request_interrupt(&chip->peripherals, chip->usb.general_vector, registers[UDINT] & registers[UDIEN]);
  request_interrupt(&chip->peripherals, chip->usb.endpoint_vector, setup_interrupts(&chip->usb));
}

// Only the first frame is announced. Arduino's handler leaves the serial endpoint chosen, and more would cost time.
static avr_cycle_count_t start_frames(avr_t *avr, avr_cycle_count_t when, void *param) {
  Chip *chip = param;
  if (chip->usb.attached) registers_of(chip)[UDINT] |= SOFI;
  update_interrupts(chip);
  return 0;
}

// The computer resets the bus, and then sends each request once the last has been taken.
static avr_cycle_count_t enumerate(avr_t *avr, avr_cycle_count_t when, void *param) {
  Chip *chip = param;
  Usb *usb = &chip->usb;
  if (!usb->was_reset) {
    usb->was_reset = true;
    registers_of(chip)[UDINT] |= EORSTI;
  } else if (!usb->setup_pending && usb->registers[0][UECFG1X - UEINTX]) {
    usb->setup_pending = true;
    usb->setup_left = SETUP_BYTES;
    usb->requests_sent++;
  }
  update_interrupts(chip);
  if (usb->requests_sent < REQUEST_COUNT) return when + millisecond(chip) / 10;
  avr_cycle_timer_register(avr, millisecond(chip), start_frames, chip);
  return 0;
}

static void write_device_register(avr_t *avr, avr_io_addr_t address, uint8_t value, void *param) {
  Chip *chip = param;
  uint8_t *registers = registers_of(chip);
  avr->data[address] = address == chip->usb.base + UDINT ? avr->data[address] & value : value;
  if (!(registers[USBCON] & USBE) || registers[UDCON] & DETACH) {
    avr_cycle_timer_cancel(avr, enumerate, chip);
    chip->usb.attached = chip->usb.was_reset = chip->usb.setup_pending = false;
    chip->usb.requests_sent = 0;
  } else if (!chip->usb.attached) {
    chip->usb.attached = true;
    schedule(chip, 1, enumerate);
  }
  update_interrupts(chip);
}

// How many bytes the firmware can read from the chosen endpoint.
static uint8_t bytes_waiting(Chip *chip) {
  Usb *usb = &chip->usb;
  if (!endpoint(chip)) return usb->setup_left;
  if (endpoint_type(chip) != BULK_OUT) return 0;
  uint16_t queued = chip->incoming_tail - chip->incoming_head;
  return queued < PACKET_BYTES ? queued : PACKET_BYTES;
}

// The computer takes whatever is sent at once, so there is always room.
static uint8_t endpoint_flags(Chip *chip) {
  if (!endpoint(chip)) return chip->usb.setup_pending ? RXSTPI : TXINI;
  if (endpoint_type(chip) & IS_IN) return TXINI | RWAL | FIFOCON;
  return bytes_waiting(chip) ? RXOUTI | RWAL | FIFOCON : 0;
}

static uint8_t take_byte(Chip *chip) {
  Usb *usb = &chip->usb;
  chip->seen.store = true;
  if (!bytes_waiting(chip)) return 0;
  if (endpoint(chip)) return chip->incoming[chip->incoming_head++];
  return REQUESTS[usb->requests_sent - 1][SETUP_BYTES - usb->setup_left--];
}

static uint8_t read_endpoint_register(avr_t *avr, avr_io_addr_t address, void *param) {
  Chip *chip = param;
  int offset = address - chip->usb.base;
  switch (offset) {
    case UEINTX: return endpoint_flags(chip);
    case UESTA0X: return CFGOK;
    case UEDATX: return take_byte(chip);
    case UEBCLX: return bytes_waiting(chip);
    case UEINT: return setup_interrupts(&chip->usb);
    default: return *banked(chip, offset);
  }
}

static avr_cycle_count_t packet_sent(avr_t *avr, avr_cycle_count_t when, void *param) {
  stop_soon(param, SENT);
  return 0;
}

static void write_endpoint_register(avr_t *avr, avr_io_addr_t address, uint8_t value, void *param) {
  Chip *chip = param;
  int offset = address - chip->usb.base;
  *banked(chip, offset) = value;
  if (offset == UEDATX && endpoint_type(chip) == BULK_IN) {
    send_to_host(chip, value);
    avr_cycle_timer_register(avr, millisecond(chip), packet_sent, chip);
  }
  if (offset == UEINTX && !endpoint(chip) && !(value & RXSTPI)) {
    chip->usb.setup_pending = false;
    chip->usb.setup_left = 0;
  }
  update_interrupts(chip);
}

static uint8_t read_frame_number(avr_t *avr, avr_io_addr_t address, void *param) {
  Chip *chip = param;
  chip->seen.store = true;
  return chip->usb.attached ? avr->cycle / millisecond(chip) : 0;
}

static uint8_t read_power(avr_t *avr, avr_io_addr_t address, void *param) { return VBUS; }

void reset_usb(Chip *chip) {
  Usb *usb = &chip->usb;
  if (usb->base < 0) return;
  *usb = (Usb){usb->base, usb->general_vector, usb->endpoint_vector};
  registers_of(chip)[UDCON] = DETACH;
}

void attach_usb(Chip *chip) {
  Usb *usb = &chip->usb;
  int base = usb->base = fact(&chip->peripherals, "USBCON");
  chip->shared.has_usb = base >= 0;
  if (base < 0) return;
  usb->general_vector = fact(&chip->peripherals, "USB_GEN_vect");
  usb->endpoint_vector = fact(&chip->peripherals, "USB_COM_vect");
  on_write(chip, base + USBCON, write_device_register);
  for (int offset = UDCON; offset <= UDIEN; offset++) on_write(chip, base + offset, write_device_register);
  on_read(chip, base + USBSTA, read_power);
  on_read(chip, base + UDFNUML, read_frame_number);
  for (int offset = UEINTX; offset <= UEINT; offset++) {
    if (offset == UENUM || offset == UERST) continue;
    on_read(chip, base + offset, read_endpoint_register);
    on_write(chip, base + offset, write_endpoint_register);
  }
}
