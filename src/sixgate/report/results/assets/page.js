// Filters and draws rows that Python has worded. Text enters the page only as text nodes.
const PAGE = 50;
const MARKS = { pass: "✓", fail: "✗", untested: "–" };
const RANKS = { fail: 0, untested: 1, pass: 2 };
const FILTERS = {
  outcome: (row, value) => row.outcome === value,
  label: (row, value) => row.labels.includes(value),
  step: (row, value) => row.steps[value] === "fail",
  dsh: (row, value) => row.dsh === value,
};
const [search, order, chips, count, body, more] = ["search", "order", "chips", "count", "rows", "more"].map(
  (id) => document.getElementById(id),
);
const buttons = document.querySelectorAll("[data-filter]");
const headings = document.querySelectorAll("th");

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

async function unpack(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
}

async function load(chunk) {
  const [index, details] = chunk.textContent.split(" ");
  const rows = await unpack(index);
  rows.forEach((row, position) => {
    row.details = async () => (await unpack(details))[position];
    row.text = [row.plugin, row.version, row.input, row.dsh, ...row.labels, row.cause, row.reason]
      .join(" ")
      .toLowerCase();
  });
  return rows;
}

function drawFinding(finding) {
  return element(
    "div",
    `finding ${finding.outcome}`,
    element("h3", "", finding.title, finding.code && element("code", `badge ${finding.outcome}`, finding.code)),
    element("pre", "", finding.diagnosis),
    drawFacts([["Fix", finding.fix], ["Whose problem", finding.whose]]),
    finding.log && element("details", "", element("summary", "", "Log"), element("pre", "log", finding.log)),
  );
}

function drawFacts(facts) {
  const pairs = facts.filter(([, value]) => value);
  return element("dl", "", ...pairs.flatMap(([name, value]) => [element("dt", "", name), element("dd", "", value)]));
}

async function drawDetails(row, cell) {
  const { headline, findings, facts } = await row.details();
  cell.append(element("p", "headline", headline), ...findings.map(drawFinding), drawFacts(facts));
}

function drawMark([step, state]) {
  const mark = element("span", state, MARKS[state]);
  mark.role = "img";
  mark.title = `${step}: ${state}`;
  return element("td", "mark", mark);
}

function drawRow(row) {
  const opener = element("button", "", element("b", "", row.plugin), " ", element("span", "muted", row.version));
  const badges = row.labels.map((label) => element("code", `badge ${row.outcome}`, label));
  const line = element(
    "tr",
    "row",
    element("td", "plugin", opener),
    element("td", "dsh muted", row.dsh),
    ...Object.entries(row.steps).slice(0, 6).map(drawMark),
    element("td", "result", ...badges, element("span", "muted", row.reason)),
  );
  opener.ariaExpanded = "false";
  line.onclick = () => {
    const open = opener.ariaExpanded === "false";
    opener.ariaExpanded = String(open);
    if (!open) return line.nextSibling.remove();
    const cell = element("td", "");
    cell.colSpan = [...headings].filter((heading) => heading.offsetWidth).length;
    line.after(element("tr", "details", cell));
    drawDetails(row, cell);
  };
  return line;
}

function drawMore() {
  body.append(...matches.slice(drawn, (drawn += PAGE)).map(drawRow));
  more.hidden = drawn >= matches.length;
}

function drawChip(name) {
  const chip = element("button", "chip", `${name === "step" ? "fails " : ""}${state.get(name)} ×`);
  chip.onclick = () => change(name, "");
  return chip;
}

function draw() {
  const words = (state.get("q") ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  const active = Object.keys(FILTERS).filter((name) => state.has(name));
  matches = (state.has("order") ? byName : worstFirst).filter(
    (row) =>
      words.every((word) => row.text.includes(word)) && active.every((name) => FILTERS[name](row, state.get(name))),
  );
  for (const button of buttons) button.ariaPressed = String(state.get(button.dataset.filter) === button.value);
  chips.replaceChildren(...active.map(drawChip));
  count.value = `${matches.length.toLocaleString("en")} of ${byName.length.toLocaleString("en")}`;
  body.replaceChildren();
  drawn = 0;
  drawMore();
  if (matches.length === 1) body.firstChild.click();
}

// The address holds the search and filters, so that a view can be linked to.
function change(name, value) {
  if (value) state.set(name, value);
  else state.delete(name);
  draw();
  history.replaceState(null, "", `#${state}`);
}

function followAddress() {
  state = new URLSearchParams(location.hash.slice(1));
  search.value = state.get("q") ?? "";
  order.value = state.has("order") ? "name" : "";
  draw();
}

let state, matches, drawn;
const byName = (await Promise.all([...document.querySelectorAll(".chunk")].map(load))).flat();
byName.sort((a, b) => (a.text < b.text ? -1 : +(a.text > b.text)));
const worstFirst = byName.toSorted((a, b) => RANKS[a.outcome] - RANKS[b.outcome]);

search.oninput = () => change("q", search.value);
order.onchange = () => change("order", order.value);
more.onclick = drawMore;
for (const button of buttons) {
  button.onclick = () => {
    change(button.dataset.filter, button.ariaPressed === "true" ? "" : button.value);
    body.firstChild?.scrollIntoView({ block: "nearest", behavior: "smooth" });
  };
}
window.onhashchange = followAddress;
// Keep what was typed while the rows were loading.
const typed = search.value;
followAddress();
if (typed) change("q", (search.value = typed));
