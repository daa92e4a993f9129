// Read the address, and draw the view that it names.

function menu(key, title, choices, chosen, caption = (choice) => choice) {
  return html("label", {}, title, html("select", { id: key, change: (event) => go({ [key]: event.target.value }) },
    choices.map((choice) => html("option", { value: choice, selected: choice === chosen }, caption(choice)))));
}

const filterBox = html("input", { id: "filter", type: "search", placeholder: "Name contains…", input: () => {
  history.replaceState(null, "", address({ filter: filterBox.value }));
  draw(false);
} });

function draw(withControls = true) {
  const state = readState(), focused = document.activeElement.id, menus = [];
  if (!Object.hasOwn(METRICS, state.metric ?? "")) state.metric = "accuracy";
  // Each menu narrows the boards. A choice that the board lacks falls back on its first.
  let boards = DATA.boards.filter((board) => board.dataset === state.dataset);
  if (boards.length) {
    for (const [key, title] of [["task", "Task"], ["split", "Split"], ["features", "Features"]]) {
      const choices = unique(boards.map((board) => board[key]));
      const chosen = choices.includes(state[key]) ? state[key] : choices[0];
      menus.push(menu(key, title, choices, chosen));
      boards = boards.filter((board) => board[key] === chosen);
    }
    if (!boards[0].attributes.includes(state.attribute)) state.attribute = "";
    menus.push(menu("attribute", "Attribute", ["", ...boards[0].attributes], state.attribute, (choice) => choice || "mean of all"));
  }
  if (withControls) {
    const current = boards[0]?.dataset ?? "";
    document.getElementById("tabs").replaceChildren(...["", ...unique(DATA.boards.map((board) => board.dataset))].map((dataset, i) =>
      html("a", { id: `tab-${i}`, href: address({ dataset, attribute: "", open: "" }), "aria-current": dataset === current && "page" }, dataset || "Overview")));
    filterBox.value = state.filter ?? "";
    document.getElementById("controls").replaceChildren(...menus,
      menu("metric", "Rank by", Object.keys(METRICS), state.metric, (choice) => METRICS[choice]), html("label", {}, "Method", filterBox));
  }
  const scrolled = document.querySelector(".scroll")?.scrollLeft ?? 0;
  document.getElementById("view").replaceChildren(...present(boards.length ? boardView(boards[0], state) : overview(state)));
  if (focused.startsWith("sort-")) document.querySelector(".scroll")?.scrollTo(scrolled, 0);
  document.getElementById(focused)?.focus({ preventScroll: true });
}

document.getElementById("controls").addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", ({ oldURL }) => {
  const before = new URLSearchParams(new URL(oldURL).hash.slice(1)), state = readState();
  draw();
  if (["dataset", "attribute"].some((key) => before.get(key) != state[key])) scrollTo(0, 0);
});
draw();
