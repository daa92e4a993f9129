// Elements are built from nodes and never from markup, so every name stays text.
const DATA = JSON.parse(document.getElementById("data").textContent);
const METRICS = { accuracy: "Accuracy", maa: "maA" };

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}
const present = (nodes) => nodes.flat(Infinity).filter((node) => node !== false && node != null && node !== "");
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const tag = (text, title) => html("span", { class: "tag", title }, text);
const note = (...text) => html("p", { class: "note" }, text);
const scrollingTable = (id, head, body) =>
  html("div", { class: "scroll" }, html("table", { id }, html("thead", {}, html("tr", {}, head)), html("tbody", {}, body)));

const unique = (values) => [...new Set(values)];
const percent = (share, digits = 1) => (share == null ? "–" : (100 * share).toFixed(digits));

function duration(seconds) {
  if (!seconds) return "–";
  const units = [["min", 60, 120], ["s", 1, 1], ["ms", 1e-3, 1e-3], ["µs", 1e-6, 1e-6], ["ns", 1e-9, 0]];
  const [unit, size] = units.find(([, , from]) => seconds >= from * 0.9995);
  return `${(seconds / size).toFixed(seconds / size < 9.95 ? 1 : 0)} ${unit}`;
}

// The whole view lives in the address, so that a link keeps it.
const readState = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const address = (changes) => `#${new URLSearchParams(Object.entries({ ...readState(), ...changes }).filter(([, value]) => value))}`;
const go = (changes) => { location.hash = address(changes); };
const matches = (name, state) => name.toLowerCase().includes((state.filter ?? "").toLowerCase());
