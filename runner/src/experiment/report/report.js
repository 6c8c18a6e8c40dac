// Sorts, filters and pages each table. All rows are in the page as tab-separated text, and only
// those in view become elements, so that a table of 100,000 rows stays quick.

const byName = new Intl.Collator("en", { numeric: true }).compare;

/** The most columns that fit across a sheet of paper, beside the first. */
const PRINTED_COLUMNS = 6;

/**
 * A run that met a limit is harder than any that did not.
 * @param {string} text
 * @returns {number}
 */
function magnitude(text) {
  return /^(out of|gave up|unsolved)/.test(text) ? Number.MAX_VALUE : Number.parseFloat(text.replaceAll(/[,<]/g, ""));
}

/**
 * Sorts rows by one column. Other cells without a number go last, in either direction.
 * @param {string[][]} rows
 * @param {number} column
 * @param {boolean} isNumeric
 * @param {number} direction 1 or -1
 * @returns {string[][]}
 */
function sorted(rows, column, isNumeric, direction) {
  const keyed = rows.map((row) => {
    const text = row[column];
    return { row, text, number: direction * magnitude(text) };
  });
  keyed.sort((a, b) => {
    if (!isNumeric) return direction * byName(a.text, b.text);
    return Number(Number.isNaN(a.number)) - Number(Number.isNaN(b.number)) || a.number - b.number || 0;
  });
  return keyed.map(({ row }) => row);
}

/** @param {Element} sheet */
function enliven(sheet) {
  const headers = [...sheet.querySelectorAll("th")];
  const filter = sheet.querySelector("input");
  const pageRows = Number(sheet.getAttribute("data-page-rows"));
  const lines = sheet.querySelector(".rows")?.textContent?.split("\n") ?? [];
  let rows = lines.map((line) => line.split("\t"));
  let page = 0;

  function filtered() {
    const wanted = filter?.value.toLowerCase();
    return wanted ? rows.filter((row) => row.join("\t").toLowerCase().includes(wanted)) : rows;
  }

  /**
   * @param {string[]} row
   * @param {number[]} columns
   */
  function line(row, columns, tag = "td") {
    const element = document.createElement("tr");
    for (const column of columns) {
      const { className } = headers[column];
      element.append(Object.assign(document.createElement(tag), { textContent: row[column], className }));
    }
    return element;
  }

  /** Paper can be neither paged nor scrolled, so it gets all pages, in blocks of columns. */
  function addPrinted() {
    const kept = filtered();
    const [, ...others] = headers.keys();
    const width = Math.ceil(others.length / Math.ceil(others.length / PRINTED_COLUMNS));
    for (let first = 0; first < others.length; first += width) {
      const columns = [0, ...others.slice(first, first + width)];
      const table = Object.assign(document.createElement("table"), { className: "printed" });
      table.createTHead().append(line(headers.map((header) => header.textContent), columns, "th"));
      if (kept.length < rows.length) {
        table.createCaption().append(`Only the ${kept.length} of ${rows.length} rows that contain “${filter?.value}”.`);
      }
      const body = table.createTBody();
      for (const row of kept) body.append(line(row, columns));
      sheet.append(table);
    }
  }

  /** @param {number} wantedPage */
  function show(wantedPage) {
    const kept = filtered();
    page = Math.max(0, Math.min(wantedPage, Math.ceil(kept.length / pageRows) - 1));
    const first = page * pageRows;
    const shown = kept.slice(first, first + pageRows).map((row) => line(row, [...headers.keys()]));
    sheet.querySelector("tbody")?.replaceChildren(...shown);
    const range = `rows ${first + 1} to ${first + shown.length} of ${kept.length}`;
    sheet.querySelector("output")?.replaceChildren(shown.length > 0 ? range : "no rows");
  }

  for (const [column, header] of headers.entries()) {
    header.addEventListener("click", () => {
      const isDescending = header.ariaSort === "ascending";
      for (const other of headers) other.ariaSort = null;
      header.ariaSort = isDescending ? "descending" : "ascending";
      rows = sorted(rows, column, header.className === "number", isDescending ? -1 : 1);
      show(0);
    });
  }
  addEventListener("beforeprint", addPrinted);
  filter?.addEventListener("input", () => show(0));
  sheet.querySelector(".back")?.addEventListener("click", () => show(page - 1));
  sheet.querySelector(".on")?.addEventListener("click", () => show(page + 1));
}

/** @param {Element} form */
function showCommand(form) {
  const lists = [...form.querySelectorAll("select")];
  const [config, instance, seed] = lists.map((it) => it.selectedOptions[0]);
  const digest = instance.value.split(" ")[Number(config.dataset.reading)];
  const words = [form.getAttribute("data-prefix"), config.value, digest, seed.value];
  document.getElementById("command")?.replaceChildren(words.join(" "));
  const run = String(instance.index * lists[2].length + seed.index);
  for (const note of document.querySelectorAll("[data-cut-by]")) {
    const cut = config.dataset[note.getAttribute("data-cut-by") ?? ""]?.split(" ");
    note.toggleAttribute("hidden", !cut?.includes(run));
  }
}

for (const sheet of document.querySelectorAll(".sheet")) enliven(sheet);
for (const form of document.forms) {
  form.addEventListener("change", () => showCommand(form));
  addEventListener("pageshow", () => showCommand(form));
}

/** @type {HTMLDetailsElement[]} */
let openedForPrint = [];
addEventListener("beforeprint", () => {
  openedForPrint = [...document.querySelectorAll("details")].filter((details) => !details.open);
  for (const details of openedForPrint) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of openedForPrint) details.open = false;
  for (const table of document.querySelectorAll(".printed")) table.remove();
});
