// Draws each figure that the server sent, in the page's colours, and again when those change.

const HEIGHT = 320;

function templateFor(theme) {
  const axis = { gridcolor: theme("--rule"), zerolinecolor: theme("--edge"), automargin: true };
  const [below, zero, above] = theme("--heat").split(/\s+/);
  const rising = [[0, zero], [1, above]];
  return {
    layout: {
      colorway: theme("--series").split(/\s+/),
      colorscale: { sequential: rising, diverging: [[0, below], [0.5, zero], [1, above]] },
      font: { family: theme("--sans"), color: theme("--ink"), size: 13 },
      paper_bgcolor: "transparent",
      plot_bgcolor: "transparent",
      margin: { t: 8, r: 8, b: 8, l: 8 },
      legend: { orientation: "h", yanchor: "bottom", y: 1.02, x: 0 },
      hoverlabel: { namelength: -1 },
      xaxis: axis,
      yaxis: axis,
    },
    data: { heatmap: [{ autocolorscale: true }] },
  };
}

function draw(plot) {
  const style = getComputedStyle(plot);
  const theme = (name) => style.getPropertyValue(name).trim();
  const inTheme = (colour) => colour.replace(/^var\((.+)\)$/, (_, name) => theme(name));
  const { data, layout } = JSON.parse(plot.dataset.figure, (key, value) => {
    if (key !== "color") return value;
    return Array.isArray(value) ? value.map(inTheme) : inTheme(value);
  });
  // A finger that drags over a chart means to scroll the page.
  const dragmode = matchMedia("(pointer: coarse)").matches ? false : "zoom";
  const settings = { displayModeBar: false, responsive: true, scrollZoom: layout.dragmode === "pan" };
  const template = templateFor(theme);
  return Plotly.react(plot, data, { height: HEIGHT, dragmode, ...layout, template }, settings);
}

function drawAll() {
  return Promise.all([...document.querySelectorAll("[data-figure]")].map(draw));
}

export const drawn = drawAll();
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawAll);
