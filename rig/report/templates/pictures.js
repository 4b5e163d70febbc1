// Turns packed screens into pictures, and compares them. A colour is a canvas pixel read as one number: 0xAABBGGRR.

const colour = (red, green, blue) => (255 << 24 | blue << 16 | green << 8 | red) >>> 0;
const BLACK = colour(0, 0, 0), WHITE = colour(255, 255, 255), GREY = colour(128, 128, 128);
const MISSING = colour(40, 190, 255), WRONG = colour(255, 50, 70), UNREAD = colour(255, 190, 60);

const from565 = (red, green, blue) => colour(red << 3 | red >> 2, green << 2 | green >> 4, blue << 3 | blue >> 2);
const hex = (data, start, length) => [...data.subarray(start, start + length)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
const isLit = (data, i, width) => data[(i / width >> 3) * width + i % width] >> (i / width & 7) & 1;

// The packings of rig/core/screen.py.
const FORMATS = {
  mono: {
    size: (width, height) => width * Math.ceil(height / 8),
    pixel: (data, i, width) => isLit(data, i, width) ? WHITE : BLACK,
    written: (data, i, width) => isLit(data, i, width) ? "1 (lit)" : "0 (dark)",
  },
  rgb332: {
    size: (width, height) => width * height,
    pixel: (data, i) => from565(data[i] >> 5 << 2 | data[i] >> 6, (data[i] >> 2 & 7) * 9, [0, 11, 21, 31][data[i] & 3]),
    written: (data, i) => `0x${hex(data, i, 1).toUpperCase()} (RGB332)`,
  },
  rgb565: {
    size: (width, height) => width * height * 2,
    pixel: (data, i) => from565(data[2 * i] >> 3, (data[2 * i] & 7) << 3 | data[2 * i + 1] >> 5, data[2 * i + 1] & 31),
    written: (data, i) => `0x${hex(data, 2 * i, 2).toUpperCase()} (RGB565)`,
  },
  rgb888: {
    size: (width, height) => width * height * 3,
    pixel: (data, i) => colour(data[3 * i], data[3 * i + 1], data[3 * i + 2]),
    written: (data, i) => `#${hex(data, 3 * i, 3)}`,
  },
};

const isUnread = ({ unreadable }, i) => unreadable && unreadable[i >> 3] << (i & 7) & 128;

function picture(screen) {
  const { width, height, data, unreadable, cell } = screen, { pixel } = FORMATS[screen.format];
  const pixels = new Uint32Array(width * height);
  for (let i = 0; i < pixels.length; i++) pixels[i] = isUnread(screen, i) ? GREY : pixel(data, i, width);
  return { width, height, pixels, unreadable, cell };
}

const sameSize = (one, other) => one.width === other.width && one.height === other.height;

// Pictures that were not read exactly are never the same.
function same(one, other) {
  const exact = ({ unreadable, cell }) => !unreadable && !cell;
  return exact(one) && exact(other) && sameSize(one, other) && one.pixels.every((pixel, i) => pixel === other.pixels[i]);
}

// The expected picture in dim grey, with every pixel that is not known to match picked out.
function difference(expected, actual) {
  const { width, height } = expected, pixels = new Uint32Array(width * height);
  const box = { left: width, top: height, right: 0, bottom: 0 };
  let wrong = 0, missing = 0, unread = 0, first;
  for (let i = 0; i < pixels.length; i++) {
    if (isUnread(actual, i) || isUnread(expected, i)) {
      pixels[i] = UNREAD;
      unread++;
    } else if (expected.pixels[i] === actual.pixels[i]) {
      const pixel = expected.pixels[i], dim = ((pixel & 255) + (pixel >> 8 & 255) + (pixel >> 16 & 255)) / 10;
      pixels[i] = colour(dim, dim, dim);
    } else {
      const x = i % width, y = Math.floor(i / width), dark = expected.pixels[i] === WHITE && actual.pixels[i] === BLACK;
      pixels[i] = dark ? MISSING : WRONG;
      if (dark) missing++;
      else wrong++;
      first ??= { x, y };
      Object.assign(box, { left: Math.min(box.left, x), top: first.y, right: Math.max(box.right, x), bottom: y });
    }
  }
  const counts = { wrong, unlit: missing, unreadable: unread };
  return { width, height, pixels, first, box: first && box, counts };
}

// One pixel of a screen, as its source holds it.
function reading(screen, { x, y }) {
  const i = y * screen.width + x;
  return isUnread(screen, i) ? "unreadable" : FORMATS[screen.format].written(screen.data, i, screen.width);
}
