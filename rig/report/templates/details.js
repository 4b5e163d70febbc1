// The events, the model's state and the log of one tick.

const LOG_ENTRIES = 200;

function showEvents({ expectedEvents, events }) {
  const [expected, actual] = [expectedEvents, events].map((names) => names?.join(", ") ?? "none");
  $("events").replaceChildren(events || expectedEvents ? `Expected: ${expected}\nActual: ${actual}` : none("None on this tick."));
}

function showState({ mark, hasModel, state, before }) {
  $("model").hidden = !hasModel;
  $("state").replaceChildren(...Object.entries(state ?? {}).flatMap(([name, value]) => [
    element("dt", {}, name),
    element("dd", { className: before && before[name] !== value ? "changed" : "" }, value.replaceAll("],[", "], [")),
  ]));
  $("no-state").replaceChildren();
  if (hasModel && !state) {
    const jump = element("button", {}, `Tick ${mark.tick}`);
    jump.dataset.tick = mark.tick;
    $("no-state").append("Not kept for this tick. The last that has it: ", jump);
  }
}

// A line that was printed over several ticks is one entry, at the tick on which it began.
function showLog(logs, tick) {
  const logged = countUpTo(logs, tick), entries = [];
  for (const mark of logs.slice(Math.max(logged - LOG_ENTRIES, 0), logged)) {
    if (!entries.length || entries.at(-1).lastChild.data.endsWith("\n")) entries.push(element("p"));
    const entry = entries.at(-1);
    entry.dataset.at ??= mark.tick;
    entry.append(mark.log);
    entry.classList.toggle("now", mark.tick === tick);
  }
  $("log").replaceChildren(...(logged ? entries : [none("Nothing was printed.")]));
  $("log").scrollTop = $("log").scrollHeight;
}
