// Moves and zooms a chart by buttons, arrow keys and two fingers. Plotly itself drags and scrolls.

const STEP = 0.25; // of the view, for an arrow key
const ARROWS = { ArrowLeft: [-STEP, 0], ArrowRight: [STEP, 0], ArrowUp: [0, STEP], ArrowDown: [0, -STEP] };

function rangesOf(plot) {
  return [plot.layout.xaxis.range, plot.layout.yaxis.range].map((range) => [...range]);
}

// `shifts` are shares of the view, across and up.
function show(plot, ranges, factor, shifts = [0, 0]) {
  const [across, up] = ranges.map(([from, to], axis) => {
    const middle = (from + to) / 2 + shifts[axis] * (to - from);
    return [-1, 1].map((side) => middle + (side * factor * (to - from)) / 2);
  });
  return Plotly.relayout(plot, { "xaxis.range": across, "yaxis.range": up });
}

export function zoom(plot, factor) {
  if (factor) return show(plot, rangesOf(plot), factor);
  return Plotly.relayout(plot, { "xaxis.autorange": true, "yaxis.autorange": true });
}

// Back loads the page afresh, since browsers may not store it.
export async function keepViewForBack(plot) {
  const name = `view of ${location.pathname}${location.search}`;
  addEventListener("pagehide", () => sessionStorage.setItem(name, JSON.stringify(rangesOf(plot))));
  const isReturn = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  const kept = isReturn && sessionStorage.getItem(name);
  if (kept) await show(plot, JSON.parse(kept), 1);
}

export function followKeys(plot) {
  plot.tabIndex = 0;
  plot.addEventListener("keydown", (event) => {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    show(plot, rangesOf(plot), 1, ARROWS[event.key]);
  });
}

export function followPinches(plot) {
  const apart = ([one, other]) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
  let start = null;
  let frame;
  const pinch = (event) => {
    if (event.touches.length < 2) {
      start = null;
      return;
    }
    event.preventDefault();
    event.stopPropagation(); // or Plotly would take it for a drag
    start ??= { ranges: rangesOf(plot), apart: apart(event.touches) };
    const [ranges, factor] = [start.ranges, start.apart / apart(event.touches)];
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => show(plot, ranges, factor));
  };
  for (const kind of ["touchstart", "touchmove", "touchend"]) {
    plot.addEventListener(kind, pinch, { capture: true, passive: false });
  }
}
