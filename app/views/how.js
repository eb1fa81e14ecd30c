// Plays the frames in a .training element. Each label takes the nearest free place above or below its dot.
const LINE = 18; // pixels

function draw(root) {
  const frame = JSON.parse(root.dataset.frames)[root.querySelector("input").value];
  const stage = root.querySelector(".stage");
  const [width, height] = [stage.clientWidth, stage.clientHeight];
  const taken = [];
  root.querySelector("output").textContent = frame.caption;
  stage.querySelectorAll("bdi").forEach((label, word) => {
    const [x, y] = [10 + frame.x[word] * (width - 20), 2 * LINE + frame.y[word] * (height - 4 * LINE)];
    const size = label.offsetWidth;
    const left = x + size + 8 < width ? x + 8 : Math.max(0, x - size - 8);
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
