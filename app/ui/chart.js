// Draws a Plotly figure in the page's theme, and reports clicks, lassos and zooms.
function library(path) {
  return (window.plotlyLoading ??= new Promise((loaded, failed) => {
    const script = Object.assign(document.createElement("script"), { src: path, onerror: failed });
    script.onload = () => loaded(window.Plotly);
    document.head.append(script);
  }));
}

function listen(Plotly, root) {
  const pick = (event) => {
    const points = (event?.points ?? []).map((point) => point.customdata).filter((index) => index !== undefined);
    root.report({ points, click: Date.now() });
  };
  root.on("plotly_click", pick);
  root.on("plotly_selected", (event) => event && pick(event));
  root.on("plotly_deselect", () => pick(null));
  root.on("plotly_relayout", (change) => {
    if (Object.keys(change).some((name) => /^[xy]axis\.(auto)?range/.test(name))) {
      root.report({ window: [root.layout.xaxis.range, root.layout.yaxis.range].map((range) => [...range]) });
    }
  });
  let width = root.offsetWidth;
  new ResizeObserver(() => {
    if (root.offsetWidth && root.offsetWidth !== width) Plotly.Plots.resize(root);
    width = root.offsetWidth;
  }).observe(root);
}

export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".chart");
  const { color, fontFamily } = getComputedStyle(root);
  if (root.revision !== data.revision) root.events = { revision: (root.revision = data.revision) };
  root.report = (events) => data.interactive && setStateValue("events", { ...Object.assign(root.events, events) });
  if (root.drawn !== color + data.figure) {
    root.drawn = color + data.figure;
    const figure = JSON.parse(data.figure);
    root.style.height = `${figure.layout.height}px`;
    Object.assign(figure.layout, {
      font: { color, family: fontFamily, size: 13 },
      paper_bgcolor: "transparent",
      plot_bgcolor: "transparent",
      modebar: { bgcolor: "transparent", color: "#8492a6", activecolor: "#0f9d8f" },
      uirevision: data.revision,
    });
    const background = getComputedStyle(root).getPropertyValue("--st-background-color").trim();
    for (const label of (figure.layout.scene ?? figure.layout).annotations ?? []) {
      if (label.name === "label") Object.assign(label, { bgcolor: background, opacity: 0.9, font: { color } });
    }
    figure.config = {
      displaylogo: false,
      displayModeBar: data.interactive || "hover",
      showSendToCloud: false,
      showTips: false,
      modeBarButtonsToRemove: ["select2d", "resetScale2d", ...(data.interactive ? [] : ["lasso2d"])],
      doubleClick: "autosize",
    };
    library(data.library).then(async (Plotly) => {
      const drawing = Plotly.react(root, figure);
      if (!root.listening) listen(Plotly, root);
      root.listening = true;
      await drawing;
      root.dataset.drawn = data.revision;
    });
  }
  // Browsers allow few WebGL contexts, so give them back.
  return () => root.listening && window.Plotly.purge(root);
}
