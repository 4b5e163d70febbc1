// Chooses a tick, from the controls and the keyboard, and shows it.

const PLAY_MS = 80, ZOOMS = [-4, 8];
const screens = new Screens(), lanes = new Lanes();

let article, playback, timer, tick = 0, drawing = false, stale = false;

async function openRun() {
  const chosen = article = chooseRun();
  pause();
  playback = undefined;
  const opened = chosen.querySelector("script") && await Playback.open(played(chosen));  // a test may have made no run
  if (article !== chosen) return;
  $("player").hidden = !opened || opened.first > opened.last;
  if ($("player").hidden) return;
  playback = opened;
  chosen.querySelector(".facts").before($("player"));
  for (const input of [$("scrubber"), $("tick")]) Object.assign(input, { min: playback.first, max: playback.last });
  screens.open(playback);
  lanes.open(playback);
  show(playback.opening);
}

// Requests that come while a tick is being drawn are merged, so that dragging never falls behind.
async function show(to) {
  if (!playback) return;
  tick = clamp(Math.round(to), playback.first, playback.last);
  $("scrubber").value = $("tick").value = tick;
  stale = true;
  if (drawing) return;
  drawing = true;
  while (stale && playback) {
    stale = false;
    const moment = await playback.at(tick);
    if (!stale && playback) draw(moment);
  }
  drawing = false;
}

function draw(moment) {
  const { mark, views } = moment, now = mark?.tick === tick ? mark : {};
  const unseen = mark && tick > playback.marks.at(-1).tick;
  $("position").textContent = `of ${playback.last} · screen ${countUpTo(playback.screens, tick)} of ${playback.screens.length}`;
  if (unseen) $("wrong").textContent = `This tick was not seen: the screens are those of tick ${mark.tick}.`;
  else $("wrong").textContent = tick === playback.failure?.tick ? "" : now.wrong ?? "";
  screens.draw(views);
  lanes.show(tick);
  showEvents(now);
  showState(moment);
  showLog(playback.logs, tick);
  $("player").dataset.shown = `${article.id}:${tick}`;
}

function pause() {
  timer = clearInterval(timer);
  $("play").textContent = "Play";
}

function play() {
  if (tick === playback.last) show(playback.first);
  timer = setInterval(() => tick === playback.last ? pause() : show(playback.screenAfter(tick)), PLAY_MS);
  $("play").textContent = "Pause";
}

// To a tick that the reader chose.
function go(to) {
  pause();
  show(to);
}

function resize(by) {
  screens.zoom = clamp(screens.zoom + by, ...ZOOMS);
  show(tick);
}

const ACTIONS = {
  previousTick: () => go(tick - 1),
  nextTick: () => go(tick + 1),
  previousScreen: () => go(playback.screenBefore(tick)),
  nextScreen: () => go(playback.screenAfter(tick)),
  first: () => go(playback.first),
  last: () => go(playback.last),
  failure: () => {
    screens.forgetPixel();
    go(playback.failure?.tick ?? tick);
  },
  playOrPause: () => timer ? pause() : play(),
  larger: () => resize(1),
  smaller: () => resize(-1),
};
const KEYS = {
  arrowleft: "previousTick", arrowright: "nextTick", home: "first", end: "last", f: "failure", " ": "playOrPause",
  "+": "larger", "=": "larger", "-": "smaller",
};
const SHIFTED_KEYS = { ...KEYS, arrowleft: "previousScreen", arrowright: "nextScreen" };

// A text field keeps the keys that edit it, and a button that was reached with Tab keeps Space.
function keeps(target, key) {
  if (target === $("tick")) return !/^[ fjk]$/.test(key);
  return target === $("filter") || (key === " " && target.matches("button, summary"));
}

function onKey(event) {
  const { target } = event, key = event.key.toLowerCase(), index = articles.indexOf(article);
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (target === $("filter") && key === "enter") openFirst(links);
  if (target.matches("input") && ["enter", "escape"].includes(key)) target.blur();
  if (keeps(target, key)) return;
  if (key === "j") openFirst(links.slice(index + 1));
  if (key === "k") openFirst(links.slice(0, index).reverse());
  const action = playback && ACTIONS[(event.shiftKey ? SHIFTED_KEYS : KEYS)[key]];
  if (!action) return;
  event.preventDefault();
  if (target === $("tick")) target.blur();
  action();
}

function onClick({ target, detail: byPointer }) {
  if (target.matches(".photo")) target.classList.toggle("large");
  const button = target.closest("button, summary");
  if (!button) return;
  if (byPointer) button.blur();  // or Space would press it again
  if (button.dataset.action && playback) ACTIONS[button.dataset.action]();
  if (button.dataset.tick) go(Number(button.dataset.tick));
  if (button.matches(".save")) saveTrace(button);
  if (button.matches(".copy")) copyCommand(button);
}

if (articles.length) {
  onkeydown = onKey;
  onclick = onClick;
  onhashchange = openRun;
  onresize = () => {
    if (!playback) return;
    lanes.paint();
    if (document.activeElement !== $("tick")) show(tick);  // a phone's keyboard resizes the window
  };
  narrow.onchange = chooseRun;
  $("filter").oninput = filterRuns;
  $("tick").onfocus = pause;
  $("scrubber").oninput = $("tick").onchange = ({ target }) => go(target.value ? Number(target.value) : tick);
  $("lanes").onpointerdown = $("lanes").onpointermove = ({ target, buttons, offsetX }) => {
    if (buttons && target.matches("canvas")) go(lanes.tickAt(offsetX / target.clientWidth));
  };
  openRun();
}
