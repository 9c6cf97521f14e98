// The map's zoom buttons, its titles when close up, and opening the film under a dot.

import { drawn } from "./charts.js";

const MOST_TITLES = 40;
const TITLE_HEIGHT = 20; // pixels
const LETTER_WIDTH = 7.5;
const LONGEST_TITLE = 28;

const map = document.querySelector(".map");
const plot = map.querySelector(".plot");
const controls = map.querySelector(".actions");

function zoom(factor) {
  if (!factor) return Plotly.relayout(plot, { "xaxis.autorange": true, "yaxis.autorange": true });
  const scaled = ([from, to]) => [-1, 1].map((side) => (from + to + side * factor * (to - from)) / 2);
  const { xaxis, yaxis } = plot.layout;
  return Plotly.relayout(plot, { "xaxis.range": scaled(xaxis.range), "yaxis.range": scaled(yaxis.range) });
}

// Names the marked films, then the best known in view, as far as there is room.
function nameDots() {
  const [[left, right], [bottom, top]] = [plot.layout.xaxis.range, plot.layout.yaxis.range];
  const [across, up] = [plot.clientWidth / (right - left), plot.clientHeight / (top - bottom)];
  const dots = plot.data
    .filter((trace) => trace.visible !== "legendonly")
    .flatMap((trace) => trace.x.map((x, at) => ({ x, y: trace.y[at], text: trace.text[at], turn: trace.meta[at] })))
    .filter(({ x, y }) => left < x && x < right && bottom < y && y < top)
    .sort((one, other) => one.turn - other.turn);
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
  Plotly.relayout(plot, { annotations: named.map(({ x, y, text }) => ({ x, y, text, ...look })) });
}

function choose({ points: [point] }) {
  const address = map.dataset.filmPage.replace(/ID$/, point.customdata);
  if (!matchMedia("(pointer: coarse)").matches) return location.assign(address);
  // A finger can't hover, so its tap only names the film.
  const link = Object.assign(document.createElement("a"), { href: address });
  link.textContent = `Open ${new DOMParser().parseFromString(point.text, "text/html").body.textContent}`;
  controls.querySelector("[role=status]").replaceChildren(link);
}

await drawn;
controls.hidden = false;
for (const button of controls.querySelectorAll("[data-zoom]")) {
  button.addEventListener("click", () => zoom(Number(button.dataset.zoom)));
}
plot.on("plotly_click", choose);
plot.on("plotly_restyle", nameDots);
plot.on("plotly_react", nameDots);
plot.on("plotly_relayout", (change) => change.annotations || nameDots());
nameDots();
