// @ts-check

const MILLISECONDS_PER_STEP = 600;
/** Sizes in CSS pixels. */
const [LEGIBLE_FONT, HEADING_FONT, MAX_CELL, MARGIN] = [11, 12, 80, 4];
/** The room for a grid on a sheet of paper. */
const PAPER = [640, 480];
/** A longer list starts closed. */
const [MAX_OPEN_MOVES, MAX_OPEN_FACTS] = [2000, 100];

/**
 * A step is a heading, a caption and the cells to outline, if the puzzle names them. A look is a
 * label, a fill, an ink and whether it is mere background.
 * The changes are as grids.rs and facts.rs describe them.
 * @typedef {[string, string, number[] | null]} Step
 * @typedef {object} Grids
 * @property {number} rows
 * @property {number} columns
 * @property {string[]} rowHeadings
 * @property {string[]} columnHeadings
 * @property {boolean} isChart
 * @property {boolean} needsLabels
 * @property {[string, string | null, string, boolean][]} looks
 * @property {[number[], [number, number][]][]} changes
 * @typedef {{names: string[], changes: [number[], number[]][]}} Facts
 * @type {{steps: Step[], grids?: Grids, texts?: string[][], facts?: Facts}}
 */
const { steps, grids, texts, facts } = JSON.parse(document.getElementById("film")?.textContent ?? "");
const last = steps.length - 1;
const position = document.querySelector("input");
const playButton = document.getElementById("play");
const moveList = /** @type {HTMLDetailsElement | null} */ (document.getElementById("moves"));
const darkScreen = matchMedia("screen and (prefers-color-scheme: dark)");
let current = 0;
let isPrinting = false;
/** @type {number | undefined} */
let timer;

/**
 * @param {string} tag
 * @param {string} className
 * @param {Iterable<Node | string>} children
 */
function element(tag, className, children) {
  const made = Object.assign(document.createElement(tag), { className });
  for (const child of children) made.append(child);
  return made;
}

/**
 * The sizes of a grid's parts in CSS pixels. Cells are as large as fits. Where that is too small for
 * labels that are needed, a single row wraps, and any other grid scrolls.
 * @param {Grids} grids
 * @param {CanvasRenderingContext2D} pen
 */
function layOut({ rows, columns, rowHeadings, columnHeadings, isChart, needsLabels, looks }, pen) {
  pen.font = "100px sans-serif";
  /** @param {string[]} all */
  const ems = (all) => all.reduce((most, text) => Math.max(most, pen.measureText(text).width / 100), 0);
  const labelEms = ems(looks.map(([label]) => label)) + 0.4;
  const left = MARGIN + Math.ceil(ems(rowHeadings) * HEADING_FONT) + (rowHeadings.length > 0 ? 4 : 0);
  const top = MARGIN + (columnHeadings.length > 0 ? HEADING_FONT + 2 : 0);
  const [wide, high] = isPrinting ? PAPER : [document.body.clientWidth, 0.55 * innerHeight];
  const room = wide - left - MARGIN;
  const aspect = Math.max(1, 0.55 * labelEms);
  const hasText = needsLabels || rowHeadings.length > 0;
  const [minWidth, minHeight] = [needsLabels ? Math.ceil(labelEms * LEGIBLE_FONT) : 0, hasText ? 18 : 0];
  const wraps = rows === 1 && top === MARGIN && columns * minWidth > room;
  const across = wraps ? Math.max(1, Math.min(10, Math.floor(room / minWidth))) : columns;
  const down = wraps ? Math.ceil(columns / across) : rows;
  const tallest = Math.max(minHeight, Math.min(MAX_CELL, high / down));
  /** Whole pixels of the screen keep the cells even. @param {number} size */
  const snapped = (size) => Math.max(1, Math.floor(size * devicePixelRatio)) / devicePixelRatio;
  const width = snapped(Math.max(minWidth, Math.min(room / across, isChart ? 14 : tallest * aspect)));
  const height = snapped(Math.max(minHeight, Math.min(tallest, isChart ? 24 : width / aspect)));
  return { left, top, across, down, width, height, font: Math.min(0.62 * height, width / labelEms) };
}

/**
 * Gives the function that draws a step.
 * @param {Grids} grids
 */
function gridViewer(grids) {
  const { looks, changes, rowHeadings, columnHeadings, isChart } = grids;
  const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const cells = new Uint32Array(grids.rows * grids.columns);
  const changed = new Uint8Array(cells.length);
  let applied = 0;

  /** @param {number} count how many changes are to be in effect */
  function seek(count) {
    if (count < applied) {
      applied = 0;
      cells.fill(0);
      changed.fill(0);
    }
    for (; applied < count; applied += 1) {
      const [toggled, runs] = changes[applied];
      for (const cell of toggled) changed[cell] ^= 1;
      let cell = -1;
      for (const [length, look] of runs) {
        for (let left = length; left > 0; left -= 1) {
          cell = changed.indexOf(1, cell + 1);
          cells[cell] = look;
        }
      }
    }
  }

  /** @param {ReturnType<typeof layOut>} layout */
  function drawCells({ across, width, height, font }) {
    const plainInk = pen.fillStyle;
    const line = Math.min(width, height) >= 8 ? 1 : 0;
    Object.assign(pen, { font: `${font}px sans-serif`, textAlign: "center" });
    for (const [cell, look] of cells.entries()) {
      const [label, fill, ink, isBackground] = looks[look];
      const [x, y] = [(cell % across) * width, Math.floor(cell / across) * height];
      if (fill) {
        // Grey lines part dark cells on a dark page, and pale cells on a pale one.
        const [right, below] = isBackground ? [0, 0] : isChart ? [0, 1] : [line, line];
        pen.fillStyle = "#999";
        if (below) pen.fillRect(x - right, y - below, width + right, height + below);
        pen.fillStyle = fill;
        pen.fillRect(x, y, width - right, height - below);
      }
      if (label && font >= 7) {
        pen.fillStyle = fill ? ink : plainInk;
        pen.fillText(label, x + width / 2, y + height / 2);
      }
    }
  }

  /** @param {ReturnType<typeof layOut>} layout */
  function drawHeadings({ across, width, height }) {
    Object.assign(pen, { font: `${HEADING_FONT}px sans-serif`, textAlign: "right" });
    for (const [row, heading] of rowHeadings.entries()) pen.fillText(heading, -5, (row + 0.5) * height);
    pen.textAlign = "left";
    let free = 0;
    for (const [column, heading] of columnHeadings.entries()) {
      const [x, length] = [column * width, pen.measureText(heading).width];
      if (!heading || x < free || x + length + 2 > across * width) continue;
      pen.fillRect(x, -HEADING_FONT, 1, HEADING_FONT);
      pen.fillText(heading, x + 2, -HEADING_FONT / 2 - 1);
      free = x + length + 6;
    }
  }

  /**
   * @param {ReturnType<typeof layOut>} layout
   * @param {Set<number>} marks
   */
  function drawOutline({ across, width, height }, marks) {
    const outline = new Path2D();
    for (const cell of marks) {
      const column = cell % across;
      const [x, y] = [column * width, Math.floor(cell / across) * height];
      if (!marks.has(cell - across)) outline.rect(x, y, width, 0.01);
      if (!marks.has(cell + across)) outline.rect(x, y + height, width, 0.01);
      if (column === 0 || !marks.has(cell - 1)) outline.rect(x, y, 0.01, height);
      if (column === across - 1 || !marks.has(cell + 1)) outline.rect(x + width, y, 0.01, height);
      // A step on a large map is too small to find without a ring.
      if (height < 4 && marks.size <= 2) {
        outline.moveTo(x + 10, y);
        outline.arc(x, y, 10, 0, 2 * Math.PI);
      }
    }
    // Black within white shows on any colour.
    const thickness = Math.max(1.5, Math.min(3.5, 0.08 * height));
    for (const [strokeStyle, factor] of /** @type {const} */ ([["#fff", 2.2], ["#000", 1]])) {
      Object.assign(pen, { strokeStyle, lineWidth: factor * thickness });
      pen.stroke(outline);
    }
  }

  return (/** @type {number} */ step) => {
    // One picture of a whole solution has a single change.
    seek(Math.min(step + 1, changes.length));
    const layout = layOut(grids, pen);
    const { left, top, across, down, width, height } = layout;
    canvas.width = Math.round((left + across * width + MARGIN) * devicePixelRatio);
    canvas.height = Math.round((top + down * height + MARGIN) * devicePixelRatio);
    canvas.style.width = `${canvas.width / devicePixelRatio}px`;
    const [x, y] = [left, top].map((it) => Math.round(it * devicePixelRatio));
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, x, y);
    // Paper is white in either theme, and the page's styles do not say so until it is too late.
    const fillStyle = darkScreen.matches && !isPrinting ? "#e6e6e6" : "#1a1a1a";
    Object.assign(pen, { fillStyle, textBaseline: "middle" });
    drawHeadings(layout);
    drawCells(layout);
    const marks = steps[step][2] ?? [...changed.keys()].filter((cell) => changed[cell]);
    drawOutline(layout, new Set(marks));
    const middle = left + ((marks[0] ?? 0) % across) * width;
    canvas.parentElement?.scrollTo(middle - document.body.clientWidth / 2, 0);
  };
}

/**
 * Gives the function that lists the facts of a step, while their list is open.
 * @param {Facts} facts
 */
function factViewer({ names, changes }) {
  const details = /** @type {HTMLDetailsElement} */ (document.getElementById("facts"));
  const order = new Intl.Collator("en", { numeric: true }).compare;
  details.open = changes[0][0].length <= MAX_OPEN_FACTS;

  /** @param {number} step */
  function view(step) {
    /** @type {Set<number>} */
    const holding = new Set();
    for (const [added, deleted] of changes.slice(0, step + 1)) {
      for (const fact of added) holding.add(fact);
      for (const fact of deleted) holding.delete(fact);
    }
    const count = holding.size === 1 ? "1 fact holds" : `${holding.size} facts hold`;
    details.querySelector("summary")?.replaceChildren(`${count} ${step === 0 ? "at the start" : "now"}`);
    const listed = details.open ? [...holding].sort((a, b) => order(names[a], names[b])) : [];
    const added = new Set(step > 0 ? changes[step][0] : []);
    const items = listed.map((fact) => element("li", added.has(fact) ? "added" : "", [names[fact]]));
    details.querySelector("ul")?.replaceWith(element("ul", "facts", items));
  }

  details.addEventListener("toggle", () => view(current));
  return view;
}

/** @param {number} step */
function viewText(step) {
  document.getElementById("text")?.replaceChildren(texts?.[step].join("\n") ?? "");
}

/**
 * A step's heading and caption, and the facts that it adds and deletes.
 * @param {number} step
 */
function account(step) {
  const parts = [element("b", "", [steps[step][0]]), ` ${steps[step][1]}`];
  if (!facts || step === 0) return parts;
  const [added, deleted] = facts.changes[step];
  const items = [
    ...added.map((fact) => element("li", "added", [`+ ${facts.names[fact]}`])),
    ...deleted.map((fact) => element("li", "deleted", [`- ${facts.names[fact]}`])),
  ];
  return [...parts, element("ul", "facts", items)];
}

/** Fills the list of moves when it is first open, and marks the present one. */
function listMoves() {
  if (!moveList?.open) return;
  if (!moveList.querySelector("li")) {
    const items = steps.map((_, step) => element("li", "", account(step)));
    moveList.querySelector("ol")?.replaceWith(element("ol", "", items));
  }
  moveList.querySelector("[aria-current]")?.removeAttribute("aria-current");
  moveList.querySelector("ol")?.children[current].setAttribute("aria-current", "step");
}

const view = grids ? gridViewer(grids) : facts ? factViewer(facts) : viewText;

/** @param {number} step */
function show(step) {
  current = Math.max(0, Math.min(last, step));
  document.getElementById("caption")?.replaceChildren(...account(current));
  if (position) Object.assign(position, { valueAsNumber: current, ariaValueText: steps[current][0] });
  view(current);
  listMoves();
}

function pause() {
  clearInterval(timer);
  timer = undefined;
  playButton?.replaceChildren("Play");
}

/** @param {number} step */
function jump(step) {
  pause();
  show(step);
}

function playOrPause() {
  if (timer !== undefined) {
    pause();
    return;
  }
  show(current === last ? 0 : current);
  playButton?.replaceChildren("Pause");
  timer = setInterval(() => {
    show(current + 1);
    if (current === last) pause();
  }, MILLISECONDS_PER_STEP);
}

/** @type {Record<string, (() => void) | undefined>} */
const keys = {
  ArrowLeft: () => jump(current - 1),
  ArrowRight: () => jump(current + 1),
  Home: () => jump(0),
  End: () => jump(last),
  " ": playOrPause,
};

document.getElementById("back")?.addEventListener("click", () => jump(current - 1));
document.getElementById("step")?.addEventListener("click", () => jump(current + 1));
playButton?.addEventListener("click", playOrPause);
position?.addEventListener("input", () => jump(position.valueAsNumber));
moveList?.addEventListener("toggle", listMoves);
// Space presses a control that the Tab key reached. One that the mouse clicked gives up the focus.
document.addEventListener("click", ({ detail, target }) => {
  if (detail > 0 && target instanceof HTMLElement && target.matches("button, summary")) target.blur();
});
document.addEventListener("keydown", (event) => {
  const action = keys[event.key];
  const isPress = event.key === " " && event.target instanceof Element && event.target.matches("button, summary");
  if (action && last > 0 && !isPress && !event.altKey && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    action();
  }
});
// A picture that grew after the pages were laid out would push the last moves off the paper.
const refit = () => isPrinting || view(current);
addEventListener("resize", refit);
darkScreen.addEventListener("change", refit);
for (const name of ["beforeprint", "afterprint"]) {
  addEventListener(name, () => {
    isPrinting = name === "beforeprint";
    view(current);
  });
}
if (moveList) moveList.open = last <= MAX_OPEN_MOVES;
show(0);

export {};
