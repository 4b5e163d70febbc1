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

// The whole state of each tick, from the fields that changed on it. A field that is gone has no text.
function wholeStates(changes) {
  let state = {};
  return new Map(changes.map(([tick, changed]) => {
    state = Object.fromEntries(Object.entries({ ...state, ...changed }).filter(([, text]) => text));
    return [tick, state];
  }));
}

class Playback {
  static async open({ parts, failure, looks, lanes, states }) {
    const marks = await Promise.all(parts.map(async (part) =>
      (await unpackJson(part.marks)).map((mark, row) => ({ ...mark, part, row }))));
    const failed = failure && { tick: failure.tick, views: patched({}, await unpackJson(failure.views)) };
    return new Playback(marks.flat(), failed, new Map(looks), await unpackJson(lanes), wholeStates(await unpackJson(states)));
  }

  constructor(marks, failure, looks, lanes, states) {
    Object.assign(this, { marks, failure, looks, lanes, states });
    this.screens = marks.filter((mark) => mark.screen);
    this.logs = marks.filter((mark) => mark.log);
    const ends = [marks[0], marks.at(-1), failure].filter(Boolean).map((end) => end.tick);
    this.first = Math.min(...ends);
    this.last = Math.max(...ends);
  }

  // Where the page opens: at the failure, at the last picture that a test looked at, or at the first that was drawn.
  get opening() {
    const drawn = this.screens.find((mark) => !mark.dark) ?? this.screens[0];
    return this.failure?.tick ?? [...this.looks.keys()].at(-1) ?? drawn?.tick ?? 0;
  }

  screenAfter(tick) {
    return this.screens[countUpTo(this.screens, tick)]?.tick ?? this.last;
  }

  screenBefore(tick) {
    return this.screens[countUpTo(this.screens, tick - 1) - 1]?.tick ?? this.first;
  }

  // The last mark up to `tick` and its views; this tick's state, if it was kept, and the one before. One call at a time.
  async at(tick) {
    const mark = this.marks[countUpTo(this.marks, tick) - 1];
    const own = tick === this.failure?.tick ? this.failure.views : {};
    if (!mark) return { views: own };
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
    const kept = this.frames[mark.row].state, hasModel = Object.keys(kept).length > 0;
    const state = this.states.get(tick) ?? (mark.tick === tick ? kept : undefined);
    const before = this.states.get(tick - 1) ?? this.frames[mark.row - 1]?.state;
    const more = mark.wrong && !own.flicker ? {} : own;  // a flicker's picture is in no frame
    const looked = this.looks.get(tick), views = looked ? patched({}, await unpackJson(looked)) : this.views;
    return { mark, views: { ...views, ...more }, hasModel, state, before };
  }
}
