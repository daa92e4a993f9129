// Methods by data sets, for each task and split.

function overviewTable(boards, state) {
  const metric = state.metric;
  // Where a data set has a board across feature sets, its ranks are the ones to show.
  const columns = unique(boards.map((board) => board.dataset)).flatMap((dataset) => {
    const own = boards.filter((board) => board.dataset === dataset);
    return own.find((board) => board.features === DATA.allFeatures) ?? own;
  });
  // A row is a method on each data set's first features, or on other named ones.
  const nameOf = (board, row) => (row.features === board.rows[0].features ? row.method : `${row.method} · ${row.features}`);
  const rowOf = (board, name) => board.rows.find((row) => nameOf(board, row) === name);
  const scoreOf = (row) => row?.views[0][metric]?.score;
  const shortfall = (name) => {
    const gaps = columns.map((board) => Math.max(...board.rows.map((row) => scoreOf(row) ?? 0)) - scoreOf(rowOf(board, name)))
      .filter(Number.isFinite);
    return gaps.length ? gaps.reduce((sum, gap) => sum + gap) / gaps.length : Infinity;
  };
  const methods = unique(columns.flatMap((board) => board.rows.map((row) => nameOf(board, row))))
    .filter((name) => matches(name, state)).sort((a, b) => shortfall(a) - shortfall(b));
  const link = ({ dataset, task, split, features }) => address({ dataset, task, split, features, attribute: "" });

  const cell = (board, method) => {
    const row = rowOf(board, method), view = row?.views[0];
    if (!row) return html("td", {}, "–");
    if (view.status) return html("td", {}, html("a", { class: "failure", href: link(board), title: view.cause }, view.status));
    const own = view[metric];
    return html("td", { class: own.rank === 1 && "best", title: `95% interval: ${percent(own.low)}–${percent(own.high)}` },
      percent(own.score));
  };
  const records = columns.map((board) => Math.max(...board.reported.filter((figure) => !figure.attribute).map((figure) => figure.accuracy)));
  const caveats = unique(columns.map((board) => board.caveat).filter(Boolean))
    .map((caveat) => `${unique(columns.filter((board) => board.caveat === caveat).map((board) => board.dataset)).join(", ")}: ${caveat} `);
  return [
    html("h2", {}, `${boards[0].task} · ${boards[0].split} split`),
    scrollingTable(null,
      [html("th", { class: "name" }, "Method"), columns.map((board) => html("th", { scope: "col" }, html("a", { href: link(board) }, board.dataset),
        html("br"), html("small", {}, board.rows[0].features)))],
      [methods.map((method) => html("tr", {}, html("th", { class: "name", scope: "row" }, method), columns.map((board) => cell(board, method)))),
        metric === "accuracy" && records.some(Number.isFinite) && html("tr", { class: "reported" },
          html("th", { class: "name", scope: "row" }, "Published record", tag("reported", "Not measured here.")),
          records.map((record) => html("td", {}, Number.isFinite(record) ? percent(record, 2) : "–")))]),
    caveats.length > 0 && note(html("small", {}, caveats)),
  ];
}

function overview(state) {
  const sections = unique(DATA.boards.map((board) => `${board.split}\n${board.task}`));
  return [
    note(`${METRICS[state.metric]} in %, as the mean over attributes, on the features in the heading unless a row names others. `,
      "Shaded is the best, or tied with it. Choose a data set for intervals, times and plots."),
    sections.map((section) => overviewTable(DATA.boards.filter((board) => `${board.split}\n${board.task}` === section), state)),
  ];
}
