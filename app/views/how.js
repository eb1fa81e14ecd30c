// Plays the frames in a .training element. Each label takes the nearest free place beside its group of dots.
const LINE = 18; // pixels

function draw(root) {
  const frame = JSON.parse(root.dataset.frames)[root.querySelector("input").value];
  const stage = root.querySelector(".stage");
  const [width, height] = [stage.clientWidth, stage.clientHeight];
  const dots = frame.x.map((x, word) => [10 + x * (width - 20), 2 * LINE + frame.y[word] * (height - 4 * LINE)]);
  const taken = [];
  root.querySelector("output").textContent = frame.caption;
  stage.querySelectorAll("bdi").forEach((label, word) => {
    const [x, y] = dots[word];
    const size = label.offsetWidth;
    const near = dots.filter((dot) => Math.hypot(dot[0] - x, dot[1] - y) < 1.5 * LINE).map((dot) => dot[0]);
    const right = Math.max(...near) + 8;
    const left = right + size < width ? right : Math.max(0, Math.min(...near) - size - 8);
    const free = (top) =>
      top >= 0 && top <= height - LINE &&
      taken.every((box) => Math.abs(box.top - top) >= LINE || box.left >= left + size + 4 || left >= box.right + 4);
    const tops = Array.from({ length: height }, (_, n) => y - LINE / 2 + (n % 2 ? n + 1 : -n));
    const top = tops.find(free);
    label.style.visibility = top === undefined ? "hidden" : "";
    if (top !== undefined) taken.push({ left, right: left + size, top });
    label.style.translate = `${left}px ${top ?? y}px`;
    label.previousSibling.style.translate = `${x}px ${y}px`;
  });
}

function start(root) {
  const slider = root.querySelector("input");
  const step = () => {
    draw(root);
    if (slider.value !== slider.max) root.timer = setTimeout(() => (slider.stepUp(), step()), 650);
  };
  slider.oninput = () => (clearTimeout(root.timer), draw(root));
  root.querySelector("button").onclick = () => {
    clearTimeout(root.timer);
    slider.value = slider.value === slider.max ? 0 : slider.valueAsNumber + 1;
    step();
  };
  root.onpointerdown = root.onkeydown = () => root.classList.add("moving");
  new ResizeObserver(() => draw(root)).observe(root);
}

export default function () {
  const look = () => {
    const root = document.querySelector(".training");
    if (root) root.started ??= start(root) ?? true;
  };
  const observer = new MutationObserver(look);
  observer.observe(document.body, { childList: true, subtree: true });
  look();
  return () => observer.disconnect();
}
