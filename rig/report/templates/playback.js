// Unpacks what rig/report/timeline.py packed, and finds the screens and state of any tick.

async function unpack(base64) {
  const binary = atob(base64), bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).text();
}

const unpackJson = async (base64) => JSON.parse(await unpack(base64));

function writeHex(digits, bytes, offset) {
  const nibble = (code) => (code & 15) + (code >> 6) * 9;
  for (let i = 0; i < digits.length; i += 2) {
    bytes[offset++] = nibble(digits.charCodeAt(i)) << 4 | nibble(digits.charCodeAt(i + 1));
  }
  return bytes;
}

// The views after a row of changes, in a capture's format. The screens of `views` are patched in place.
function patched(views, changes) {
  const result = {};
  for (const [name, change] of Object.entries(changes)) {
    if (change.shape) {
      const [width, height, format] = change.shape;
      result[name] = { name, width, height, format, data: new Uint8Array(FORMATS[format].size(width, height)) };
    } else if (change.patch) {
      // A view that was another's twin takes its own copy, before either is patched.
      result[name] = views[name].name === name ? views[name] : { ...structuredClone(views[name]), name };
    } else {
      result[name] = result[change];
    }
  }
  for (const [name, { patch, unreadable, cell }] of Object.entries(changes)) {
    if (!patch) continue;
    for (const [offset, digits] of patch) writeHex(digits, result[name].data, offset);
    result[name].unreadable = unreadable && writeHex(unreadable, new Uint8Array(unreadable.length / 2), 0);
    result[name].cell = cell;
  }
  return result;
}

// How many of `marks`, which are in order, are at or before `tick`.
function countUpTo(marks, tick) {
  let low = 0, high = marks.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (marks[middle].tick <= tick) low = middle + 1;
    else high = middle;
  }
  return low;
}

class Playback {
  static async open({ parts, failure }) {
    const marks = await Promise.all(parts.map(async (part) =>
      (await unpackJson(part.marks)).map((mark, row) => ({ ...mark, part, row }))));
    return new Playback(marks.flat(), failure && { tick: failure.tick, views: patched({}, await unpackJson(failure.views)) });
  }

  constructor(marks, failure) {
    this.marks = marks;
    this.failure = failure;
    this.screens = marks.filter((mark) => mark.screen);
    this.logs = marks.filter((mark) => mark.log);
    this.buttons = [...new Set(marks.flatMap((mark) => mark.held ?? []))].sort();
    const ends = [marks[0], marks.at(-1), failure].filter(Boolean).map((end) => end.tick);
    this.first = Math.min(...ends);
    this.last = Math.max(...ends);
  }

  // The buttons of a mark were held on every tick since the mark before.
  held(tick) {
    return this.marks[countUpTo(this.marks, tick - 1)]?.held ?? [];
  }

  // The last mark up to `tick`, with its views, its state and the state before. One call at a time.
  async at(tick) {
    const mark = this.marks[countUpTo(this.marks, tick) - 1];
    const own = tick === this.failure?.tick ? this.failure.views : {};
    if (!mark) return { views: own, state: {} };
    if (this.part !== mark.part) {
      this.frames = await unpackJson(mark.part.frames);
      this.part = mark.part;
      this.row = Infinity;
    }
    if (this.row > mark.row) this.row = -1;
    while (this.row < mark.row) {
      const changes = this.frames[++this.row].views;
      if (changes) this.views = patched(this.views, changes);
    }
    const { state } = this.frames[mark.row];
    const more = mark.wrong && !own.flicker ? {} : own;  // a flicker's picture is in no frame
    return { mark, views: { ...this.views, ...more }, state, before: this.frames[mark.row - 1]?.state };
  }
}
