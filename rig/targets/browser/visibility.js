// Returns a function that says why a person could not see a canvas, even by scrolling, or nothing if they could.
function installVisibility() {
  const { Array, Boolean, Number, CSSStyleSheet, Math, MutationObserver, OffscreenCanvas, getComputedStyle } = window;
  const LEAST_SIDE = 16; // CSS pixels
  const FAINT = 0.1, OPAQUE = 0.9;
  const GRID = 4, ENOUGH = 4; // of 4 x 4 points, a quarter must show
  const TRUSTED_LOOKS = 30; // after which it looks again, for what changes no element: a style sheet, an animation
  const OUT_OF_VIEW = "it is off the page, or clipped by what holds it";
  const points = [...Array(GRID * GRID).keys()].map((at) => [at % GRID, Math.floor(at / GRID)]);

  // The browser then says what lies at a point, whether or not that takes clicks. The rig has no mouse.
  const solid = new CSSStyleSheet();
  solid.replaceSync("*, ::before, ::after { pointer-events: auto !important }");

  function* outwards(element) {
    for (; element; element = element.parentElement) yield element;
  }

  function opacity(element, effects = /opacity\(([\d.]+)\)/g) {
    let product = 1;
    for (const box of outwards(element)) {
      const style = getComputedStyle(box);
      product *= style.opacity;
      for (const [, factor] of style.filter.matchAll(effects)) product *= factor;
    }
    return product;
  }

  const alpha = (colour) => Number(colour.match(/^rgba\(.*, ([\d.]+)\)|\/ ([\d.]+)\)/)?.slice(1).join("") ?? 1);

  function hasSolidBackground({ backgroundColor, backgroundImage, opacity }) {
    const solidGradient = backgroundImage.includes("gradient(") && !backgroundImage.includes("rgba(");
    return opacity >= OPAQUE && (solidGradient || alpha(backgroundColor) >= OPAQUE);
  }

  function hasSolidPixel(picture, x, y) {
    const box = picture.getBoundingClientRect(), pen = new OffscreenCanvas(1, 1).getContext("2d");
    if (!picture.width || !picture.height || picture.naturalWidth === 0) return false;
    pen.drawImage(picture, box.left - x, box.top - y, box.width, box.height);
    return pen.getImageData(0, 0, 1, 1).data[3] >= 255 * OPAQUE;
  }

  function covers(element, canvas, x, y) {
    if (opacity(element) < OPAQUE) return false;
    if (element.contains(canvas)) {
      const parts = ["::before", "::after"].map((part) => getComputedStyle(element, part));
      if (parts.some((style) => style.content !== "none" && hasSolidBackground(style))) return true;
      if (element === document.body || element === document.documentElement) return false; // they paint behind all
    }
    const isPicture = element.localName === "img" || element.localName === "canvas";
    return hasSolidBackground(getComputedStyle(element)) || (isPicture && hasSolidPixel(element, x, y));
  }

  // True if this point of the canvas shows, the element that covers it, or false if it is out of view.
  function sight(canvas, point) {
    const [x, y] = placeOf(canvas, point), stack = document.elementsFromPoint(x, y), depth = stack.indexOf(canvas);
    return depth >= 0 && (stack.slice(0, depth).find((element) => covers(element, canvas, x, y)) ?? true);
  }

  function placeOf(canvas, [column, row]) {
    const box = canvas.getBoundingClientRect();
    return [box.left + box.width * (column + 0.5) / GRID, box.top + box.height * (row + 0.5) / GRID];
  }

  // The same, with the point scrolled to the middle of all that a person can scroll, and then back.
  function sightByScrolling(canvas, point) {
    const { body, documentElement: root, scrollingElement: page } = document, moved = [];
    const pageStyle = getComputedStyle(getComputedStyle(root).overflow === "visible" ? body : root);
    for (const box of outwards(canvas.parentElement)) {
      const isPage = box === root, scroller = isPage ? page : box;
      if (box === page && !isPage) continue;
      const { overflowX, overflowY } = isPage ? pageStyle : getComputedStyle(box);
      const scrolls = (overflow) => ["auto", "scroll"].includes(overflow) || (isPage && overflow === "visible");
      const view = isPage ? { left: 0, top: 0, width: innerWidth, height: innerHeight } : box.getBoundingClientRect();
      const [x, y] = placeOf(canvas, point);
      moved.push([scroller, { left: scroller.scrollLeft, top: scroller.scrollTop, behavior: "instant" }]);
      scroller.scrollBy({
        left: scrolls(overflowX) ? x - view.left - view.width / 2 : 0,
        top: scrolls(overflowY) ? y - view.top - view.height / 2 : 0,
        behavior: "instant",
      });
    }
    const seen = sight(canvas, point);
    for (const [scroller, place] of moved) scroller.scrollTo(place);
    return seen;
  }

  function whyUnseen(canvas) {
    const { width, height } = canvas.getBoundingClientRect();
    if (width < Math.min(LEAST_SIDE, canvas.width) || height < Math.min(LEAST_SIDE, canvas.height)) {
      return { why: `it is shown at ${Math.round(width)}x${Math.round(height)} pixels` };
    }
    if (opacity(canvas, /(?:opacity|brightness|contrast)\(([\d.]+)\)/g) < FAINT) return { why: "it is transparent" };
    if (canvas.closest("[inert]") || document.querySelector(":modal")) return; // no point then finds the canvas
    if (!document.adoptedStyleSheets.includes(solid)) document.adoptedStyleSheets.push(solid);
    let showing = 0, cover;
    for (const point of points) {
      let seen = sight(canvas, point);
      if (seen !== true) seen = sightByScrolling(canvas, point) || seen;
      if (seen !== true) cover ||= seen;
      else if (++showing === ENOUGH) return;
    }
    if (!cover) return { why: OUT_OF_VIEW };
    const isMenu = !cover.contains(canvas) && Boolean(cover.innerText?.trim() || cover.querySelector("button, input"));
    return { why: `it is covered by <${cover.localName}${cover.id && ` id="${cover.id}"`}>`, isMenu };
  }

  // Looking takes as long as the rest of a tick, so a canvas that was seen is trusted while no element changes.
  let trusted, looksLeft = 0;
  const changes = new MutationObserver(() => (looksLeft = 0));
  changes.observe(document, { subtree: true, childList: true, attributes: true });

  return (canvas) => {
    if (canvas === trusted && !changes.takeRecords().length && looksLeft-- > 0) return;
    [trusted, looksLeft] = [canvas, TRUSTED_LOOKS];
    if (!whyUnseen(canvas)) return;
    looksLeft = 0;
    // CSS fades and slides run on the real clock, so they are judged by how they end.
    for (const animation of document.getAnimations()) {
      if (animation.playbackRate && animation.effect.getComputedTiming().endTime < Infinity) animation.finish();
    }
    return whyUnseen(canvas);
  };
}
