// One leaderboard: its table, and the plots below it.

function columnsOf(board, entries, metric) {
  const scored = entries.filter(({ view }) => !view.status).map(({ view }) => view[metric]);
  const [least, most] = [Math.min(...scored.map((s) => s.low)), Math.max(...scored.map((s) => s.high))];
  const other = metric === "accuracy" ? "maa" : "accuracy";
  const score = (key) => ({ key, title: METRICS[key], falling: true, value: ({ view }) => view[key]?.score, show: percent });
  const time = (key, title) => ({ key, title, value: ({ view }) => view[key], show: duration });
  return present([
    { ...score(metric), style: "lead" },
    { title: "95% interval", value: ({ view }) => view[metric],
      show: (own) => [html("small", {}, `${percent(own.low)}–${percent(own.high)} `), html("span", { class: "wide" }, intervalBar(own, least, most))] },
    entries.some(({ view }) => view.spread != null) && { key: "spread", title: "Seed SD", value: ({ view }) => view.spread, show: percent },
    score(other),
    board.task === "three-way" && { key: "equal", title: "Recall of equal", falling: true, value: ({ view }) => view.equal, show: percent },
    time("train", "Train"), time("test", "Test"), time("pair", "Per pair"),
    entries.some(({ row }) => row.extraction) && { key: "extraction", title: "Extraction", value: ({ row }) => row.extraction, show: duration },
  ]);
}

function sorted(entries, column, falling) {
  return [...entries].sort((a, b) => {
    const [one, other] = [column.value(a), column.value(b)];
    if (one == null || other == null) return (one == null) - (other == null);
    return (typeof one === "string" ? one.localeCompare(other) : one - other) * (falling ? -1 : 1);
  });
}

function detailsRow({ row }, span) {
  const facts = [["Reproduce", row.command && html("code", {}, row.command)], ["Plugin", row.plugin],
    ["Citation", row.citation], ["Hardware", row.hardware.join("; ")]];
  return html("tr", { class: "details" }, html("td", { class: "prose", colspan: span },
    html("dl", {}, facts.filter(([, fact]) => fact).map(([term, fact]) => [html("dt", {}, term), html("dd", {}, fact)]))));
}

function leaderTable(board, entries, state) {
  const metric = state.metric, joined = board.features === DATA.allFeatures;
  const leading = present([
    { key: "rank", title: "#", style: "text", value: ({ view }) => view[metric] && view[metric].rank - view[metric].score },
    { key: "method", title: "Method", style: "name", value: ({ row }) => row.method },
    joined && { key: "features", title: "Features", style: "text", value: ({ row }) => row.features },
  ]);
  const numbers = columnsOf(board, entries, metric), columns = [...leading, ...numbers];
  const by = columns.find(({ key }) => key && key === state.sort) ?? numbers[0];
  const falling = state.order ? state.order === "down" : Boolean(by.falling);
  const head = columns.map((column) => html("th",
    { scope: "col", class: column.style, "aria-sort": column === by && (falling ? "descending" : "ascending") },
    !column.key ? column.title : html("button", { id: `sort-${column.key}`,
      click: () => go({ sort: column.key, order: (column === by ? !falling : column.falling) ? "down" : "up" }) }, column.title)));

  const machines = unique(board.rows.flatMap((row) => row.hardware));
  const body = sorted(entries, by, falling).map((entry) => {
    const { row, view, name } = entry, own = view[metric], open = state.open === name;
    return [html("tr", { class: `result ${own?.rank === 1 ? "best" : ""}` },
      html("td", { class: "text" }, own ? `${own.rank}${own.tied ? "=" : ""}` : "–"),
      html("th", { class: "name", scope: "row" },
        html("button", { id: `open-${entry.position}`, "aria-expanded": String(open), click: () => go({ open: open ? "" : name }) }, row.method),
        row.mute && tag("never equal", "It cannot say “equal”."),
        row.committed && tag("committed", "From the committed summaries, not from this run."),
        machines.length > 1 && row.hardware.map((machine) => tag(`machine ${machines.indexOf(machine) + 1}`, machine))),
      joined && html("td", { class: "text" }, row.features),
      view.status ? html("td", { class: "failure prose", colspan: numbers.length }, html("b", {}, view.status), `: ${view.cause}`)
        : numbers.map((column) => html("td", { class: column.style }, column.show(column.value(entry))))),
    open && detailsRow(entry, columns.length)];
  });
  const papers = board.reported
    .filter((figure) => metric === "accuracy" && figure.attribute === state.attribute && matches(figure.method, state))
    .sort((a, b) => b.accuracy - a.accuracy)
    .map((figure) => html("tr", { class: "reported" }, html("td"),
      html("th", { class: "name", scope: "row", colspan: leading.length - 1 }, figure.method, tag("reported", "Not measured here.")),
      html("td", {}, percent(figure.accuracy, 2)),
      html("td", { class: "text", colspan: numbers.length - 1 }, html("small", {}, figure.source))));
  return [scrollingTable("leaderboard", head, [body, papers]),
    machines.length > 1 && note("The times come from different machines: ", machines.map((machine, i) => `${i + 1} is ${machine}. `))];
}

function boardView(board, state) {
  const joined = board.features === DATA.allFeatures, metric = state.metric;
  const entries = board.rows
    .map((row, position) => ({ row, position, name: joined ? `${row.method} · ${row.features}` : row.method,
      view: row.views[board.attributes.indexOf(state.attribute) + 1] }))
    .filter(({ name }) => matches(name, state));
  const ranked = sorted(entries, { value: ({ view }) => view[metric]?.score }, true);
  const scored = ranked.filter(({ view }) => !view.status);
  return [
    html("h2", {}, `${board.dataset} · ${board.task} · ${state.attribute || "mean of all attributes"}`),
    note(board.extent, " ", board.caveat),
    leaderTable(board, entries, state),
    !entries.length && note("No method matches the filter."),
    scored.length > 0 && [
      html("h2", {}, "What it costs"), note("The dashed line is the Pareto front: nothing is both faster and better than a method on it."),
      html("div", { class: "plots" }, tradeOffPlot(scored, metric, "test", `${METRICS[metric]} against test time.`),
        tradeOffPlot(scored, metric, "train", `${METRICS[metric]} against training time.`))],
    entries.length > 0 && [html("h2", {}, "Methods by attributes"), note("Bold is the best, or tied with it. Choose an attribute for its own table."),
      attributeGrid(board, ranked, metric)],
    scored.length > 0 && [html("h2", {}, "Confusion"), note("Rows are the truth and columns the answer, in % of each row."),
      html("div", { class: "matrices" }, scored.map(confusionMatrix))],
  ];
}
