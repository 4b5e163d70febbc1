// Finds where ticks end in firmware without RigLink. docs/ticks.md gives the rules. What is known of the code
// comes from the marks of rig/targets/avr/analysis, so nothing here depends on the compiler or the chip.
#include "bridge.h"
#include "opcodes.h"

enum {
  LONGEST_PASS_MS = 5000,  // after which a pass that waits, and has no buttons to read, is in a loop of its own
  MOST_READS = 256,        // with nothing drawn, that are not yet a wait
  FEW_READS = 16,          // after drawing, among which a loop that redraws is looked for
  TRUSTED_MS = 1000,       // for which a loop that was seen to end is not asked about again
  FNV_PRIME = 16777619,
};

// Ticks begin with the first thing that is drawn.
static bool ticking(const Chip *chip) { return chip->shared.loop_ticks && chip->ticks.has_drawn; }

// Whether the firmware goes round a loop of its own, so that its waits and reads must tell the ticks.
static bool on_its_own(const Chip *chip) { return chip->tick.staying || !chip->shared.has_passes; }

static void begin_tick(Chip *chip, bool staying) {
  Tick *tick = &chip->tick;
  memset(tick, 0, offsetof(Tick, places));
  tick->start = chip->avr->cycle;
  tick->staying = staying;
}

// The next tick begins with the current instruction, which will see that tick's input.
static _Noreturn void end_tick(Chip *chip, bool staying) {
  begin_tick(chip, staying);
  stop_before(chip, TICK);
}

// The first pass begins, so setup() has ended.
void enter_loop(Chip *chip) {
  if (chip->ticks.set_up) return;
  chip->ticks.set_up = true;
  if (ticking(chip)) end_tick(chip, false);
}

// As under RigLink, a pass takes a millisecond at least. Says whether time was skipped to that end.
static bool stretch_pass(Chip *chip) { return stand_until(chip, chip->tick.start + millisecond(chip)); }

// The current instruction is main()'s own, after loop() has returned. Says whether time was skipped in its place.
bool end_pass(Chip *chip) {
  if (!ticking(chip)) return false;
  if (stretch_pass(chip)) return true;
  chip->ticks.set_up = true;
  begin_tick(chip, false);
  stop_soon(chip, TICK);
  return false;
}

// The current instruction is the first of loop(), so any pass that was under way is over. Answers as end_pass() does.
bool begin_pass(Chip *chip) {
  if (chip->ticks.in_pass && ticking(chip)) {
    if (stretch_pass(chip)) return true;
    chip->ticks.in_pass = false;
    end_tick(chip, false);
  }
  chip->ticks.in_pass = true;
  return false;
}

void note_wait(Chip *chip) {
  if (!ticking(chip)) return;
  Tick *tick = &chip->tick;
  tick->idle = 0;
  tick->waited = true;
  tick->places_before_wait = tick->place_count;
  if (chip->shared.redrawing.looking_ahead) stop_soon(chip, TICK);
  if (chip->shared.wiring.has_controls) return;
  if (on_its_own(chip) || chip->avr->cycle - tick->start > LONGEST_PASS_MS * millisecond(chip)) {
    begin_tick(chip, true);
    stop_soon(chip, TICK);
  }
}

static bool follows_call(const avr_t *avr, uint32_t pc) {
  if (pc < 4 || pc > avr->flashend) return false;
  uint16_t last = opcode_at(avr, pc - 2);
  return is_call(opcode_at(avr, pc - 4)) || is_rcall(last) || is_icall_or_eicall(last);
}

// A hash of what is being read and from where in the source: the instruction, and the calls that led to it.
static uint32_t place_of_read(const avr_t *avr, uint32_t input) {
  uint32_t place = input * FNV_PRIME + avr->pc;
  for (int at = stack_pointer(avr) + 1; at < avr->ramend; at++) {
    uint32_t back = return_address(avr, at);
    if (follows_call(avr, back)) place = place * FNV_PRIME + back;
  }
  return place;
}

static int index_of(uint32_t place, const uint32_t *places, int count) {
  int index = 0;
  while (index < count && places[index] != place) index++;
  return index;
}

// The firmware has drawn and come round to the same read, with no wait. That may be a loop that redraws until its input
// changes, or one that draws a picture piece by piece. Only running on ahead can tell, which Python is asked to do.
static bool redraws_without_end(Chip *chip, uint32_t place) {
  Ticks *ticks = &chip->ticks;
  Redrawing *answer = &chip->shared.redrawing;
  if (index_of(place, ticks->endless, MOST_ENDLESS) < MOST_ENDLESS) return true;
  if (answer->looking_ahead) return false;
  if (answer->endless) {
    answer->endless = false;
    ticks->endless[ticks->endless_count++ % MOST_ENDLESS] = place;
    return true;
  }
  uint64_t trusted = place == ticks->asked_about ? TRUSTED_MS * millisecond(chip) : 0;
  if (chip->avr->cycle <= answer->lasts_until + trusted) return false;
  ticks->asked_about = place;
  stop_before(chip, REDRAWN);
}

// Whether this tick has made the very same read before, and has since waited, or drawn in a loop that does not end.
static bool has_come_round(Chip *chip, uint32_t input) {
  Tick *tick = &chip->tick;
  uint32_t place = place_of_read(chip->avr, input);
  int index = index_of(place, tick->places, tick->place_count);
  if (index == MOST_PLACES) return tick->waited;
  if (index == tick->place_count) tick->places[tick->place_count++] = place;
  if (index < tick->places_before_wait) return true;
  return index < tick->places_before_drawing && redraws_without_end(chip, place);
}

// A button is about to be read. `input` is any number that tells it from the others.
void note_read(Chip *chip, uint32_t input) {
  if (!ticking(chip) || chip->avr->interrupts.running_ptr) return;
  Tick *tick = &chip->tick;
  bool ends = on_its_own(chip) ? tick->waited || (tick->reads < FEW_READS && has_come_round(chip, input))
                               : has_come_round(chip, input);
  if (ends || ++tick->reads >= MOST_READS) end_tick(chip, true);
}

// Something has been sent to a display. With no passes to go by, tick 0 ends at the first read after that.
void note_traffic(Chip *chip) {
  Tick *tick = &chip->tick;
  tick->reads = 0;
  tick->places_before_drawing = tick->place_count;
  if (!chip->ticks.has_drawn) tick->waited = true;
  chip->ticks.has_drawn = true;
}

void reset_ticks(Chip *chip) {
  chip->ticks = (Ticks){.has_drawn = !chip->shared.wiring.has_display};
  chip->shared.redrawing = (Redrawing){0};
  begin_tick(chip, false);
}
