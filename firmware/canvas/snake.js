// A snake that plays exactly as the browser tutorial's does, quirks included. Its model in reference/canvas notes each.
"use strict";

const SQUARE = 10;
const MAX_DOTS = 10;
const PASS_MS = 100;
const ALERT_MS = 500;
const HEADINGS = new Map([
  ["ArrowLeft", [-1, 0]],
  ["ArrowUp", [0, -1]],
  ["ArrowRight", [1, 0]],
  ["ArrowDown", [0, 1]],
]);

const board = document.querySelector("canvas");
const pen = board.getContext("2d");

const body = []; // head first
const food = [];
let length = 1;
let heading = HEADINGS.get("ArrowRight");
let next = [0, 0]; // where the head will be drawn on the coming pass

function crawl() {
  body.unshift(next);
  body.splice(length);
  next = next.map((value, axis) => value + heading[axis] * SQUARE);
}

function scatter() {
  if (food.length >= MAX_DOTS) return;
  food.push([board.width, board.height].map((side) => Math.floor(Math.random() * side)));
}

function paint(squares, colour) {
  pen.fillStyle = colour;
  for (const [x, y] of squares) pen.fillRect(x, y, SQUARE, SQUARE);
}

const touches = (square) => square.every((value, axis) => Math.abs(value - next[axis]) < SQUARE);

function eat() {
  // The list closes up behind an eaten dot, so the dot after it is passed over.
  for (const [place, dot] of food.entries()) {
    if (!touches(dot)) continue;
    food.splice(place, 1);
    length += 1;
  }
}

function crashed() {
  const [x, y] = next;
  const outside = Math.min(x, y) < -SQUARE || x > board.width + SQUARE || y > board.height + SQUARE;
  return outside || body.some(touches);
}

function pass() {
  crawl();
  scatter();
  pen.clearRect(0, 0, board.width, board.height);
  paint(body, "#000000");
  paint(food, "#ff0000");
  eat();
  if (crashed()) setTimeout(() => alert("Game over!"), ALERT_MS);
  else setTimeout(pass, PASS_MS);
}

addEventListener("keydown", (press) => {
  if (!HEADINGS.has(press.key)) return;
  press.preventDefault(); // or the page scrolls
  heading = HEADINGS.get(press.key);
});

pass();
