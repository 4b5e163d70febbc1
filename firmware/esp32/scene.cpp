#include "scene.h"

#include <stdio.h>
#include <string.h>

#include "font.h"

namespace {

// RGB332
constexpr uint8_t GROUND = 0x04, BORDER = 0x08, BODY = 0x08, HEAD = 0x4D, FOOD = 0x94, INK = 0xFF;
constexpr uint8_t REPAINT = 0;

constexpr int CELL = SIDE / GRID, SQUARE = CELL - 1;
constexpr int BORDER_TOP = SCORE_ROWS * CELL, BORDER_END = SIDE - 2;

bool onBorder(int x, int y) {
  if (y < BORDER_TOP || x > BORDER_END || y > BORDER_END) return false;
  return x == 0 || x == BORDER_END || y == BORDER_TOP || y == BORDER_END;
}

}  // namespace

void Scene::draw(const Game &game) {
  uint8_t wanted[GRID][GRID];
  memset(wanted, GROUND, sizeof wanted);
  for (int index = 0; index < game.length(); index++) {
    const Segment &segment = game.segment(index);
    if (segment.drawn) wanted[segment.cell.y][segment.cell.x] = index == 0 ? HEAD : BODY;
  }
  wanted[game.food().y][game.food().x] = FOOD;

  if (game.score() != shownScore_) memset(shown_, REPAINT, SCORE_ROWS * GRID);
  bool scoreErased = shown_[0][0] == REPAINT;
  for (int row = 0; row < GRID; row++) {
    for (int column = 0; column < GRID; column++) {
      if (shown_[row][column] != wanted[row][column]) paintCell(column, row, wanted[row][column]);
    }
  }

  if (scoreErased) {
    char text[20];
    snprintf(text, sizeof text, "SCORE: %d", game.score());
    write(2, 2, text);
    shownScore_ = game.score();
  }
  if (game.over()) {
    write(93, 20, "GAME OVER");
    write(84, 40, "PRESS ACTION");
    memset(shown_, REPAINT, sizeof shown_);  // so that the next game wipes the words
  }
}

void Scene::paintCell(int column, int row, uint8_t colour) {
  shown_[row][column] = colour;
  for (int down = 0; down < CELL; down++) {
    for (int across = 0; across < CELL; across++) {
      int x = column * CELL + across, y = row * CELL + down;
      bool covered = colour != GROUND && across < SQUARE && down < SQUARE;
      display_.plot(x, y, covered ? colour : onBorder(x, y) ? BORDER : GROUND);
    }
  }
}

void Scene::write(int x, int y, const char *text) {
  for (; *text; text++, x += GLYPH_WIDTH + 1) {
    for (const Glyph &glyph : FONT) {
      if (glyph.character != *text) continue;
      for (int across = 0; across < GLYPH_WIDTH; across++) {
        for (int down = 0; down < GLYPH_HEIGHT; down++) {
          if (glyph.columns[across] >> down & 1) display_.plot(x + across, y + down, INK);
        }
      }
    }
  }
}
