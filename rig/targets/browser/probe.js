// Runs before the page's own scripts: seeds Math.random, steps the clock, and notes what each tick shows.
function installProbe({ seed, tickMs, ...panel }) {
  // The page may declare globals with any of these names.
  const { Array, JSON, Math, Object, String, navigation } = window;
  const BATCH_MS = 200, MAX_LOG = 10000;
  const realNow = performance.now.bind(performance), runUntil = installClock(), look = installEye(panel);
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

  // The ticks that have run since it was last called.
  const collect = () => JSON.stringify(done.splice(0));

  // Runs at least one tick and at most `ticks`.
  async function run(ticks) {
    const end = realNow() + BATCH_MS;
    do {
      // Nothing draws unless a timer ran, or a key came before the first tick. The last is checked all the same.
      const busy = await runUntil(tick++ * tickMs), worthLooking = busy || [0, ticks - 1].includes(done.length);
      done.push({ ...(worthLooking && await look()), ...news });
      news = {};
    } while (done.length < ticks && realNow() < end);
    return collect();
  }

  window.__tickrig = { run, collect };
}
