// The rules of the snake. Nothing here touches hardware or allocates.
#pragma once

#include <stdint.h>

constexpr int GRID = 24;        // cells along each side of the screen
constexpr int SCORE_ROWS = 2;   // the top rows hold the score, and are out of play
constexpr int POOL_SIZE = GRID * (GRID - SCORE_ROWS);

// Bit numbers in a set of buttons. The first four are also the headings, and opposites differ in their lowest bit.
enum Button : uint8_t { UP, DOWN, LEFT, RIGHT, BUTTON_A, BUTTON_B, BUTTON_COUNT };

enum class Outcome : uint8_t { Nothing, Started, Stepped, Ate, Crashed };

struct Cell {
  int8_t x, y;
  bool operator==(Cell other) const { return x == other.x && y == other.y; }
};

struct Segment {
  Cell cell;
  bool drawn;
};

class Game {
 public:
  void begin(uint32_t seed, int visibleSegments);

  // Runs one frame. `presses` has a bit for each button that has just gone down.
  Outcome update(uint8_t presses, uint32_t nowMs);

  bool over() const { return over_; }
  int score() const { return score_; }
  int length() const { return length_; }
  Cell food() const { return food_; }
  const Segment &segment(int index) const { return pool_[(head_ + index) % POOL_SIZE]; }  // 0 is the head

 private:
  void start(uint32_t nowMs);
  void steer(uint8_t presses);
  Outcome move();
  void pushHead(Segment head);
  bool onSnake(Cell cell) const;
  void placeFood();
  uint32_t nextRandom();

  Segment pool_[POOL_SIZE];  // a ring that holds the longest snake there can be
  int head_, length_, visibleSegments_;
  Cell food_;
  uint8_t heading_, pending_;
  bool over_;
  int score_;
  uint32_t intervalMs_, movedAtMs_;
  uint64_t random_;
};
