// Lays out expected, actual and difference, with a magnifier under each.

const LOUPE_PIXEL = 12, LOUPE_ROWS = 5;
const GAP = 6;  // between figures, as in player.css
const BEZEL = 2;  // around each, likewise
const LEAST_WIDTH = 200;  // of a figure; with less room than that, figures go one below another
const MOST_SCALE = 8;
const HEIGHT_SHARE = 0.5;  // of the window, that an enlarged screen may take

// The views in groups that show one picture. The expected one, if any, is in the first.
function agreeing(views) {
  const groups = [];
  for (const [name, screen] of Object.entries(views).sort(([a], [b]) => (b === "expected") - (a === "expected"))) {
    const drawn = groups.find((group) => group.screens.includes(screen))?.drawn ?? picture(screen);
    let group = groups.find((each) => each.drawn === drawn || same(each.drawn, drawn));
    if (!group) groups.push(group = { drawn, names: [], screens: [] });
    group.screens.push(screen);
    if (name === "expected") group.expected = true;
    else group.names.push(name);
  }
  return groups;
}

// What the difference's colours mean, and how many pixels have each.
function key({ counts }, cell) {
  const colours = { wrong: "red", unlit: "blue", unreadable: "amber" };
  const entries = Object.entries(counts).filter(([, count]) => count).map(([kind, count]) =>
    element("span", { className: `key ${kind}` }, `${count.toLocaleString("en")} ${kind} (${colours[kind]})`));
  if (!entries.length) return ["none"];
  return cell ? [...entries, `dark shades count only over cells of ${cell}`] : entries;
}

class Screens {
  zoom = 0;

  // A run that differs somewhere keeps room for three figures on every tick, so that stepping moves nothing.
  open({ failure, marks }) {
    const { expected, ...seen } = failure?.views ?? {};
    this.columns = (expected && Object.keys(seen).length) || marks.some((mark) => mark.wrong) ? 3 : 1;
    this.forgetPixel();
  }

  // The magnifier goes to the next wrong pixel that is shown.
  forgetPixel() {
    this.pixel = undefined;
  }

  draw(views) {
    const groups = agreeing(views), figures = [];
    const wanted = groups[0]?.expected ? groups[0] : undefined;
    for (const group of groups) {
      const { drawn, names, screens } = group, seen = names.map((name) => VIEWS[name] ?? name).join("; ");
      const read = (pixel) => [...new Set(screens.map((screen) => reading(screen, pixel)))].join(", ");
      const title = !group.expected ? "Actual" : names.length ? "Expected, and seen in" : "Expected";
      figures.push({ role: group.expected ? "expected" : "actual", names, title, caption: [seen], drawn, read });
      if (wanted && group !== wanted && sameSize(drawn, wanted.drawn)) {
        const found = difference(wanted.drawn, drawn), place = ({ x, y }) => `x ${x}, y ${y}`;
        figures.push({ role: "difference", names, title: "Difference", caption: key(found, drawn.cell), drawn: found, read: place });
        this.pixel ??= found.first;
      }
    }
    const columns = Math.max(this.columns, Math.min(figures.length, 3));
    this.figures = figures.map((each) => this.figure(each, this.scale(each.drawn, columns), figures.length === 1));
    $("screens").replaceChildren(...(figures.length ? this.figures.map(({ made }) => made) : [none("Nothing has been drawn.")]));
    const taken = this.figures.slice(0, 3).reduce((sum, { canvas }) => sum + canvas.clientWidth + GAP, -GAP);
    $("screens").className = taken > this.room ? "wrapped" : "abreast";
    this.magnify();
  }

  get room() {
    return $("screens").clientWidth - 2 * BEZEL;
  }

  // The largest at which each pixel is a whole number of the display's own. Only a screen that cannot fit is shrunk.
  scale({ width, height }, columns) {
    const { room } = this, least = Math.max(LEAST_WIDTH, width);
    const abreast = clamp(Math.floor((room + GAP) / (least + GAP)), 1, columns);
    const across = ((room + GAP) / abreast - GAP) / width;
    const fit = Math.min(across, clamp(HEIGHT_SHARE * innerHeight / height, 1, MOST_SCALE));
    if (fit < 1 && this.zoom <= 0) return fit;
    return Math.max(1, Math.floor(fit * devicePixelRatio) / devicePixelRatio + this.zoom);
  }

  figure({ role, names, title, caption, drawn: { width, height, pixels, box }, read }, scale, alone) {
    const canvas = element("canvas", { className: "screen", width, height });
    canvas.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(pixels.buffer), width), 0, 0);
    canvas.classList.toggle("shrunk", scale * devicePixelRatio < 1);
    canvas.onpointerdown = canvas.onpointermove = ({ buttons, offsetX, offsetY }) => {
      if (!buttons) return;
      this.pixel = { x: Math.floor(offsetX / scale), y: Math.floor(offsetY / scale) };
      this.magnify();
    };
    const frame = element("div", { className: "frame" }, canvas);
    if (box) {
      const ring = frame.appendChild(element("div", { className: "ring" }));
      const sides = { left: box.left, top: box.top, width: box.right + 1 - box.left, height: box.bottom + 1 - box.top };
      for (const [side, length] of Object.entries(sides)) ring.style[side] = `${length * scale}px`;
    }
    const loupe = element("canvas", { className: "loupe", width: width * scale, height: LOUPE_ROWS * LOUPE_PIXEL });
    const words = element("span", { className: "reading" });
    const label = element("figcaption", {}, element("b", {}, title), element("span", {}, ...caption));
    const made = element("figure", { className: role }, label, frame, loupe, words);
    made.dataset.views = names.join(" ");
    made.style.setProperty("--width", `${width * scale}px`);
    const describe = (pixel) => alone ? `${read(pixel)} at x ${pixel.x}, y ${pixel.y}` : read(pixel);
    return { made, canvas, loupe, words, describe };
  }

  magnify() {
    for (const { canvas, loupe, words, describe } of this.figures) {
      if (!this.pixel) {  // the magnifier keeps its room, so that nothing moves
        words.textContent = "Click a pixel to magnify it";
        continue;
      }
      const { width, height } = canvas, x = clamp(this.pixel.x, 0, width - 1), y = clamp(this.pixel.y, 0, height - 1);
      const pen = loupe.getContext("2d"), left = (loupe.width - LOUPE_PIXEL) >> 1, top = (loupe.height - LOUPE_PIXEL) >> 1;
      pen.reset();
      pen.imageSmoothingEnabled = false;
      pen.drawImage(canvas, left - x * LOUPE_PIXEL, top - y * LOUPE_PIXEL, width * LOUPE_PIXEL, height * LOUPE_PIXEL);
      pen.strokeStyle = "#ffd23c";
      pen.strokeRect(left - 0.5, top - 0.5, LOUPE_PIXEL + 1, LOUPE_PIXEL + 1);
      words.textContent = describe({ x, y });
    }
  }
}
