// Returns a function that reads the page's canvas, laid over the background colours of all that holds it. It gives
// what changed since its last call, as `runs` of [first pixel, count, 0xRRGGBB].
function installEye({ width, height, maxSide }) {
  const { Int32Array, Math, OffscreenCanvas, VideoFrame, getComputedStyle } = window;
  const whyUnseen = installVisibility();
  let pen, pixels, before, menu, wasSeen = false;

  function changedRuns(old, now, blueFirst) {
    const runs = [];
    for (let i = 0; i < now.length; i++) {
      if (now[i] === old[i]) continue;
      const first = i, pixel = now[i];
      while (i + 1 < now.length && now[i + 1] === pixel) i++;
      const colour = blueFirst ? pixel & 0xffffff : (pixel & 255) << 16 | pixel & 0xff00 | pixel >> 16 & 255;
      runs.push([first, i + 1 - first, colour]);
    }
    return runs;
  }

  return async () => {
    const shown = [...document.querySelectorAll("canvas")].filter((each) =>
      each.width && each.height && each.checkVisibility({ visibilityProperty: true }));
    shown.sort((one, other) => other.width * other.height - one.width * one.height);
    const fitting = shown.filter((each) => each.width === width && each.height === height);
    const choices = fitting.length ? fitting : shown, seen = choices.find((each) => !whyUnseen(each));
    const canvas = seen ?? choices[0];
    if (!canvas) return { blank: true };
    const unseen = seen ? undefined : whyUnseen(canvas);
    if (unseen && !unseen.isMenu) return { fault: `nobody can see the canvas: ${unseen.why}` };
    const size = [canvas.width, canvas.height], layers = [], news = {};
    if (Math.max(...size) > maxSide) return { fault: `the canvas is ${size.join("x")}; the limit is ${maxSide} a side` };
    if (pen?.canvas.width !== canvas.width || pen.canvas.height !== canvas.height) {
      news.size = size;
      pen = new OffscreenCanvas(...size).getContext("2d", { willReadFrequently: true });
      [pixels, before] = [0, 1].map(() => new Int32Array(canvas.width * canvas.height));
    }
    for (let box = canvas; box; box = box.parentElement) layers.unshift(getComputedStyle(box).backgroundColor);
    for (pen.fillStyle of ["white", ...layers]) pen.fillRect(0, 0, ...size);
    pen.drawImage(canvas, 0, 0);

    // getImageData would make a new buffer on every tick, which takes longer than all the rest.
    const frame = new VideoFrame(pen.canvas, { timestamp: 0 }), blueFirst = frame.format.startsWith("B");
    [pixels, before] = [before, pixels];
    await frame.copyTo(pixels);
    frame.close();
    const runs = changedRuns(before, pixels, blueFirst);

    // A menu may hide the canvas before play starts, or while the picture stands still.
    if (unseen && menu && wasSeen && runs.length) return { fault: `nobody can see the canvas change: ${unseen.why}` };
    if (unseen?.why !== menu) news.dark = unseen ? `nobody can see the canvas: ${unseen.why}` : null;
    menu = unseen?.why;
    wasSeen ||= !unseen;
    return runs.length ? { ...news, runs } : news;
  };
}
