// Paints the word map on a canvas. A view is {centre, zoom, turn, tilt}; places lie within about 1 of the origin.
const AMBER = "#fbbf24";
const DISTRICTS = 1.7; // the zoom at which districts are named instead of regions
const TRANSLATIONS = 7; // and at which a label gains its other languages

// The screen's right, down and depth, as directions in the map.
function axes({ turn, tilt }) {
  const [c, s, ct, st] = [Math.cos(turn), Math.sin(turn), Math.cos(tilt), Math.sin(tilt)];
  return [[c, 0, s], [s * st, ct, -c * st], [-s * ct, st, c * ct]];
}

// Pixels for a unit, across and down. A flat map is stretched a little to fill its frame.
function scales({ width, height, extent, flat, view }) {
  const [across, down] = [width / extent[0], height / extent[1]].map((scale) => 0.46 * scale);
  const least = flat ? Math.min(across, down) : 0.55 * Math.min(width, height);
  return [across, down].map((scale) => view.zoom * (flat ? Math.min(scale, 1.8 * least) : least));
}

function projector(map) {
  const [directions, [across, down]] = [axes(map.view), scales(map)];
  return (place) => {
    const [x, y, depth] = directions.map((axis) => axis.reduce((sum, part, i) => sum + part * (place[i] - map.view.centre[i]), 0));
    return [map.width / 2 + x * across, map.height / 2 + y * down, depth];
  };
}

// Sets `map.screen` (each meaning's pixel) and `map.targets` (the labels that take a click).
function paint(map, pen) {
  const { data, width, height, ink, paper, view } = map;
  const project = projector(map);
  const screen = (map.screen = map.places.map(project));
  const colour = (meaning) => data.palette[data.levels[0].of[meaning] % data.palette.length];
  const picked = new Set(map.picked);
  const visible = [...screen.keys()].filter((i) => Math.abs(screen[i][0] - width / 2) < width / 2 + 9 && Math.abs(screen[i][1] - height / 2) < height / 2 + 9);
  const radius = (i) => (1.3 + 0.38 * Math.log(data.counts[i] + 1)) * view.zoom ** 0.22 * Math.min(1, 0.35 + width / 1100);
  const circle = (x, y, r) => (pen.beginPath(), pen.arc(x, y, r, 0, 2 * Math.PI));

  pen.fillStyle = paper;
  pen.fillRect(0, 0, width, height);
  for (const i of visible) {
    const depth = map.flat ? 1 : Math.max(0.25, Math.min(1, 0.75 - screen[i][2] * view.zoom ** 0.5));
    pen.globalAlpha = picked.has(i) ? 1 : (picked.size ? 0.22 : 0.62) * depth;
    pen.fillStyle = colour(i);
    circle(screen[i][0], screen[i][1], radius(i));
    pen.fill();
  }
  Object.assign(pen, { globalAlpha: 1, textAlign: "center", textBaseline: "middle", lineJoin: "round" });

  // Labels are placed in order of importance, and one that would cover another is left out.
  const taken = [...map.covered];
  map.targets = [];
  const font = (size, weight) => (pen.font = `${weight} ${size}px ${map.font}`);
  const claim = (x, y, w, h, gap = 0) => {
    const box = { left: x - w / 2, right: x + w / 2, top: y - h / 2, bottom: y + h / 2 };
    const covers = (other) => box.left - gap < other.right && other.left < box.right + gap && box.top - gap / 2 < other.bottom && other.top < box.bottom + gap / 2;
    if (box.left < 0 || box.right > width || box.top < 0 || box.bottom > height || taken.some(covers)) return null;
    taken.push(box);
    return box;
  };
  const write = (text, x, y, fill) => {
    Object.assign(pen, { strokeStyle: paper, lineWidth: 3.5, fillStyle: fill });
    pen.strokeText(text, x, y);
    pen.fillText(text, x, y);
  };
  const widest = (lines) => Math.max(0, ...lines.map((line) => pen.measureText(line).width));

  const [markX, markY] = project(map.marked);
  Object.assign(pen, { strokeStyle: AMBER, lineWidth: 1.6 });
  for (const i of data.mark.near) circle(screen[i][0], screen[i][1], radius(i) + 2.5), pen.stroke();
  font(15, 700);
  const chip = claim(markX, markY - 11, pen.measureText(data.mark.word).width + 14, 36);
  if (chip) {
    pen.fillStyle = AMBER;
    circle(markX, markY, 5.5);
    pen.roundRect(chip.left, chip.top, chip.right - chip.left, 21, 5);
    pen.fill();
    pen.fillStyle = "#1f2a2e";
    pen.fillText(data.mark.word, markX, chip.top + 11);
  }
  if (chip && view.zoom > DISTRICTS) paintTranslations(map, pen, markX, markY, claim, font);

  const small = width < 500;
  if (view.zoom < TRANSLATIONS) {
    const level = view.zoom < DISTRICTS ? 0 : 1;
    // Each gets its whole name if that fits, and failing that its first word.
    const named = new Set();
    for (const [group, words] of [small ? 1 + level : 3, 1].flatMap((words) => map.groups[level].map((group) => [group, words]))) {
      const [x, y] = project(group.centre);
      if (named.has(group) || x < 0 || x > width) continue;
      const text = [group.name[0], group.name.slice(1, words).join(" · ")].filter(Boolean);
      const size = small ? 13 : level ? 14 : 15;
      font(size, 700);
      const w = Math.max(widest(text.slice(0, 1)), (font(size - 2.5, 600), widest(text.slice(1))));
      const h = text.length * size;
      const box = [0, 12, -12, 24, -24].reduce((found, shift) => found ?? claim(Math.max(w / 2 + 2, Math.min(x, width - w / 2 - 2)), y + shift, w, h, 3), null);
      if (!box) continue;
      named.add(group);
      map.targets.push({ ...box, group });
      const fill = `color-mix(in srgb, ${colour(group.members[0])} 55%, ${ink})`;
      text.forEach((line, row) => (font(row ? size - 2.5 : size, row ? 600 : 700), write(line, box.left + w / 2, box.top + size * (row + 0.5), fill)));
    }
  }

  if (view.zoom > 1.25 || screen.length < 300 || picked.size) {
    const shown = new Set(visible);
    const order = [...map.picked, ...data.mark.near, ...(view.zoom > 1.25 || screen.length < 300 ? visible : [])];
    for (const i of [...new Set(order)].filter((i) => shown.has(i)).slice(0, 900)) {
      if (data.mark.itself && i === data.mark.near[0]) continue;
      const [first, ...others] = data.words[i].filter(Boolean);
      const more = view.zoom < TRANSLATIONS ? [] : [...new Set(others)].slice(0, Math.round(view.zoom / 3.5));
      const w = Math.max((font(11, 400), widest(more)), (font(12.5, more.length ? 600 : 400), widest([first])));
      const [x, y] = [screen[i][0], screen[i][1] + radius(i) + 8];
      const box = claim(x, y + 6 * more.length, w, 13 + 12 * more.length, view.zoom < 4 ? 12 : 4);
      if (!box) continue;
      map.targets.push({ ...box, meaning: i });
      write(first, x, y, ink);
      font(11, 400);
      more.forEach((word, row) => write(word, x, y + 13 + 12 * row, `color-mix(in srgb, ${ink} 65%, ${paper})`));
    }
  }

  if (map.lasso?.length) {
    pen.beginPath();
    for (const [x, y] of map.lasso) pen.lineTo(x, y);
    Object.assign(pen, { strokeStyle: ink, fillStyle: "#0f9d8f22", lineWidth: 1 });
    pen.closePath(), pen.fill(), pen.stroke();
  }
}

// The marked word's translations, as a card in a corner with a line to its dot.
function paintTranslations(map, pen, x, y, claim, font) {
  const rows = map.data.mark.translations.slice(0, Math.min(20, map.height / 17 - 5));
  if (!rows.length) return;
  const column = (at, size, weight) => (font(size, weight), Math.max(...rows.map((row) => pen.measureText(row[at]).width)));
  const [names, words] = [column(0, 11, 400), column(1, 13, 600)];
  const [w, h] = [names + words + 26, 17 * rows.length + 10];
  const box = [w / 2 + 6, map.width - w / 2 - 6].reduce((found, at) => found ?? claim(at, map.height - h / 2 - 6, w, h), null);
  if (!box) return;
  pen.beginPath();
  pen.moveTo(x, y);
  pen.lineTo(box.left < x ? box.right - 2 : box.left + 2, box.top + 2);
  Object.assign(pen, { strokeStyle: AMBER, lineWidth: 1.2, fillStyle: map.paper });
  pen.roundRect(box.left, box.top, w, h, 6);
  pen.fill(), pen.stroke();
  pen.textAlign = "left";
  rows.forEach(([language, word], row) => {
    font(11, 400), (pen.fillStyle = `color-mix(in srgb, ${map.ink} 65%, ${map.paper})`);
    pen.fillText(language, box.left + 8, box.top + 14 + 17 * row);
    font(13, 600), (pen.fillStyle = map.ink);
    pen.fillText(word, box.left + names + 18, box.top + 14 + 17 * row);
  });
  pen.textAlign = "center";
}
