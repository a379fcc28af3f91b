// Moves the lines and points of a plot that Plotly has drawn, by rewriting their SVG paths.
// It costs a tenth of Plotly's quickest redraw, which is what lets a drag keep up with the screen.

import { clamp, find, findAll } from "./dom.js";

const FAR = 1e5; // pixels; browsers draw longer lines badly

function scale({ range: [low, high], type }, start, end) {
  const flat = type === "log" ? Math.log10 : (value) => value;
  return (value) => clamp(start + ((flat(value) - low) / (high - low)) * (end - start), -FAR, FAR).toFixed(2);
}

/** Each unbroken run of a trace's points, in pixels. */
function runsOf({ x, y }, across, down) {
  const runs = [[]];
  for (let i = 0; i < x.length; i++) {
    if (x[i] === null || y[i] === null) runs.push([]);
    else runs.at(-1).push(`${across(x[i])},${down(y[i])}`);
  }
  return runs.filter((run) => run.length);
}

function setPath(paths, outline) {
  paths.forEach((path, index) => path.setAttribute("d", index ? "" : outline));
  return paths.length > 0 || !outline;
}

function setPoints(points, places) {
  if (!points.length || !places.length) return points.length === places.length;
  while (points.length < places.length) points.push(points[0].parentNode.appendChild(points[0].cloneNode()));
  for (const spare of points.splice(places.length)) spare.remove();
  points.forEach((point, i) => point.setAttribute("transform", `translate(${places[i]})`));
  return true;
}

/** For traces that differ from those drawn only in their coordinates. False where Plotly must redraw after all. */
export function retrace(plot, traces, layout) {
  const simple = ({ type, uid, mode, xaxis, yaxis, line, fill }) =>
    type === "scatter" &&
    /^\w+$/.test(uid) &&
    !mode.includes("text") &&
    !xaxis &&
    !yaxis &&
    !line?.shape &&
    (fill ?? "toself") === "toself";
  if (
    !traces.length ||
    !traces.every(simple) ||
    !layout.xaxis?.range ||
    !layout.yaxis?.range ||
    layout.yaxis.scaleanchor
  )
    return false;
  const { width, height } = find(".nsewdrag", plot);
  const [across, down] = [scale(layout.xaxis, 0, width.baseVal.value), scale(layout.yaxis, height.baseVal.value, 0)];
  return traces.every((trace, index) => {
    const within = (selector) => findAll(`.scatterlayer .trace${trace.uid} ${selector}`, plot);
    const runs = runsOf(trace, across, down);
    const outline = (end) => runs.map((run) => `M${run.join("L")}${end}`).join("");
    Object.assign(plot.data[index], { x: trace.x, y: trace.y });
    return (
      (!trace.mode.includes("lines") || setPath(within(".js-line"), outline(""))) &&
      (!trace.fill || setPath(within(".js-fill"), outline("Z"))) &&
      (!trace.mode.includes("markers") || setPoints(within(".point"), runs.flat()))
    );
  });
}
