// Runs before the page's own scripts: seeds Math.random, steps the clock, and notes what each tick shows.
function installProbe({ seed, tickMs, width, height, maxSide }) {
  // The page may declare globals with any of these names.
  const { Int32Array, JSON, Math, OffscreenCanvas, Object, String, getComputedStyle, navigation } = window;
  const BATCH_MS = 200, MAX_LOG = 10000;
  const realNow = performance.now.bind(performance), runUntil = installClock();
  const done = [];
  let tick = 0, news = {};

  let random = seed;
  Math.random = () => (random = Math.imul(random, 1664525) + 1013904223 >>> 0) / 2 ** 32;
  localStorage.clear();
  sessionStorage.clear();
  window.name = "";

  const happen = (event) => (news.events ??= []).push(event);
  const print = (line) => (news.log = `${news.log ?? ""}${line}\n`.slice(0, MAX_LOG));
  const fail = (message) => (news.fault ??= message);
  const shorten = (text) => text.replaceAll(`${location.origin}/`, "");

  function describe(value) {
    try {
      return value?.constructor === Object || Array.isArray(value) ? JSON.stringify(value) : String(value);
    } catch {
      return "[object]"; // it refers to itself
    }
  }

  for (const level of ["debug", "log", "info", "warn", "error"]) {
    console[level] = (...values) => void print(values.map(describe).join(" "));
  }
  for (const [dialog, answer] of [["alert", undefined], ["confirm", false], ["prompt", null]]) {
    window[dialog] = (text = "") => {
      happen(dialog);
      print(`${dialog}: ${describe(text)}`);
      return answer;
    };
  }
  navigation.addEventListener("navigate", (event) => {
    if (event.destination.sameDocument) return;
    event.preventDefault();
    happen("navigation");
  });
  addEventListener("error", ({ target, message, filename, lineno }) => {
    if (target === window) fail(`script error: ${message} (${shorten(filename)}, line ${lineno})`);
    else if (target.localName === "script" && target.src.startsWith(location.origin)) {
      fail(`the script ${shorten(target.src)} could not be loaded`);
    }
  }, true);
  addEventListener("unhandledrejection", ({ reason }) => fail(`script error: Uncaught (in promise) ${describe(reason)}`));

  let pen, before;

  // The canvas laid over the background colours of all that holds it, as runs [first pixel, count, 0xBBGGRR] that changed.
  function look() {
    const shown = [...document.querySelectorAll("canvas")].filter((each) =>
      each.width && each.height && each.checkVisibility({ opacityProperty: true, visibilityProperty: true }));
    const canvas = shown.find((each) => each.width === width && each.height === height) ?? shown[0];
    if (!canvas) return void (news.blank = true);
    if (Math.max(canvas.width, canvas.height) > maxSide) return fail(`the canvas is over ${maxSide} pixels a side`);
    if (pen?.canvas.width !== canvas.width || pen.canvas.height !== canvas.height) {
      news.size = [canvas.width, canvas.height];
      pen = new OffscreenCanvas(...news.size).getContext("2d", { willReadFrequently: true });
      before = new Int32Array(canvas.width * canvas.height);
    }
    const layers = [];
    for (let box = canvas; box; box = box.parentElement) layers.unshift(getComputedStyle(box).backgroundColor);
    for (pen.fillStyle of ["white", ...layers.filter((layer) => layer !== "rgba(0, 0, 0, 0)")]) {
      pen.fillRect(0, 0, canvas.width, canvas.height);
    }
    pen.drawImage(canvas, 0, 0);
    const pixels = new Int32Array(pen.getImageData(0, 0, canvas.width, canvas.height).data.buffer);
    const runs = changedRuns(before, pixels);
    if (runs.length) news.runs = runs;
    before = pixels;
  }

  function changedRuns(old, pixels) {
    const runs = [];
    for (let i = 0; i < pixels.length; i++) {
      if (pixels[i] === old[i]) continue;
      const first = i;
      while (i + 1 < pixels.length && pixels[i + 1] === pixels[first]) i++;
      runs.push([first, i + 1 - first, pixels[first] & 0xffffff]);
    }
    return runs;
  }

  // The ticks that have run since it was last called.
  const collect = () => JSON.stringify(done.splice(0));

  // Runs at least one tick and at most `ticks`.
  async function run(ticks) {
    const end = realNow() + BATCH_MS;
    do {
      await runUntil(tick++ * tickMs);
      look();
      done.push(news);
      news = {};
    } while (done.length < ticks && realNow() < end);
    return collect();
  }

  window[Symbol.for("tickrig")] = { run, collect };
}
