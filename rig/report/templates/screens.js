// Draws expected, actual and difference side by side. A colour is a canvas pixel read as one number: 0xAABBGGRR.

const colour = (red, green, blue) => (255 << 24 | blue << 16 | green << 8 | red) >>> 0;
const BLACK = colour(0, 0, 0), WHITE = colour(255, 255, 255), GREY = colour(128, 128, 128);
const MISSING = colour(40, 190, 255), WRONG = colour(255, 50, 70), UNREAD = colour(255, 190, 60);
const LOUPE_PIXEL = 12, LOUPE_ROWS = 7, GAP = 12;

const from565 = (red, green, blue) => colour(red << 3 | red >> 2, green << 2 | green >> 4, blue << 3 | blue >> 2);

// The packings of rig/core/screen.py.
const FORMATS = {
  mono: {
    size: (width, height) => width * Math.ceil(height / 8),
    pixel: (data, i, width) => data[(i / width >> 3) * width + i % width] >> (i / width & 7) & 1 ? WHITE : BLACK,
  },
  rgb332: {
    size: (width, height) => width * height,
    pixel: (data, i) => from565(data[i] >> 5 << 2 | data[i] >> 6, (data[i] >> 2 & 7) * 9, [0, 11, 21, 31][data[i] & 3]),
  },
  rgb565: {
    size: (width, height) => width * height * 2,
    pixel: (data, i) => from565(data[2 * i] >> 3, (data[2 * i] & 7) << 3 | data[2 * i + 1] >> 5, data[2 * i + 1] & 31),
  },
  rgb888: {
    size: (width, height) => width * height * 3,
    pixel: (data, i) => colour(data[3 * i], data[3 * i + 1], data[3 * i + 2]),
  },
};

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const isUnread = ({ unreadable }, i) => unreadable && unreadable[i >> 3] << (i & 7) & 128;

function picture(screen) {
  const { width, height, data, unreadable, cell } = screen, { pixel } = FORMATS[screen.format];
  const pixels = new Uint32Array(width * height);
  for (let i = 0; i < pixels.length; i++) pixels[i] = isUnread(screen, i) ? GREY : pixel(data, i, width);
  return { width, height, pixels, unreadable, cell };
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
  const kinds = [[wrong, "wrong (red)"], [missing, "unlit (blue)"], [unread, "unreadable (amber)"]];
  const summary = kinds.filter(([count]) => count).map(([count, kind]) => `${counted(count, "pixel")} ${kind}`).join(", ");
  const grain = summary && actual.cell ? `; dark shades count only over cells of ${actual.cell}` : "";
  return { width, height, pixels, first, box: first && box, summary: summary + grain };
}

// One captioned picture. Its `magnify` shows the pixels around a point, in a strip underneath.
function figure(title, caption, { width, height, pixels, box }, scale) {
  const canvas = element("canvas", { className: "screen", width, height });
  canvas.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(pixels.buffer), width), 0, 0);
  const frame = element("div", { className: "frame" }, canvas);
  if (box) {
    const ring = frame.appendChild(element("div", { className: "ring" }));
    const sides = { left: box.left, top: box.top, width: box.right + 1 - box.left, height: box.bottom + 1 - box.top };
    for (const [side, length] of Object.entries(sides)) ring.style[side] = `${length * scale}px`;
  }
  const loupe = element("canvas", { className: "loupe", width: width * scale, height: LOUPE_ROWS * LOUPE_PIXEL, hidden: true });
  const reading = element("span", { className: "reading" });
  const label = element("figcaption", { title: caption }, element("b", {}, title), " ", caption);
  const made = element("figure", {}, label, frame, loupe, reading);
  made.style.setProperty("--width", `${width * scale}px`);
  made.magnify = ({ x, y }) => {
    const pen = loupe.getContext("2d"), left = (loupe.width - LOUPE_PIXEL) >> 1, top = (loupe.height - LOUPE_PIXEL) >> 1;
    pen.reset();
    pen.imageSmoothingEnabled = false;
    pen.drawImage(canvas, left - x * LOUPE_PIXEL, top - y * LOUPE_PIXEL, width * LOUPE_PIXEL, height * LOUPE_PIXEL);
    pen.strokeStyle = "#ffd23c";
    pen.strokeRect(left - 0.5, top - 0.5, LOUPE_PIXEL + 1, LOUPE_PIXEL + 1);
    const hex = [0, 8, 16].map((shift) => (pixels[y * width + x] >> shift & 255).toString(16).padStart(2, "0")).join("");
    reading.textContent = title === "Difference" ? `x ${x}, y ${y}` : `#${hex}`;
    loupe.hidden = false;
  };
  return made;
}

// A row for one view. `zoom` is added to the largest whole scale at which three screens fit in `room` pixels.
function viewRow(name, expected, actual, room, zoom) {
  const { width, height } = expected ?? actual;
  const fit = Math.min(((room - 2 * GAP) / 3 - 2) / width, Math.max(1, innerHeight / 2 / height));
  const scale = fit < 1 && fit > 0.5 && zoom <= 0 ? fit : Math.max(1, Math.floor(fit) + zoom);
  const row = element("div", { className: scale < 1 ? "shrunk" : "" });
  row.dataset.view = name;
  if (expected) row.append(figure("Expected", "", expected, scale));
  if (actual) row.append(figure("Actual", VIEWS[name] ?? name, actual, scale));
  if (expected && actual?.width === width && actual.height === height) {
    const found = difference(expected, actual);
    row.append(figure("Difference", found.summary || "none", found, scale));
    row.classList.toggle("differs", Boolean(found.summary));
    const magnify = (point) => [...row.children].forEach((each) => each.magnify(point));
    if (found.first) magnify(found.first);
    const within = (offset, length) => Math.min(Math.max(Math.floor(offset / scale), 0), length - 1);
    row.onpointerdown = row.onpointermove = ({ target, buttons, offsetX, offsetY }) => {
      if (buttons && target.matches(".screen")) magnify({ x: within(offsetX, width), y: within(offsetY, height) });
    };
  }
  return row;
}

function screenRows({ expected, ...seen }, room, zoom) {
  const wanted = expected && picture(expected);
  const rows = Object.entries(seen).map(([name, screen]) =>
    viewRow(name, wanted, screen === expected ? wanted : picture(screen), room, zoom));
  if (rows.length) return rows;
  return [wanted ? viewRow("", wanted, null, room, zoom) : element("p", { className: "none" }, "Nothing has been drawn.")];
}
