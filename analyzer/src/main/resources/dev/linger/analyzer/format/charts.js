// Draws each element that names a chart in the page's data. A negative value is not known.
const data = JSON.parse(document.getElementById("data").textContent);

function amount(value, unit) {
  if (unit !== "bytes") {
    return `${+value.toFixed(1)}`;
  }
  const units = ["B", "KB", "MB", "GB", "TB"];
  let index = 0;
  for (; value >= 1000 && index < units.length - 1; index++) {
    value /= 1024;
  }
  return `${+value.toFixed(value < 9.95 ? 1 : 0)} ${units[index]}`;
}

(() => {
  const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();
  const binarySteps = Array.from({ length: 46 }, (_, power) => 2 ** power);

  const clockSteps = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 43200, ...[1, 2, 7, 28, 364].map((days) => days * 86400)];

  function draw(element) {
    const chart = data.charts[element.dataset.chart];
    const series = chart.series.filter((line) => line.values.some((value) => value > 0));
    if (series.length === 0) {
      element.className = "aside";
      element.textContent = "Not recorded.";
      return;
    }
    const bars = "bars" in element.dataset;
    const end = chart.x.at(-1);
    const [scale, ageUnit] = !bars || end < 180 ? [1, "s"] : end < 3 * 3600 ? [60, "min"] : [3600, "h"];
    // Times of day arrive shifted to the report's zone, so they are read as UTC in any browser.
    const span = end - chart.x[0];
    const clock = (value) => new Date(value * 1000).toISOString().slice(span < 86400 ? 11 : 5, span < 600 ? 19 : 16).replace("T", " ");
    const time = bars ? (value) => `${+value.toFixed(1)} ${ageUnit}` : clock;
    const axis = { stroke: () => colour("--faint"), grid: { stroke: () => colour("--rule"), width: 1 }, ticks: { show: false } };
    const size = () => ({ width: element.clientWidth, height: 170 });
    const plot = new uPlot(
      {
        ...size(),
        cursor: { drag: { x: false, y: false, setScale: false } },
        scales: {
          x: { time: false, ...(bars && { range: [0, (end + chart.x[0]) / scale] }) },
          y: { range: (_, min, max) => [0, max * 1.08] },
        },
        axes: [
          { ...axis, size: 28, space: 84, ...(!bars && { incrs: clockSteps }), values: (_, ticks) => ticks.map(time) },
          { ...axis, size: 62, incrs: binarySteps, values: (_, ticks) => ticks.map((tick) => amount(tick, chart.unit)) },
        ],
        series: [
          { label: element.dataset.x, value: (_, value) => (value == null ? "" : time(value)) },
          ...series.map((line, index) => {
            const name = element.closest(".suspect") ? "--leak" : `--series-${index}`;
            return {
              label: line.label,
              stroke: () => colour(name),
              width: bars ? 1 : 2,
              spanGaps: true,
              points: { show: chart.x.length === 1 },
              value: (_, value) => (value == null ? "" : amount(value, chart.unit)),
              ...(series.length === 1 && { fill: () => d3.color(colour(name)).copy({ opacity: bars ? 0.6 : 0.12 }).toString() }),
              ...(bars && { paths: uPlot.paths.bars({ size: [0.8] }) }),
            };
          }),
        ],
      },
      [chart.x.map((x) => x / scale), ...series.map((line) => line.values.map((value) => (value < 0 ? null : value)))],
      element,
    );
    new ResizeObserver(() => plot.setSize(size())).observe(element);
    addEventListener("theme", () => plot.redraw());

    const last = (line) => amount(line.values.findLast((value) => value >= 0), chart.unit);
    element.tabIndex = 0;
    element.setAttribute("role", "group");
    element.setAttribute(
      "aria-label",
      `Chart that ends at ${series.map((line) => `${line.label} ${last(line)}`).join(", ")}. Arrow keys read it.`,
    );
    element.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (step) {
        event.preventDefault();
        const index = Math.max(0, Math.min(chart.x.length - 1, (plot.cursor.idx ?? chart.x.length) + step));
        plot.setCursor({ left: Math.max(0, plot.valToPos(plot.data[0][index], "x")), top: 0 });
      }
    });
  }

  document.querySelectorAll(".chart").forEach(draw);
})();
