const ROWS_PER_PAGE = 25;
const ROWS_AT_A_GLANCE = 5;
const MOST_CHOICES = 60;
const LONGEST_LABEL = 24;
const WILDCARDS = { "*": "\\S*", "+": "\\S+", "?": "\\S" };

const fold = (text) => text.normalize("NFC").toLowerCase().replaceAll("’", "'");

/** A test of a folded cell. With wildcards it takes whole words, and otherwise any part of one. */
function matcher(query, isRunningText) {
  const signs = query.replace(/\*+/g, "*").match(/\\.|./gu);
  const literal = (sign) => `\\u{${[...sign].at(-1).codePointAt(0).toString(16)}}`;
  const pattern = signs.map((sign) => WILDCARDS[sign] ?? literal(sign)).join("");
  const marks = isRunningText ? "\\p{P}*" : "";
  const isWild = signs.some((sign) => sign in WILDCARDS);
  const found = RegExp(isWild ? `(?:^|\\s)${marks}${pattern}${marks}(?:\\s|$)` : pattern, "u");
  return (text) => found.test(text);
}

/** Each distinct cell's rank. Numbers come sorted; the alphabet is the reader's. */
function ranks({ cells, isText, align }) {
  const places = [...cells.keys()];
  if (!isText) return places;
  // The context before a word is read from that word backwards.
  const keys = align === "right" ? cells.map((text) => text.split(" ").reverse().join(" ")) : cells;
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  const bare = keys.map((key) => key.replace(/^[\s\p{P}]+/u, ""));
  const ranked = [];
  places.sort((a, b) => compare(bare[a], bare[b]));
  places.forEach((place, rank) => (ranked[place] = rank));
  return ranked;
}

/** A table with its controls. A row is a number, and a column has each row's place in its cells. */
class Table {
  constructor({ title, caption, isMain, hasWords, columns, groups, blocks }) {
    Object.assign(this, { hasWords, columns, blocks, order: [...blocks.places.keys()] });
    const isKind = ({ align, cells }) =>
      align !== "right" && cells.length <= Math.min(MOST_CHOICES, this.order.length / 2);
    const kinds = columns.slice(+hasWords).filter(isKind);
    this.filters = [blocks, ...kinds].filter(({ cells }) => cells.length > 1);
    this.searched = hasWords ? [columns[0]] : columns.filter((column) => column.isText);
    this.body = element("tbody");
    this.table = element("table", {}, this.head(groups), this.body);
    const [above, below] = this.controls();
    this.section = element(
      "section",
      { className: this.order.length > ROWS_AT_A_GLANCE ? "" : "few", ...(isMain && { id: "rows" }) },
      element("h2", {}, title),
      small(caption),
      above,
      this.table,
      below,
    );
    byId("tables").append(this.section);
    addEventListener("resize", () => this.fit());
    this.select();
  }

  head(groups) {
    this.headers = this.columns.map((column) => {
      const group = column.name.slice(0, -column.heading.length);
      const onclick = () => this.sortBy(column);
      const button = element("button", { onclick }, element("span", {}, group), column.heading);
      return element("th", { className: column.align, scope: "col" }, button);
    });
    const spans = groups.map(([name, colSpan]) =>
      element(name ? "th" : "td", { colSpan, scope: "colgroup" }, name),
    );
    const upper = groups.some(([name]) => name) && element("tr", { className: "groups" }, ...spans);
    return element("thead", {}, upper, element("tr", {}, ...this.headers));
  }

  controls() {
    const select = () => this.select();
    const labelled = (name, control) => element("label", {}, `${name} `, control);
    this.search = element("input", { type: "search", autocapitalize: "off", oninput: select });
    if (this.hasWords) this.search.placeholder = "such as *ness or s?ng";
    this.menus = this.filters.map(({ cells }) => {
      const options = cells.flatMap((text, place) => (text ? new Option(text, place) : []));
      return element("select", { onchange: select }, new Option("All", ""), ...options);
    });
    const menus = this.menus.map((menu, number) => labelled(this.filters[number].name, menu));
    this.previous = element("button", { onclick: () => this.turnTo(this.page - 1) }, "Previous");
    this.next = element("button", { onclick: () => this.turnTo(this.page + 1) }, "Next");
    this.status = element("span", { role: "status" });
    const turning = this.order.length > ROWS_PER_PAGE ? [this.previous, this.next] : [];
    return [
      [this.searched.length > 0 && labelled("Search", this.search), ...menus],
      [...turning, this.status],
    ].map((parts) => element("div", { className: "controls" }, ...parts));
  }

  /** Ascending, then descending, then in the result's own order. Blank cells stay last. */
  sortBy(column) {
    const header = this.headers[this.columns.indexOf(column)];
    const next = { null: "ascending", ascending: "descending", descending: null }[header.ariaSort];
    for (const other of this.headers) other.ariaSort = other === header ? next : null;
    this.isSorted = Boolean(next);
    this.order = [...column.places.keys()];
    if (next) {
      const sign = next === "ascending" ? 1 : -1;
      const rank = ranks(column).map((own, place) => (column.cells[place] ? sign * own : 2 ** 30));
      this.order.sort((a, b) => rank[column.places[a]] - rank[column.places[b]]);
    }
    this.select();
  }

  select() {
    this.rows = this.order;
    this.menus.forEach(({ value }, number) => {
      if (value) this.rows = this.rows.filter((row) => this.filters[number].places[row] === +value);
    });
    const query = fold(this.search.value.trim());
    if (query) {
      const having = (test) => {
        const found = this.searched.map((own) => (own.folded ??= own.cells.map(fold)).map(test));
        return (row) => this.searched.some((own, number) => found[number][own.places[row]]);
      };
      this.rows = this.rows.filter(having(matcher(query, !this.hasWords)));
      // Unless a column sets the order, "the" comes before "there" and "other".
      const isExact = having((text) => text === query);
      if (!this.isSorted) this.rows.sort((a, b) => isExact(b) - isExact(a));
    }
    this.turnTo(0);
  }

  turnTo(wanted) {
    const last = Math.max(Math.ceil(this.rows.length / ROWS_PER_PAGE) - 1, 0);
    this.page = Math.min(Math.max(wanted, 0), last);
    const first = this.page * ROWS_PER_PAGE;
    const rows = this.rows.slice(first, first + ROWS_PER_PAGE);
    this.body.replaceChildren(...rows.flatMap((row, at) => this.lines(row, rows[at - 1])));
    // A disabled button would drop the keyboard's focus.
    this.previous.ariaDisabled = this.page === 0;
    this.next.ariaDisabled = this.page === last;
    this.status.textContent = rows.length
      ? `Rows ${count(first + 1)} to ${count(first + rows.length)} of ${count(this.rows.length)}`
      : "No rows match";
    this.fit();
  }

  /** A row, under the title of its block unless the row `above` has the same. */
  lines(row, above) {
    const cells = this.columns.map((column, place) => {
      const text = cell(column, row);
      const opens = this.hasWords && !place && uses.has(text);
      const shown = opens ? element("button", { onclick: () => open(text) }, text) : text;
      const kind = !column.isText ? "" : place && text.length > LONGEST_LABEL ? "running" : "text";
      const content = column.isText && text ? element("bdi", {}, shown) : shown;
      const made = element("td", { className: `${column.align} ${kind}` }, content);
      made.dataset.name = column.name;
      return made;
    });
    const title = cell(this.blocks, row);
    const heading = element("th", { colSpan: cells.length, className: "left" }, title);
    const isNew = title && title !== cell(this.blocks, above) && !this.isSorted;
    const line = element("tr", {}, ...cells);
    return isNew ? [element("tr", { className: "block" }, heading), line] : [line];
  }

  /** Where even small type leaves the columns no room, each row becomes a card. */
  fit() {
    for (const layout of ["", "tight", "cards"]) {
      this.table.className = layout;
      if (this.table.offsetWidth <= this.section.clientWidth) return;
    }
  }
}

for (const table of data.tables) new Table(table);
