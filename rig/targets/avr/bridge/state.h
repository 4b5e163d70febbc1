// The state of an emulated chip. Include bridge.h, not this.
#pragma once

enum { MOST_PLACES = 64, MOST_ENDLESS = 8, MOST_USARTS = 4, ENDPOINTS = 8, MOST_PARTS = 256 };
#define NOT_DUE UINT64_MAX

// What has happened in the tick under way.
typedef struct {
  uint64_t start, idle;
  bool waited, staying;  // staying: the last tick ended inside this pass
  int reads, place_count, places_before_wait, places_before_drawing;
  uint32_t places[MOST_PLACES];  // from which the buttons have been read
} Tick;

// What lasts from one tick to the next.
typedef struct {
  bool has_drawn, set_up, in_pass;
  uint32_t asked_about;  // the last place where a loop that redraws came round
  uint32_t endless_count, endless[MOST_ENDLESS];  // the places of those that only input can end
} Ticks;

// The processor as it was at a backward jump.
typedef struct {
  uint32_t pc, age, patience;
  uint16_t sp;
  bool spi_busy;
  uint8_t sreg[8], registers[32];
  uint8_t stack[32];  // its top, which tells a loop from two calls of one function
} Spin;

// A delay() that is being skipped.
typedef struct {
  uint32_t pc;
  uint16_t sp;
  uint64_t until;
} Delay;

// An I2C transfer, as the devices see it.
typedef struct {
  bool addressed, answered, reading, has_read;
  uint8_t address;
} Transfer;

// A bus that is followed on its pins.
typedef struct {
  bool clock, data;  // as last seen
  bool started, sending;  // I2C: a transfer is under way, and it is the device that sends this byte
  uint8_t byte, bits;
  Transfer transfer;
} Follower;

// Each peripheral has the address of its first register, or -1 if the chip lacks it.
typedef struct {
  int base;
  bool busy, owned;
  Transfer transfer;
} Twi;

typedef struct {
  int base, select_pin;
  uint64_t due;  // when the byte under way will have been sent. Bytes come too fast for simavr's list of timers
  int bus;       // which it is sent on, or -1
  uint8_t byte, received, flags_read;
} Spi;

typedef struct {
  int base;
  bool latch, clock, data, counts_strobes;
} Usi;

typedef struct {
  int base;
  bool shifting;
  uint8_t shifted, buffered, received[3], count;
} Usart;

typedef struct {
  int base, general_vector, endpoint_vector;
  uint8_t requests_sent, setup_left;
  bool attached, was_reset, setup_pending;
  uint8_t registers[ENDPOINTS][16];  // each endpoint has its own
} Usb;

// The blocks that have been translated, which come in parts.
typedef struct {
  Core core;
  int part_count;
  const Block *parts[MOST_PARTS];
  uint32_t unwanted_hits[2 * MOST_FLASH_WORDS];  // blocks always count, which is quicker than asking
} Translation;

// All that changes is here, in simavr's avr_t and in the memories, with no pointer to anywhere else. So a copy of those
// is a snapshot.
struct Chip {
  avr_t *avr;
  Spec spec;
  enum Stop stop;
  bool by_watchdog;  // it has asked for a reset
  struct Seen seen;
  Spin spin;
  Delay delay;
  Ticks ticks;
  Tick tick;
  struct { int end, alarm; } heap;  // a stack pointer below `alarm` is a new record
  struct { uint8_t depth; uint16_t highest_sp; } visits;
  struct { uint16_t address, wrapped; uint8_t byte; } stray;
  int port_base[PORTS];
  bool updating_ports;
  uint16_t ports_to_update;
  Pins bus_pins, held_by_devices;
  Follower followers[MOST_BUSES];
  Twi twi;
  Spi spi;
  Usi usi;
  Usart usarts[MOST_USARTS];
  Usb usb;
  uint16_t incoming_head, incoming_tail;
  int open_record;  // where the record that more bytes may join starts, or -1
  bool pins_logged;  // in this run
  Peripherals peripherals;
  Shared shared;
  // A snapshot has ended by here.
  uint8_t incoming[SERIAL_BYTES];
  jmp_buf escape;
  Translation translation;
};
