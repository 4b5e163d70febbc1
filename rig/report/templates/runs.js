// The list of runs, and what can be taken away from a run: its command and its trace.

const articles = [...document.querySelectorAll("article")], links = [...document.querySelectorAll("nav a")];
const narrow = matchMedia("(max-width: 800px)");  // as in report.css
const SIGN_MS = 2000;
const played = (article) => JSON.parse(article.querySelector("script").textContent);

// Shows the run that the address names, or else the first, and returns it.
function chooseRun() {
  const chosen = articles.find((each) => `#${each.id}` === location.hash) ?? articles[0];
  articles.forEach((each, index) => {
    each.hidden = each !== chosen;
    links[index].ariaCurrent = each === chosen;
  });
  $("runs").open = !narrow.matches;
  if ($("runs").open) links[articles.indexOf(chosen)].scrollIntoView({ block: "nearest" });
  return chosen;
}

function filterRuns() {
  const words = $("filter").value.toLowerCase().split(/\s+/);
  for (const link of links) link.hidden = !words.every((word) => link.textContent.toLowerCase().includes(word));
  $("no-match").hidden = links.some((link) => !link.hidden);
}

function openFirst(candidates) {
  const link = candidates.find((each) => !each.hidden);
  if (link) location.hash = link.hash;
}

// Browsers keep `navigator.clipboard` from a page on plain http. This works there too, and leaves the text selected.
function copyCommand(button) {
  getSelection().selectAllChildren(button.parentElement.querySelector("code"));
  button.textContent = document.execCommand("copy") ? "Copied" : "Not copied: press Ctrl+C";
  setTimeout(() => button.textContent = "Copy", SIGN_MS);
}

async function saveTrace(button) {
  const href = URL.createObjectURL(new Blob([await unpack(played(button.closest("article")).trace)]));
  element("a", { href, download: button.dataset.name }).click();
}
