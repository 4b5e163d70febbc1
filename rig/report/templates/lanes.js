// The time line: a named lane for each input, and one each for events, a test's looks at the screen, and failures.

const LANE_HEIGHT = 14, LEAST_MARK = 2;

class Lanes {
  open({ lanes, marks, looks, failure, first, last }) {
    const inputs = lanes.map(({ rows, ...lane }) => ({ ...lane, rows: rows.map(([tick, value]) => ({ tick, value })) }));
    const outputs = [
      { kind: "event", name: "events", rows: marks.filter((mark) => mark.events || mark.expectedEvents) },
      { kind: "look", name: "screen checked", rows: [...looks.keys()].map((tick) => ({ tick })) },
      { kind: "failure", name: "failure", rows: [...marks.filter((mark) => mark.wrong), ...(failure ? [failure] : [])] },
    ];
    Object.assign(this, { first, last });
    this.lanes = [...inputs, ...outputs.filter(({ rows }) => rows.length)].map((lane) => {
      const value = element("span", { className: "value" }), canvas = element("canvas");
      const label = element("div", {}, element("span", { className: "name" }, lane.name), " ", value);
      return { ...lane, value, canvas, made: element("div", { className: `lane ${lane.kind}` }, label, canvas) };
    });
    $("lanes").replaceChildren(...this.lanes.map(({ made }) => made));
    this.paint();
  }

  // From 0 at the first tick to 1 at the last.
  share(tick) {
    return (tick - this.first) / (this.last - this.first || 1);
  }

  tickAt(share) {
    return this.first + share * (this.last - this.first);
  }

  paint() {
    for (const { kind, rows, canvas } of this.lanes) {
      const width = canvas.clientWidth, pen = canvas.getContext("2d");
      Object.assign(canvas, { width: width * devicePixelRatio, height: LANE_HEIGHT * devicePixelRatio });
      pen.scale(devicePixelRatio, devicePixelRatio);
      pen.fillStyle = getComputedStyle(canvas).color;
      const x = (tick) => Math.floor(this.share(tick) * (width - LEAST_MARK));
      const bar = (from, to, top = 0) => pen.fillRect(x(from), top, Math.max(x(to) - x(from), LEAST_MARK), LANE_HEIGHT);
      const values = kind === "control" ? rows.map(({ value }) => value).sort((a, b) => a - b) : [];
      rows.forEach(({ tick, value }, index) => {
        const end = rows[index + 1]?.tick ?? this.last;
        if (kind === "control") {  // a tick where it was moved, and then its level
          const level = (value - values[0]) / (values.at(-1) - values[0] || 1);
          bar(tick, tick);
          pen.globalAlpha = 0.45;
          bar(tick, end, (1 - level) * (LANE_HEIGHT - 2 * LEAST_MARK));
          pen.globalAlpha = 1;
        } else if (kind !== "button") bar(tick, tick);
        else if (value) bar(tick, end);
      });
    }
  }

  show(tick) {
    $("lanes").style.setProperty("--share", this.share(tick));
    for (const { kind, rows, value, made } of this.lanes) {
      const row = rows[countUpTo(rows, tick) - 1];
      const now = kind === "button" ? Boolean(row?.value) : row?.tick === tick;
      made.classList.toggle("now", now);
      if (kind === "button") value.textContent = now ? "held" : "";
      else value.textContent = value.title = (kind === "control" || now ? row?.value : "") ?? "";
    }
  }
}
