// Draws HTML that markup.py escaped, and reports clicks on elements with a data-go attribute.
export default function ({ data, parentElement, setTriggerValue }) {
  let root = parentElement.querySelector(".panel");
  if (!root) {
    root = parentElement.appendChild(document.createElement("div"));
    root.className = "panel";
  }
  if (root.drawn !== data.html) {
    const scrolled = root.querySelector(".scroll")?.scrollTop;
    const focused = root.contains(document.activeElement) && document.activeElement.dataset.go;
    root.innerHTML = root.drawn = data.html;
    // Choosing from a list keeps the reader's place in it.
    const again = focused && [...root.querySelectorAll("[data-go]")].find((e) => e.dataset.go === focused);
    if (again) {
      again.focus({ preventScroll: true });
      root.querySelector(".scroll")?.scrollTo(0, scrolled);
    }
  }
  root.onclick = (event) => {
    const target = event.target.closest("[data-go]");
    if (target) {
      target.focus({ preventScroll: true });
      setTriggerValue("go", JSON.parse(target.dataset.go));
    }
  };
}
