#include "game.h"

namespace {

constexpr int START_LENGTH = 4;
constexpr uint32_t START_INTERVAL_MS = 150, MIN_INTERVAL_MS = 50, INTERVAL_STEP_MS = 2;
constexpr Cell STEPS[] = {{0, -1}, {0, 1}, {-1, 0}, {1, 0}};  // by heading

bool inPlay(Cell cell) { return cell.x >= 0 && cell.x < GRID && cell.y >= SCORE_ROWS && cell.y < GRID; }

}  // namespace

void Game::begin(uint32_t seed, int visibleSegments) {
  random_ = seed;
  visibleSegments_ = visibleSegments;
  start(0);
}

Outcome Game::update(uint8_t presses, uint32_t nowMs) {
  if (over_) {
    if (!(presses & 1 << BUTTON_A)) return Outcome::Nothing;
    start(nowMs);
    return Outcome::Started;
  }
  steer(presses);
  if (nowMs - movedAtMs_ < intervalMs_) return Outcome::Nothing;
  movedAtMs_ = nowMs;
  return move();
}

void Game::start(uint32_t nowMs) {
  head_ = length_ = 0;
  while (length_ < START_LENGTH) {
    pushHead({{int8_t(GRID / 2 - START_LENGTH + 1 + length_), GRID / 2}, true});
    length_++;
  }
  heading_ = pending_ = RIGHT;
  over_ = false;
  score_ = 0;
  intervalMs_ = START_INTERVAL_MS;
  movedAtMs_ = nowMs;
  placeFood();
}

void Game::steer(uint8_t presses) {
  for (uint8_t turn = UP; turn <= RIGHT; turn++) {
    if (presses & 1 << turn && turn != (heading_ ^ 1)) {
      pending_ = turn;
      return;
    }
  }
}

Outcome Game::move() {
  heading_ = pending_;
  Cell next = segment(0).cell;
  next.x += STEPS[heading_].x;
  next.y += STEPS[heading_].y;
  if (!inPlay(next) || onSnake(next)) {
    over_ = true;
    return Outcome::Crashed;
  }
  if (next == food_) {
    length_++;
    pushHead({next, length_ <= visibleSegments_});  // the original has room to draw only so many
    score_ += 10;
    if (intervalMs_ > MIN_INTERVAL_MS) intervalMs_ -= INTERVAL_STEP_MS;
    placeFood();
    return Outcome::Ate;
  }
  pushHead({next, segment(length_ - 1).drawn});  // the tail segment comes round to the front
  return Outcome::Stepped;
}

// Unless the length grows too, this drops the tail.
void Game::pushHead(Segment head) {
  head_ = (head_ + POOL_SIZE - 1) % POOL_SIZE;
  pool_[head_] = head;
}

bool Game::onSnake(Cell cell) const {
  for (int index = 0; index < length_; index++) {
    if (segment(index).cell == cell) return true;
  }
  return false;
}

void Game::placeFood() {
  if (length_ == POOL_SIZE) return;  // no cell is free
  do {
    food_.x = nextRandom() % GRID;
    food_.y = nextRandom() % (GRID - SCORE_ROWS) + SCORE_ROWS;
  } while (onSnake(food_));
}

// The generator of newlib's rand(), with a state of its own so that no other code can draw from it.
uint32_t Game::nextRandom() {
  random_ = random_ * 6364136223846793005ULL + 1;
  return uint32_t(random_ >> 32) & 0x7FFFFFFF;
}
