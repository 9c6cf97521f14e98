// The map's titles, its list of what is in view, and opening the film under a dot.

import { drawn } from "./charts.js";
import { followKeys, followPinches, keepViewForBack, zoom } from "./map-moving.js";

const MOST_TITLES = 40;
const TITLE_HEIGHT = 20; // pixels
const LETTER_WIDTH = 7.5;
const LONGEST_TITLE = 28;

const map = document.querySelector(".map");
const plot = map.querySelector(".plot");
const controls = map.querySelector(".map-controls");
const inView = map.querySelector(".in-view");

// The marked films first, whose turn is below zero, and then the best known. Each film once.
function dotsInView() {
  const [[left, right], [bottom, top]] = [plot.layout.xaxis.range, plot.layout.yaxis.range];
  const dots = plot.data
    .filter((trace) => trace.visible !== "legendonly")
    .flatMap(({ name, x, y, text, meta, customdata }) =>
      x.map((_, at) => ({ name, x: x[at], y: y[at], text: text[at], turn: meta[at], customdata: customdata[at] })),
    )
    .filter(({ x, y }) => left < x && x < right && bottom < y && y < top)
    .sort((one, other) => one.turn - other.turn);
  const seen = new Set();
  return dots.filter((dot) => !seen.has(dot.customdata) && seen.add(dot.customdata));
}

function pixelsPerUnit() {
  const [[left, right], [bottom, top]] = [plot.layout.xaxis.range, plot.layout.yaxis.range];
  return [plot.clientWidth / (right - left), plot.clientHeight / (top - bottom)];
}

function titlesFor(dots) {
  const [left, right] = plot.layout.xaxis.range;
  const [across, up] = pixelsPerUnit();
  const room = Math.min(MOST_TITLES, plot.clientWidth / 40);
  const named = [];
  for (const { x, y, turn, text: whole } of dots) {
    const title = whole.replace(/ \(\d+\)$/, "");
    const text = title.length > LONGEST_TITLE ? `${title.slice(0, LONGEST_TITLE).replace(/\s+\S*$/, "")}…` : title;
    const reach = (text.length * LETTER_WIDTH) / 2 / across;
    const apart = turn < 0 ? TITLE_HEIGHT : 3 * TITLE_HEIGHT; // so that titles spread over the map
    const clashes = (other) => Math.abs(other.x - x) < other.reach + reach && Math.abs(other.y - y) * up < apart;
    if (left < x - reach && x + reach < right && !named.some(clashes)) named.push({ x, y, text, reach });
    if (named.length >= room) break;
  }
  const halo = Array(4).fill(`0 0 3px ${getComputedStyle(plot).backgroundColor}`).join();
  const look = { showarrow: false, yshift: 15, font: { size: 12, weight: 600, shadow: halo } };
  return named.map(({ x, y, text }) => ({ x, y, text, ...look }));
}

function linkTo(dot) {
  const link = document.createElement("a");
  link.href = map.dataset.filmPage.replace(/ID$/, dot.customdata);
  link.textContent = new DOMParser().parseFromString(dot.text, "text/html").body.textContent; // escaped for Plotly
  return link;
}

function describeView() {
  const dots = dotsInView();
  const items = dots.slice(0, MOST_TITLES).map((dot) => {
    const item = document.createElement("li");
    item.append(linkTo(dot), dot.turn < 0 ? `: ${dot.name.toLowerCase()}` : "");
    return item;
  });
  inView.querySelector("ul").replaceChildren(...items);
  Plotly.relayout(plot, { annotations: titlesFor(dots) });
}

// Of overlapping dots Plotly takes the smallest, even one that is hidden under a marked film.
function markOver(point) {
  const [across, up] = pixelsPerUnit();
  const marks = plot.data.flatMap(({ x, y, text, meta, customdata, marker, visible }, curveNumber) => {
    if (!(meta[0] < 0) || visible === "legendonly") return [];
    return x
      .map((_, at) => ({
        curveNumber,
        pointNumber: at,
        text: text[at],
        customdata: customdata[at],
        away: Math.hypot((x[at] - point.x) * across, (y[at] - point.y) * up),
      }))
      .filter(({ away }) => away < marker.size / 2);
  });
  return marks.sort((one, other) => one.away - other.away)[0];
}

function hover({ points: [point] }) {
  const mark = markOver(point);
  if (mark && mark.customdata !== point.customdata) Plotly.Fx.hover(plot, [mark]);
}

function choose({ points: [point] }) {
  const link = linkTo(markOver(point) ?? point);
  if (!matchMedia("(pointer: coarse)").matches) return location.assign(link.href);
  // A finger can't hover, so its tap only names the film.
  link.prepend("Open ");
  link.className = "button primary";
  controls.querySelector("[role=status]").replaceChildren(link);
}

await drawn;
await keepViewForBack(plot);
plot.before(controls);
controls.hidden = inView.hidden = false;
for (const button of controls.querySelectorAll("[data-zoom]")) {
  button.addEventListener("click", () => zoom(plot, Number(button.dataset.zoom)));
}
followKeys(plot);
followPinches(plot);
plot.on("plotly_hover", hover);
plot.on("plotly_click", choose);
plot.on("plotly_restyle", describeView);
plot.on("plotly_react", describeView);
plot.on("plotly_relayout", (change) => change.annotations || describeView());
describeView();
