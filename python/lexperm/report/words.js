// The scripts of this folder are joined into one, with this file first.
// Users' text reaches the page as text nodes and plain properties only.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const uses = new Map(data.uses);

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

const small = (text) => element("p", { className: "small" }, text);
const count = (number) => number.toLocaleString("en");
const cell = (column, row) => column.cells[column.places[row]];

/** Show a word's row of the table, and where and how each corpus uses it. */
function open(word) {
  const sides = uses.get(word) ?? [];
  const highest = Math.max(...sides.flatMap((side) => side.rates));
  const scale =
    "The bars run from the start of a corpus to its end, and the full height is " +
    `${count(highest)} per 1,000 tokens. The lines are drawn at random.`;
  const unused = "This report has no lines of text for it. A concordance of the corpus shows them.";
  const parts = [figuresOf(word), small(sides.length ? scale : unused)];
  byId("word").textContent = word;
  byId("use").replaceChildren(...parts.filter(Boolean), ...sides.map((own) => use(own, highest)));
  document.querySelector("dialog").showModal();
}

/** The cells of the word's row, if it has just one. */
function figuresOf(word) {
  for (const { columns: [words, ...others] } of data.tables.filter((own) => own.hasWords)) {
    const place = words.cells.indexOf(word);
    const row = words.places.indexOf(place);
    if (row < 0 || row !== words.places.lastIndexOf(place)) continue;
    const pair = (column) =>
      element("div", {}, element("dt", {}, column.name), element("dd", {}, cell(column, row)));
    return element("dl", {}, ...others.filter((column) => cell(column, row)).map(pair));
  }
}

function use({ name, spread, words, rates, lines }, highest) {
  const bars = rates.map((rate) =>
    element("div", {
      style: `height: ${rate ? `max(${(100 * rate) / highest}%, 2px)` : 0}`,
      title: `${rate} per 1,000 tokens`,
    }),
  );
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
  const ariaLabel = `Its rate in each part, at most ${Math.max(...rates)} per 1,000 tokens`;
  return element(
    "section",
    {},
    element("h3", {}, element("bdi", {}, name), `: ${spread}`),
    words && element("p", { dir: "auto" }, words),
    lines.length > 0 && element("div", { className: "bars", role: "img", ariaLabel }, ...bars),
    element("ul", { className: "lines" }, ...items),
  );
}
