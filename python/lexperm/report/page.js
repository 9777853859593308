// Users' text reaches the page through textContent only.
const ROWS_PER_PAGE = 25;

const byId = (id) => document.getElementById(id);
const { columns, filters } = JSON.parse(byId("table-data").textContent);
const evidence = JSON.parse(byId("evidence-data").textContent);
const textColumns = columns.filter((column) => column.isText);

let order = [...columns[0].places.keys()];
let matching = order;
let page = 0;

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const cell = (column, row) => column.cells[column.places[row]];
const fold = (text) => text.normalize("NFC").toLowerCase().replaceAll("’", "'");
const count = (number) => number.toLocaleString("en");

/** Each distinct cell's rank. Numbers come sorted; the alphabet is the reader's. */
function ranks(column) {
  const places = [...column.cells.keys()];
  if (!column.isText) return places;
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  const ranked = [];
  places.sort((a, b) => compare(column.cells[a], column.cells[b]));
  places.forEach((place, rank) => (ranked[place] = rank));
  return ranked;
}

/** Ascending, then descending, then in the result's own order. Blank cells stay last. */
function sortBy(column, header) {
  const next = { null: "ascending", ascending: "descending", descending: null }[header.ariaSort];
  for (const other of header.parentElement.children) other.ariaSort = null;
  header.ariaSort = next;
  order = [...column.places.keys()];
  if (next) {
    const sign = next === "ascending" ? 1 : -1;
    const rank = ranks(column).map((own, place) => (column.cells[place] ? sign * own : 2 ** 30));
    order.sort((a, b) => rank[column.places[a]] - rank[column.places[b]]);
  }
  search();
}

function search() {
  const query = fold(byId("search").value.trim());
  const allowed = byId("filter").value;
  matching = filters ? order.filter((row) => allowed.includes(filters.standing[row])) : order;
  if (query) {
    for (const column of textColumns) column.folded ??= column.cells.map(fold);
    const has = (row, test) => textColumns.some((own) => test(own.folded[own.places[row]]));
    matching = matching.filter((row) => has(row, (text) => text.includes(query)));
    // Unless a column sets the order, "the" comes before "there" and "other".
    const isExact = (row) => has(row, (text) => text === query);
    if (!document.querySelector("[aria-sort]")) matching.sort((a, b) => isExact(b) - isExact(a));
  }
  turnTo(0);
}

function turnTo(wanted) {
  const last = Math.max(Math.ceil(matching.length / ROWS_PER_PAGE) - 1, 0);
  page = Math.min(Math.max(wanted, 0), last);
  const first = page * ROWS_PER_PAGE;
  const rows = matching.slice(first, first + ROWS_PER_PAGE);
  byId("table").tBodies[0].replaceChildren(...rows.map(tableRow));
  // A disabled button would drop the keyboard's focus.
  byId("previous").ariaDisabled = page === 0;
  byId("next").ariaDisabled = page === last;
  byId("status").textContent = rows.length
    ? `Rows ${count(first + 1)} to ${count(first + rows.length)} of ${count(matching.length)}`
    : "No rows match";
}

function tableRow(row) {
  const cells = columns.map((column, place) => {
    const text = cell(column, row);
    const opens = place === 0 && row in evidence;
    const content = opens ? element("button", { onclick: () => open(row) }, text) : text;
    return element("td", { className: column.align }, content);
  });
  const made = element("tr", {}, ...cells);
  if (filters) made.dataset.standing = filters.standing[row];
  return made;
}

function open(row) {
  const sides = evidence[row];
  const highest = Math.max(...sides.flatMap((side) => side.rates));
  byId("word").textContent = cell(columns[0], row);
  byId("sides").replaceChildren(...sides.map((side) => sideOfWord(side, highest)));
  document.querySelector("dialog").showModal();
}

function sideOfWord({ name, spread, words, rates, lines }, highest) {
  const bars = rates.map((rate) =>
    element("div", {
      style: `height: ${rate ? `max(${(100 * rate) / highest}%, 2px)` : 0}`,
      title: `${rate} per 1,000 tokens`,
    }),
  );
  const scale = `Dispersion, up to ${Math.max(...rates)} per 1,000 tokens`;
  const items = lines.map(([source, left, word, right]) =>
    element(
      "li",
      { dir: "auto" },
      element("span", {}, left),
      element("b", {}, word),
      element("span", {}, right),
      element("cite", { title: source }, source),
    ),
  );
  return element(
    "section",
    {},
    element("h3", {}, `${name}: ${spread}`),
    ...(words ? [element("p", { dir: "auto" }, words)] : []),
    element("div", { className: "bars", role: "img", ariaLabel: scale }, ...bars),
    element("p", { className: "small", ariaHidden: true }, scale),
    element("ul", { className: "lines" }, ...items),
  );
}

for (const column of columns) {
  const header = element("th", { className: column.align, scope: "col" });
  header.append(element("button", { onclick: () => sortBy(column, header) }, column.heading));
  byId("table").tHead.rows[0].append(header);
}
if (filters) {
  byId("filter").append(...filters.choices.map(([text, digits]) => new Option(text, digits)));
  byId("filter").parentElement.hidden = false;
}
byId("search").oninput = byId("filter").onchange = search;
byId("previous").onclick = () => turnTo(page - 1);
byId("next").onclick = () => turnTo(page + 1);
search();
