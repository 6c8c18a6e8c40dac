// Hides a series in all plots, and fits their axes to what is left. The rules for an axis are those
// of axis.rs, and the values are those that layer.rs gives each layer.

/**
 * @typedef {[number, number]} Point
 * @typedef {{line: Point[], marks: Point[], shape: string, spans: string}} Values
 * @typedef {{scale: "Linear" | "Whole" | "Log" | "Time", ends: (number | null)[], length: number}} Dimension
 */

/**
 * Up to seven multiples of 1, 2 or 5 times a power of ten.
 * @param {number} start
 * @param {number} end
 * @param {number} leastStep
 */
function linearTicks(start, end, leastStep) {
  const rough = (end - start) / 6;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(leastStep, power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10));
  const first = Math.ceil(start / step);
  return Array.from({ length: Math.floor(end / step) - first + 1 }, (_, place) => (first + place) * step);
}

/**
 * Powers of ten, with steps between them on a short axis and gaps on a long one.
 * @param {number} start
 * @param {number} end
 */
function logarithmicTicks(start, end) {
  const decades = end - start;
  const factors = decades < 1.1 ? [1, 2, 3, 5, 7] : decades < 1.8 ? [1, 2, 5] : decades < 3 ? [1, 3] : [1];
  const ticks = [];
  for (let power = Math.floor(end); power >= Math.floor(start); power -= Math.ceil(decades / 6)) {
    ticks.push(...factors.map((factor) => factor * 10 ** power));
  }
  return ticks.filter((tick) => start <= Math.log10(tick) && Math.log10(tick) < end);
}

/** @type {Record<string, [number, string][] | undefined>} */
const UNITS = {
  Time: [[1, " s"], [1e-3, " ms"], [1e-6, " µs"]],
  Log: [[1e9, "G"], [1e6, "M"], [1e3, "k"], [1, ""]],
};

/**
 * @param {string} scale
 * @param {number} value
 */
function tickText(scale, value) {
  const units = UNITS[scale] ?? [[1, ""]];
  const [unit, suffix] = units.find(([size]) => value * 1.001 >= size) ?? units[units.length - 1];
  const number = (Math.abs(value) / unit).toLocaleString("en", { maximumFractionDigits: 6 });
  return `${value < -1e-9 ? "−" : ""}${number}${suffix}`;
}

/**
 * An axis that holds `values`: its ticks, and the function that gives a value's share of it.
 * @param {Dimension} dimension
 * @param {number[]} values
 */
function fit({ scale, ends }, values) {
  const isLogarithmic = scale === "Log" || scale === "Time";
  const straighten = (/** @type {number} */ value) => (isLogarithmic ? Math.log10(value) : value);
  const finite = [...values, ...ends.filter((end) => end !== null)].map(straighten).filter(Number.isFinite);
  const [least, most] = [Math.min, Math.max].map((pick) => finite.reduce((a, b) => pick(a, b), finite[0] ?? 0));
  let margin = (most - least) * 0.04;
  if (isLogarithmic) margin = Math.max(margin, (0.8 - (most - least)) / 2);
  else if (most - least <= 1e-9 * Math.abs(most)) margin = Math.max(Math.abs(most) * 0.01, 1);
  const start = ends[0] === null ? least - margin : straighten(ends[0]);
  const end = ends[1] === null ? most + margin : straighten(ends[1]);
  const ticks = isLogarithmic ? logarithmicTicks(start, end) : linearTicks(start, end, scale === "Whole" ? 1 : 0);
  return {
    ticks: ticks.filter((tick) => least < 0 || straighten(tick) >= 0 || scale === "Time"),
    share: (/** @type {number} */ value) => {
      const share = (straighten(value) - start) / (end - start);
      return Number.isNaN(share) ? -100 : Math.max(-100, Math.min(100, share));
    },
  };
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function shape(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(text);
  return made;
}

/** @param {Element} ticks the group of a plot's grid and numbers */
function redraw(ticks) {
  /** @type {Dimension[]} */
  const [across, up] = JSON.parse(ticks.getAttribute("data-axes") ?? "");
  const layers = [...(ticks.parentElement?.querySelectorAll("[data-values]:not(.off)") ?? [])].map((group) => {
    /** @type {Values} */
    const values = JSON.parse(group.getAttribute("data-values") ?? "");
    return { group, ...values };
  });
  const [x, y] = [across, up].map((dimension, axis) => {
    const held = layers.filter(({ spans }) => spans.includes("xy"[axis]));
    return fit(dimension, held.flatMap(({ line }) => line.map((point) => point[axis])));
  });
  const left = (/** @type {number} */ value) => Math.round(x.share(value) * across.length);
  const top = (/** @type {number} */ value) => Math.round((1 - y.share(value)) * up.length);

  const [grid, below, beside] = ticks.children;
  const lines = [
    ...x.ticks.map((tick) => `M${left(tick)} 0v${up.length}`),
    ...y.ticks.map((tick) => `M0 ${top(tick)}h${across.length}`),
  ];
  grid.replaceChildren(...lines.map((d) => shape("path", { d })));
  below.replaceChildren(...x.ticks.map((it) => shape("text", { x: left(it), y: up.length + 18 }, tickText(across.scale, it))));
  beside.replaceChildren(...y.ticks.map((it) => shape("text", { x: -5, y: top(it) + 4 }, tickText(up.scale, it))));
  for (const layer of layers) {
    const points = layer.line.map(([a, b]) => `${left(a)},${top(b)} `);
    const marks = layer.marks.map(([a, b]) => `M${left(a)} ${top(b)}${layer.shape}`);
    layer.group.querySelector("polyline")?.setAttribute("points", points.join(""));
    layer.group.querySelector("path")?.setAttribute("d", marks.join(""));
  }
}

/** @param {Element} entry the entry in a legend of the series to hide, or to show again */
function toggle(entry) {
  const [label, hides] = [entry.getAttribute("data-hides"), entry.ariaPressed === "true"];
  for (const plot of document.querySelectorAll("figure > svg")) {
    const own = [...plot.querySelectorAll("[data-hides]")].find((it) => it.getAttribute("data-hides") === label);
    if (!own) continue;
    own.ariaPressed = String(!hides);
    for (const layer of plot.querySelectorAll("[data-series]")) {
      if (layer.getAttribute("data-series") === label) layer.classList.toggle("off", hides);
    }
    for (const ticks of plot.querySelectorAll("[data-axes]")) redraw(ticks);
  }
}

for (const entry of document.querySelectorAll("g")) {
  if (!entry.hasAttribute("data-hides")) continue;
  entry.addEventListener("click", () => toggle(entry));
  entry.addEventListener("keydown", (event) => {
    if (event.key !== " " && event.key !== "Enter") return;
    event.preventDefault();
    toggle(entry);
  });
}
