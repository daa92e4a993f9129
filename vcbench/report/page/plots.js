const scale = (low, high, from, to) => (value) => from + ((value - low) / (high - low || 1)) * (to - from);

function intervalBar({ score, low, high }, least, most) {
  // A floor such as the majority label is left off the scale, which it would crush.
  least = Math.max(least, most - 0.2);
  if (low < least) return svg("svg", { width: 120, height: 12 });
  const x = scale(least, most, 4, 116);
  return svg("svg", { width: 120, height: 12, "aria-hidden": "true" },
    svg("line", { class: "range", x1: x(low), x2: x(high), y1: 6, y2: 6 }),
    svg("circle", { class: "leading", cx: x(score), cy: 6, r: 3 }));
}

// Those that no other beats in both time and score.
function paretoFront(points) {
  const front = [];
  for (const point of [...points].sort((a, b) => a.time - b.time || b.score - a.score)) {
    if (!front.length || point.score > front.at(-1).score) front.push(point);
  }
  return front;
}

// Each label takes the first free place around its point. One with no room is left to its tooltip.
function placeLabels(points, width) {
  const taken = points.map(({ x, y }) => ({ left: x - 4, right: x + 4, y }));
  return points.map((point) => {
    const length = point.name.length * 6.2;
    for (const [side, lift] of [[1, 0], [-1, 0], [1, -12], [-1, -12], [1, 12], [-1, 12]]) {
      const left = side > 0 ? point.x + 7 : point.x - 7 - length;
      const box = { left, right: left + length, y: point.y + lift };
      const clash = taken.some((other) => other.left < box.right && box.left < other.right && Math.abs(other.y - box.y) < 11);
      if (clash || box.left < 36 || box.right > width) continue;
      taken.push(box);
      return svg("text", { class: "label", x: point.x + 7 * side, y: box.y + 4, "text-anchor": side > 0 ? "start" : "end" }, point.name);
    }
    return null;
  });
}

function tradeOffPlot(entries, metric, time, caption) {
  const width = Math.min(560, document.body.clientWidth - 24), height = 330, bottom = height - 24;
  const all = entries.map(({ name, view }) => ({ name, time: Math.max(view[time], 1e-9), ...view[metric] }));
  // A floor such as the majority label would squeeze all the others into a line.
  const scores = all.map((point) => point.score).sort((a, b) => b - a);
  const outlier = scores.length > 3 && scores.at(-2) - scores.at(-1) > scores[0] - scores.at(-2);
  const points = all.filter((point) => !outlier || point.score > scores.at(-1));
  const logs = points.map((point) => Math.log10(point.time));
  const [first, last] = [Math.floor(Math.min(...logs) - 0.1), Math.ceil(Math.max(...logs) + 0.1)];
  const [least, most] = [Math.min(...points.map((p) => p.low)), Math.max(...points.map((p) => p.high))];
  const x = scale(first, last, 40, width - 24), y = scale(least, most, bottom - 6, 10);
  points.forEach((point) => Object.assign(point, { x: x(Math.log10(point.time)), y: y(point.score) }));

  const step = [0.005, 0.01, 0.02, 0.05, 0.1, 0.2].find((size) => (most - least) / size <= 7);
  const grid = [];
  for (let level = Math.ceil(least / step) * step; level <= most; level += step) {
    grid.push(svg("line", { class: "grid", x1: 36, x2: width, y1: y(level), y2: y(level) }),
      svg("text", { x: 30, y: y(level) + 4, "text-anchor": "end" }, percent(level, step < 0.01 ? 1 : 0)));
  }
  for (let power = first; power <= last; power++) {
    grid.push(svg("line", { class: "grid", x1: x(power), x2: x(power), y1: 4, y2: bottom }),
      svg("text", { x: x(power), y: height - 8, "text-anchor": "middle" }, duration(10 ** power).replace(".0", "")));
  }
  const front = paretoFront(points);
  const below = all.filter((point) => !points.includes(point)).map((point) => ` Below the plot: ${point.name}, ${percent(point.score)}.`);
  return html("figure", {},
    svg("svg", { viewBox: `0 0 ${width} ${height}`, width: "100%", role: "img", "aria-label": caption }, grid,
      points.map((p) => svg("line", { class: "whisker", x1: p.x, x2: p.x, y1: y(p.low), y2: y(p.high) })),
      svg("path", { class: "front", d: front.map((p, i) => (i ? `H${p.x}V${p.y}` : `M${p.x} ${p.y}`)).join("") }),
      points.map((p) => svg("circle", { class: front.includes(p) ? "leading" : "point", cx: p.x, cy: p.y, r: 4.5 },
        svg("title", {}, `${p.name}: ${percent(p.score)}%, ${duration(p.time)}`))),
      placeLabels(unique([...front, ...points]), width)),
    html("figcaption", {}, caption, below));
}

const shadedCell = (share, ...content) => html("td", { class: "shaded", style: `--share:${share.toFixed(3)}` }, content);

function attributeGrid(board, entries, metric) {
  const columns = board.attributes.map((attribute, i) => {
    const scores = entries.map(({ row }) => row.views[i + 1][metric]?.score).filter((score) => score != null);
    const best = Math.max(...scores);
    return { attribute, shade: (score) => Math.max(0, 1 - (best - score) / 0.15) };
  });
  const link = (attribute, text, strong) => html("a", { href: address({ attribute }), class: strong && "strong" }, text);
  return scrollingTable("attributes",
    [html("th", { class: "name" }, "Method"), columns.map(({ attribute }) => html("th", {}, link(attribute, attribute)))],
    entries.map(({ name, row }) => html("tr", {}, html("th", { class: "name", scope: "row" }, name),
      columns.map(({ attribute, shade }, i) => {
        const view = row.views[i + 1];
        if (view.status) return html("td", { class: "failure", title: view.cause }, view.status);
        return shadedCell(shade(view[metric].score), link(attribute, percent(view[metric].score), view[metric].rank === 1));
      }))));
}

function confusionMatrix({ name, view }) {
  const classes = ["less", "equal", "more"];
  const total = (counts) => counts.reduce((sum, count) => sum + count);
  const shown = [0, 1, 2].filter((k) => total(view.confusion[k]) || view.confusion.some((counts) => counts[k]));
  return html("figure", {}, html("figcaption", {}, name), html("table", {},
    html("tr", {}, html("td"), shown.map((k) => html("th", { scope: "col" }, classes[k]))),
    shown.filter((k) => total(view.confusion[k])).map((truth) => html("tr", {}, html("th", { scope: "row" }, classes[truth]),
      shown.map((said) => view.confusion[truth][said] / total(view.confusion[truth])).map((share) => shadedCell(share, percent(share, 0)))))));
}
