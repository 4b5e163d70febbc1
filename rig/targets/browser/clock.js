// Replaces every clock and timer of the page with virtual ones. Returns a function that runs them up to a time,
// and says whether any was due.
function installClock() {
  const { Date: RealDate, Map, Math, Number, Proxy, Reflect, reportError, scheduler } = window;
  const EPOCH = RealDate.UTC(2024, 0, 1);
  const FRAME_MS = 1000 / 60;
  const ROUNDING_MS = 1e-6;
  const timers = new Map();
  let now = 0, lastId = 0, nextFrame = 0, nesting = 0;

  // As in a browser, a chain of timers is slowed to 4 ms after the fifth, so that time passes even for one of 0 ms.
  function arm(timer) {
    const delay = Math.max(timer.delay | 0, nesting > 5 ? 4 : 0);
    timers.delete(timer.id); // timers that are due together run in the order in which they were armed
    timers.set(timer.id, { ...timer, due: now + delay, nesting: nesting + 1 });
    return timer.id;
  }

  const timerSetter = (repeats) => (action, delay, ...extra) => {
    const run = typeof action === "function" ? () => action.apply(window, extra) : () => window.eval(action);
    return arm({ id: ++lastId, run, delay, repeats });
  };
  window.setTimeout = timerSetter(false);
  window.setInterval = timerSetter(true);
  window.requestAnimationFrame = window.webkitRequestAnimationFrame = (action) => {
    const frame = Math.max(nextFrame, Math.ceil(now / FRAME_MS - ROUNDING_MS)), id = ++lastId;
    timers.set(id, { id, run: () => action(now), due: frame * 1000 / 60, frame, nesting: 0 });
    return id;
  };
  window.clearTimeout = window.clearInterval = window.cancelAnimationFrame = (id) => void timers.delete(Number(id));

  performance.now = () => now;
  RealDate.now = () => EPOCH + Math.floor(now);
  window.Date = new Proxy(RealDate, {
    construct: (_, given, kind) => Reflect.construct(RealDate, given.length ? given : [RealDate.now()], kind),
    apply: () => new RealDate(RealDate.now()).toString(),
  });

  // Waiting for a new task lets every promise that a timer resolved run its course before the next timer.
  const settle = () => scheduler.postTask(() => {});

  function earliest(until) {
    let first;
    for (const timer of timers.values()) if (timer.due < (first?.due ?? until + ROUNDING_MS)) first = timer;
    return first;
  }

  return async (until) => {
    const busy = Boolean(earliest(until));
    for (let timer; (timer = earliest(until)); nesting = 0) {
      now = Math.max(now, timer.due);
      nesting = timer.nesting;
      if ("frame" in timer) nextFrame = timer.frame + 1;
      if (!timer.repeats) timers.delete(timer.id);
      try {
        timer.run();
      } catch (error) {
        reportError(error);
      }
      if (timers.has(timer.id)) arm(timer);
      await settle();
    }
    now = until;
    if (busy) await settle(); // a rejected promise is reported one task later
    return busy;
  };
}
