// Draws each figure that the server sent, in the page's colours, and again when those change.

const HEIGHT = 320;

function draw(plot) {
  const { data, layout } = JSON.parse(plot.dataset.figure);
  const style = getComputedStyle(plot);
  const theme = (name) => style.getPropertyValue(name).trim();
  const axis = { gridcolor: theme("--rule"), zerolinecolor: theme("--edge"), automargin: true };
  const template = {
    layout: {
      colorway: theme("--series").split(/\s+/),
      font: { family: theme("--sans"), color: theme("--ink"), size: 13 },
      paper_bgcolor: "transparent",
      plot_bgcolor: "transparent",
      margin: { t: 8, r: 8, b: 8, l: 8 },
      legend: { orientation: "h", yanchor: "bottom", y: 1.02 },
      hoverlabel: { namelength: -1 },
      xaxis: axis,
      yaxis: axis,
    },
  };
  // A finger that drags over a chart means to scroll the page.
  const dragmode = matchMedia("(pointer: coarse)").matches ? false : "zoom";
  const settings = { displayModeBar: false, responsive: true };
  Plotly.react(plot, data, { height: HEIGHT, dragmode, ...layout, template }, settings);
}

function drawAll() {
  document.querySelectorAll("[data-figure]").forEach(draw);
}

drawAll();
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawAll);
