// Draws the game. It remembers what each cell shows, and paints only the cells that change.
#pragma once

#include "display.h"
#include "game.h"

class Scene {
 public:
  explicit Scene(Display &display) : display_(display) {}
  void draw(const Game &game);

 private:
  void paintCell(int column, int row, uint8_t colour);
  void write(int x, int y, const char *text);

  Display &display_;
  uint8_t shown_[GRID][GRID] = {};  // the colour of each cell's square, or 0 if it must be painted afresh
  int shownScore_ = 0;
};
