// Moving about the word map, and choosing from it. It follows word_map_paint.js in one module.
const MOST_ZOOM = 80;
const CLOSE = 4; // the zoom of a word's neighbourhood
const make = (name, properties, ...children) => {
  const element = Object.assign(document.createElement(name), properties);
  element.append(...children);
  return element;
};
const median = (places) => [0, 1, 2].map((axis) => places.map((place) => place[axis]).sort((a, b) => a - b)[places.length >> 1]);
const whole = (map) => ({ centre: [0, 0, 0], zoom: 1, turn: map.flat ? 0 : 0.4, tilt: map.flat ? 0 : 0.3 });
const written = ({ centre, zoom, turn, tilt }) => [zoom, ...centre, turn, tilt].map((part) => +part.toFixed(3)).join("_");

function viewAt(map, text) {
  const [zoom, x, y, z, turn, tilt] = text.split("_").map(Number);
  const valid = [x, y, z, turn, tilt].every(Number.isFinite) && zoom >= 0.5 && zoom <= MOST_ZOOM;
  return valid ? { centre: [x, y, z], zoom, turn: map.flat ? 0 : turn, tilt: map.flat ? 0 : tilt } : whole(map);
}

// Take in a new layout: scale its places, and find each region's members and middle.
function load(map, { places, levels }) {
  map.flat = places[0].length === 2;
  const bounds = [0, 1, 2].map((axis) => {
    const sorted = places.map((place) => place[axis] ?? 0).sort((a, b) => a - b);
    const strays = Math.floor(sorted.length / 400);
    return [sorted[strays], sorted.at(-1 - strays)];
  });
  const reach = Math.max(1e-6, ...bounds.map(([low, high]) => (high - low) / 2));
  map.extent = bounds.map(([low, high]) => Math.max(0.2, (high - low) / 2 / reach));
  map.places = places.map((place) => bounds.map(([low, high], axis) => ((place[axis] ?? 0) - (low + high) / 2) / reach));
  map.groups = levels.map(({ of, names }) => {
    const groups = names.map((name) => ({ name, members: [] }));
    of.forEach((group, meaning) => groups[group].members.push(meaning));
    for (const group of groups) group.centre = median(group.members.map((meaning) => map.places[meaning]));
    return groups.sort((a, b) => b.members.length - a.members.length);
  });
}

function inside([x, y], polygon) {
  const crosses = ([ax, ay], i) => {
    const [bx, by] = polygon.at(i - 1);
    return ay > y !== by > y && x < ax + ((y - ay) * (bx - ax)) / (by - ay);
  };
  return polygon.filter(crosses).length % 2 === 1;
}

function create(parent) {
  const canvas = make("canvas", { tabIndex: 0, role: "img", ariaLabel: "The word map. Arrow keys move it, and + and − zoom." });
  const tip = make("div", { className: "tip", hidden: true });
  const map = { canvas, covered: [], picked: [], sent: [] };
  let frame, timer, flight;

  map.draw = () => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => render(canvas, devicePixelRatio));
  };
  function render(target, ratio) {
    const style = getComputedStyle(canvas);
    Object.assign(map, { width: canvas.clientWidth, height: canvas.clientHeight, ink: style.color, font: style.fontFamily });
    map.paper = style.getPropertyValue("--st-background-color").trim() || "#fff";
    map.covered = [{ left: map.width - tools.offsetWidth - 8, right: map.width, top: 0, bottom: tools.offsetHeight + 8 }];
    Object.assign(target, { width: map.width * ratio, height: map.height * ratio });
    const pen = target.getContext("2d");
    pen.scale(ratio, ratio);
    paint(map, pen);
  }

  // The address follows once the map has come to rest.
  function report(change = {}, wait = 0) {
    clearTimeout(timer);
    timer = setTimeout(() => {
      map.sent.push(written(map.goal ?? map.view));
      map.send(map.data.provisional ? change : { zoom: map.sent.at(-1), ...change });
    }, wait);
  }
  function moved() {
    cancelAnimationFrame(flight);
    map.goal = null;
    tip.hidden = true;
    map.draw();
    report({}, 300);
  }
  map.fly = (goal, change) => {
    const [from, start, to] = [map.view, performance.now(), (map.goal = { ...map.view, ...goal })];
    const step = () => {
      const time = matchMedia("(prefers-reduced-motion)").matches ? 1 : Math.min(1, (performance.now() - start) / 450);
      const mix = (a, b) => a + (b - a) * time * (2 - time);
      const centre = to.centre.map((part, axis) => mix(from.centre[axis], part));
      map.view = { centre, zoom: 1 / mix(1 / from.zoom, 1 / to.zoom), turn: mix(from.turn, to.turn), tilt: mix(from.tilt, to.tilt) };
      render(canvas, devicePixelRatio);
      if (time < 1) flight = requestAnimationFrame(step);
    };
    cancelAnimationFrame(flight);
    step();
    report(change);
  };
  function pan(dx, dy) {
    const [[right, down], [across, along]] = [axes(map.view), scales(map)];
    map.view.centre = map.view.centre.map((part, i) => part - (dx / across) * right[i] - (dy / along) * down[i]);
  }
  function zoom(factor, [x, y] = [map.width / 2, map.height / 2]) {
    pan(map.width / 2 - x, map.height / 2 - y);
    map.view.zoom = Math.max(0.5, Math.min(MOST_ZOOM, map.view.zoom * factor));
    pan(x - map.width / 2, y - map.height / 2);
  }
  function pick(meanings) {
    map.picked = meanings;
    map.draw();
    return { picked: meanings.length ? meanings.reduce((bits, i) => bits | (1n << BigInt(i)), 0n).toString(16) : "" };
  }

  function under([x, y], reach) {
    const label = map.targets.find((box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom);
    if (label) return label;
    const distances = map.screen.map((point) => Math.hypot(point[0] - x, point[1] - y));
    const meaning = distances.reduce((best, distance, i) => (distance < distances[best] ? i : best), 0);
    return distances[meaning] < reach ? { meaning } : {};
  }
  function hover(at) {
    const { meaning, group } = under(at, 9);
    canvas.style.cursor = group || meaning >= 0 ? "pointer" : "";
    tip.hidden = meaning === undefined;
    if (tip.hidden) return;
    const cells = (word, i) => (word ? [make("span", {}, map.data.languages[i]), make("bdi", {}, word)] : []);
    tip.replaceChildren(...map.data.words[meaning].slice(0, 20).flatMap(cells));
    tip.style.left = `${at[0] + 16 + tip.offsetWidth < map.width ? at[0] + 16 : Math.max(0, at[0] - 16 - tip.offsetWidth)}px`;
    tip.style.top = `${Math.max(0, Math.min(at[1] - 12, map.height - tip.offsetHeight))}px`;
  }
  function click(at, reach) {
    const { meaning, group } = under(at, reach);
    if (group) return map.fly({ centre: group.centre, zoom: Math.max(map.view.zoom, map.view.zoom < DISTRICTS ? 3.5 : 8) }, pick(group.members));
    if (meaning === undefined) return report(pick([]));
    const column = map.data.words[meaning].findIndex(Boolean);
    map.clicked = true;
    report({ ...pick([]), word: map.data.words[meaning][column], from: map.data.editions[column] });
  }

  const pointers = new Map();
  const place = (event) => [event.offsetX, event.offsetY];
  let travelled = 0;
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, place(event));
    travelled = pointers.size > 1 ? Infinity : 0;
    map.lasso = event.shiftKey || lasso.ariaPressed === "true" ? [] : null;
  };
  canvas.onpointermove = (event) => {
    const [last, at] = [pointers.get(event.pointerId), place(event)];
    if (!last) return hover(at);
    const [dx, dy] = [at[0] - last[0], at[1] - last[1]];
    const other = [...pointers.values()].find((point) => point !== last);
    pointers.set(event.pointerId, at);
    if ((travelled += Math.hypot(dx, dy)) < 5) return;
    if (map.lasso) return map.lasso.push(at), map.draw();
    const span = (point) => Math.max(1, Math.hypot(point[0] - other[0], point[1] - other[1]));
    if (other) zoom(span(at) / span(last), other);
    else if (map.flat || event.buttons !== 1) pan(dx, dy);
    else Object.assign(map.view, { turn: map.view.turn - dx / 160, tilt: map.view.tilt + dy / 160 });
    moved();
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    const loop = map.lasso;
    pointers.delete(event.pointerId);
    map.lasso = null;
    if (event.type === "pointercancel") return;
    if (travelled < 5) return click(place(event), event.pointerType === "touch" ? 20 : 9);
    if (!loop) return;
    lasso.ariaPressed = "false";
    report(pick([...map.screen.keys()].filter((i) => inside(map.screen[i], loop))));
  };
  canvas.onpointerleave = () => (tip.hidden = true);
  canvas.oncontextmenu = () => map.flat;
  canvas.onwheel = (event) => {
    event.preventDefault();
    zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.06 : event.ctrlKey ? 0.01 : 0.002)), place(event));
    moved();
  };
  canvas.onkeydown = (event) => {
    const steps = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] }[event.key];
    const factor = { "+": 1.4, "=": 1.4, "-": 1 / 1.4 }[event.key];
    if (!(steps || factor) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    steps ? pan(...steps) : zoom(factor);
    moved();
  };

  function save() {
    const picture = make("canvas", {});
    render(picture, 3);
    make("a", { href: picture.toDataURL(), download: "word-map.png" }).click();
  }
  const button = (text, title, onclick) => make("button", { title, onclick }, text);
  const lasso = button("Lasso", "Draw around meanings to list them. Shift and drag does the same.", () => (lasso.ariaPressed = String(lasso.ariaPressed !== "true")));
  const tools = make(
    "div",
    { className: "tools" },
    button("Whole space", "Zoom out", () => map.fly(whole(map))),
    button("Neighbourhood", "Zoom in on the marked word", () => map.fly({ centre: map.marked, zoom: CLOSE })),
    button("+", "Zoom in", () => map.fly({ zoom: Math.min(MOST_ZOOM, map.view.zoom * 1.8) })),
    button("−", "Zoom out", () => map.fly({ zoom: Math.max(0.5, map.view.zoom / 1.8) })),
    lasso,
    button("Save", "Save the picture as PNG", save),
  );
  parent.append(make("div", { className: "word-map" }, canvas, tools, tip));
  new ResizeObserver(map.draw).observe(canvas);
  return (canvas.map = map);
}

export default function ({ data: { dots, ...rest }, parentElement, setTriggerValue }) {
  const data = { ...JSON.parse(dots), ...rest };
  const map = parentElement.querySelector("canvas")?.map ?? create(parentElement);
  const before = map.data?.provisional === data.provisional ? map.data : null;
  Object.assign(map, { data, picked: data.picked, send: (change) => setTriggerValue("go", change) });
  if (before?.revision !== data.revision) load(map, data);

  // A word that has no dot of its own stands between its nearest meaning and the next ones.
  const near = data.mark.near.slice(0, data.mark.itself ? 1 : 5).map((meaning) => map.places[meaning]);
  map.marked = median(near).map((part, axis) => near[0][axis] + Math.max(-0.02, Math.min(0.02, (part - near[0][axis]) / 2)));

  // Our own reports come back late, and must not pull the map from under the hand.
  if (!before || (before.zoom !== data.zoom && !map.sent.includes(data.zoom))) {
    Object.assign(map, { view: viewAt(map, data.zoom), goal: null });
  }
  map.sent.splice(0, map.sent.indexOf(data.zoom) + 1);
  const asked = before ? before.mark.word !== data.mark.word && before.zoom === data.zoom && !map.clicked : data.mark.asked && !data.zoom;
  if (before?.mark.word !== data.mark.word) map.clicked = false;
  if (asked) map.fly({ centre: map.marked, zoom: Math.max(map.view.zoom, CLOSE) });
  else map.draw();
}
