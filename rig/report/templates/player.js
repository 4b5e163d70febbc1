// Chooses a run and a tick, from the address, the controls and the keyboard, and shows them.

const $ = (id) => document.getElementById(id);
const articles = [...document.querySelectorAll("article")], links = [...document.querySelectorAll("nav a")];
const PLAY_MS = 80, LOG_ENTRIES = 200;
const played = (article) => JSON.parse(article.querySelector("script").textContent);
const none = (text) => element("span", { className: "none" }, text);

let article, playback, timer, tick = 0, zoom = 0, drawing = false, stale = false;

async function openRun() {
  const chosen = article = articles.find((each) => `#${each.id}` === location.hash) ?? articles[0];
  articles.forEach((each, index) => {
    each.hidden = each !== chosen;
    links[index].ariaCurrent = each === chosen;
  });
  links[articles.indexOf(chosen)].scrollIntoView({ block: "nearest" });
  pause();
  if (!chosen.querySelector("script")) {  // a test that made no run
    playback = undefined;
    $("player").hidden = true;
    return;
  }
  const opened = await Playback.open(played(chosen));
  if (article !== chosen) return;
  playback = opened;
  $("player").hidden = playback.first > playback.last;
  if ($("player").hidden) return;
  for (const input of [$("scrubber"), $("tick")]) Object.assign(input, { min: playback.first, max: playback.last });
  drawTrack();
  go(playback.failure?.tick ?? playback.screens[0]?.tick ?? 0);
}

function drawTrack() {
  const track = $("track"), pen = track.getContext("2d"), { marks, failure, first, last } = playback;
  track.width = track.clientWidth;
  const x = (at) => (at - first) / (last - first || 1) * (track.width - 2);
  const [held, event, wrong] = [...document.querySelectorAll("footer i")].map((key) => getComputedStyle(key).color);
  const paint = (ink, from, to, top) => {
    pen.fillStyle = ink;
    pen.fillRect(x(from), top, x(to) - x(from) + 2, track.height - top);
  };
  marks.forEach((mark, index) => {
    if (mark.held) paint(held, marks[index - 1]?.tick ?? mark.tick, mark.tick, 9);
  });
  for (const mark of marks) if (mark.events || mark.expectedEvents) paint(event, mark.tick, mark.tick, 4);
  for (const mark of [...marks.filter((each) => each.wrong), failure]) if (mark) paint(wrong, mark.tick, mark.tick, 0);
}

// Requests that come while a tick is being drawn are merged, so that dragging never falls behind.
async function go(to) {
  if (!playback) return;
  tick = Math.min(Math.max(Math.round(to), playback.first), playback.last);
  $("scrubber").value = $("tick").value = tick;
  stale = true;
  if (drawing) return;
  drawing = true;
  while (stale) {
    stale = false;
    const moment = await playback.at(tick);
    if (!stale) draw(moment);
  }
  drawing = false;
}

function draw({ mark, views, state, before }) {
  const now = mark?.tick === tick ? mark : {}, { screens, failure } = playback;
  const unseen = mark && tick > playback.marks.at(-1).tick ? `This tick was not seen: the screens are those of tick ${mark.tick}.` : "";
  $("position").textContent = `of ${playback.last} · screen ${countUpTo(screens, tick)} of ${screens.length}`;
  $("wrong").textContent = $("wrong").title =
    now.wrong ?? (unseen || (tick === failure?.tick ? article.querySelector(".message span").textContent : ""));
  $("screens").replaceChildren(...screenRows(views, $("screens").clientWidth, zoom));

  const held = playback.held(tick);
  const keys = playback.buttons.map((name) => element("kbd", { className: held.includes(name) ? "held" : "" }, name));
  $("buttons").replaceChildren(...(keys.length ? keys : [none("None is pressed in this run.")]));
  const [expected, actual] = [now.expectedEvents, now.events].map((events) => events?.join(", ") ?? "none");
  $("events").replaceChildren(now.events || now.expectedEvents ? `Expected: ${expected}\nActual: ${actual}` : none("None on this tick."));

  $("state-title").textContent = mark && mark.tick !== tick ? `Model's state, as of tick ${mark.tick}` : "Model's state";
  $("state").replaceChildren(...Object.entries(state).flatMap(([name, value]) => [
    element("dt", {}, name),
    element("dd", { className: before && before[name] !== value ? "changed" : "" }, value.replaceAll("],[", "], [")),
  ]));

  const logged = countUpTo(playback.logs, tick);
  const entries = playback.logs.slice(Math.max(logged - LOG_ENTRIES, 0), logged).map((entry) => {
    const line = element("p", { className: entry === now ? "now" : "" }, entry.log);
    line.dataset.at = entry.tick;
    return line;
  });
  $("log").replaceChildren(...(logged ? entries : [none("Nothing was printed.")]));
  $("log").scrollTop = $("log").scrollHeight;
  $("player").dataset.shown = `${article.id}:${tick}`;
}

const nextScreen = () => playback.screens[countUpTo(playback.screens, tick)]?.tick ?? playback.last;
const previousScreen = () => playback.screens[countUpTo(playback.screens, tick - 1) - 1]?.tick ?? playback.first;

function pause() {
  timer = clearInterval(timer);
  $("play").textContent = "Play";
}

function play() {
  if (tick === playback.last) go(playback.first);
  timer = setInterval(() => tick === playback.last ? pause() : go(nextScreen()), PLAY_MS);
  $("play").textContent = "Pause";
}

function resize(by) {
  zoom = Math.min(Math.max(zoom + by, -2), 8);
  go(tick);
}

const KEYS = {
  ArrowLeft: (shift) => go(shift ? previousScreen() : tick - 1),
  ArrowRight: (shift) => go(shift ? nextScreen() : tick + 1),
  Home: () => go(playback.first),
  End: () => go(playback.last),
  " ": () => timer ? pause() : play(),
  f: () => go(playback.failure?.tick ?? tick),
  j: () => links[articles.indexOf(article) + 1]?.click(),
  k: () => links[articles.indexOf(article) - 1]?.click(),
  "+": () => resize(1),
  "=": () => resize(1),
  "-": () => resize(-1),
};

async function saveTrace() {
  const name = article.querySelector(".name").textContent.split(/[\\/]/).at(-1).replace(/(\.trace\.json|\.capture)$/, "");
  const href = URL.createObjectURL(new Blob([await unpack(played(article).trace)]));
  element("a", { href, download: `${name}.trace.json` }).click();
}

if (articles.length) {
  onkeydown = (event) => {
    const action = KEYS[event.key] ?? KEYS[event.key.toLowerCase()];
    const taken = event.target === $("tick") || (event.key === " " && event.target.matches("button"));
    if (!playback && !"jk".includes(event.key.toLowerCase())) return;
    if (!action || taken || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(event.shiftKey);
  };
  onclick = ({ target }) => {
    if (target.dataset.key) KEYS[target.dataset.key]("shift" in target.dataset);
    if (target.dataset.tick) go(Number(target.dataset.tick));
    if (target.matches(".photo")) target.classList.toggle("large");
    if (target.matches(".save")) saveTrace();
    if (target.matches(".copy")) navigator.clipboard.writeText(article.querySelector("code").textContent);
  };
  $("scrubber").oninput = $("tick").onchange = ({ target }) => go(Number(target.value));
  onresize = () => {
    if (!playback) return;
    drawTrack();
    go(tick);
  };
  onhashchange = openRun;
  openRun();
}
