// Finds where ticks end in firmware without RigLink. docs/own-firmware.md gives the rule.
#include "bridge.h"

enum { LONGEST_PASS_MS = 5000, MOST_READS = 256 };

static bool ticking(const Chip *chip) { return chip->shared.loop_ticks && chip->panel_used; }

// Whether the firmware goes round a loop of its own, so that its waits and reads must tell the ticks.
static bool on_its_own(const Chip *chip) { return chip->tick.staying || !chip->shared.has_passes; }

static void begin_tick(Chip *chip, bool staying) {
  chip->tick = (Tick){.start = chip->avr->cycle, .staying = staying};
}

// The first pass begins, so setup() has ended.
void enter_loop(Chip *chip) {
  if (chip->set_up) return;
  chip->set_up = true;
  if (ticking(chip)) begin_tick(chip, false), stop_before(chip, TICK);
}

// As under RigLink, a pass takes a millisecond at least. Says whether time was skipped to that end.
bool end_pass(Chip *chip) {
  if (!ticking(chip)) return false;
  if (stand_until(chip, chip->tick.start + millisecond(chip))) return true;
  chip->set_up = true;
  begin_tick(chip, false), stop_soon(chip, TICK);
  return false;
}

void note_wait(Chip *chip) {
  if (!ticking(chip)) return;
  Tick *tick = &chip->tick;
  tick->idle = 0, tick->waited = true, tick->places_before_wait = tick->place_count;
  if (!chip->shared.wiring.has_controls && (on_its_own(chip) || chip->avr->cycle - tick->start > LONGEST_PASS_MS * millisecond(chip)))
    begin_tick(chip, true), stop_soon(chip, TICK);
}

static bool follows_call(const avr_t *avr, uint32_t pc) {
  if (pc < 4 || pc > avr->flashend) return false;
  uint16_t last = opcode_at(avr, pc - 2);
  return (opcode_at(avr, pc - 4) & 0xFE0E) == 0x940E || last >> 12 == 0xD || (last & 0xFFEF) == 0x9509;  // CALL, RCALL, ICALL
}

// A hash of where this read is in the source: its address, the calls that led to it, and digitalRead()'s mask.
static uint32_t place_of_read(const avr_t *avr) {
  uint16_t load = opcode_at(avr, avr->pc), next = opcode_at(avr, avr->pc + 2);
  uint32_t place = avr->pc << 8;
  int loaded = load >> 4 & 31, left = next >> 4 & 31, right = (next >> 5 & 16) | (next & 15);
  if (next >> 10 == 8) place |= avr->data[left == loaded ? right : left];  // AND
  for (int at = stack_pointer(avr) + 1; at < avr->ramend; at++) {
    uint32_t back = return_address(avr, at);
    if (follows_call(avr, back)) place = place * 16777619 + back;
  }
  return place;
}

// Whether the pass has made this very read before, and waited since.
static bool has_come_round(Chip *chip) {
  Tick *tick = &chip->tick;
  uint32_t place = place_of_read(chip->avr);
  for (int i = 0; i < tick->place_count; i++)
    if (tick->places[i] == place) return i < tick->places_before_wait;
  if (tick->place_count == MOST_PLACES) return tick->waited;
  tick->places[tick->place_count++] = place;
  return false;
}

// A button is about to be read. To poll and poll, with nothing sent to the panel, is to wait too.
void note_read(Chip *chip) {
  if (!ticking(chip) || chip->avr->interrupts.running_ptr) return;
  if (++chip->tick.reads >= MOST_READS || (on_its_own(chip) ? chip->tick.waited : has_come_round(chip)))
    begin_tick(chip, true), stop_before(chip, TICK);
}

// With no passes to go by, tick 0 ends at the first read after this.
void note_traffic(Chip *chip) {
  chip->tick.reads = 0;
  if (!chip->panel_used) chip->panel_used = chip->tick.waited = true;
}

void reset_ticks(Chip *chip) {
  chip->panel_used = !chip->shared.wiring.has_display;
  chip->set_up = false;
  begin_tick(chip, false);
}
