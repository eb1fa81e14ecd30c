// Lights a word's partners. On a touch screen the first tap only lights them, and the second is the click.
function light(word) {
  const partners = word?.dataset.partners?.split(" ") ?? [];
  for (const other of document.querySelectorAll(".aligned .word")) {
    other.classList.toggle("pointed", other.dataset.number === word?.dataset.number);
    other.classList.toggle("lit", partners.includes(other.dataset.number));
  }
}

export default function () {
  const listening = new AbortController();
  const on = (name, act) =>
    document.addEventListener(name, (event) => act(event.target.closest?.(".aligned .word"), event), {
      capture: true,
      signal: listening.signal,
    });
  let firstTap = false;
  on("pointerover", (word, event) => event.pointerType === "mouse" && light(word));
  on("focusin", (word) => word && light(word));
  on("pointerdown", (word, event) => {
    firstTap = event.pointerType !== "mouse" && !word?.matches(".pointed");
  });
  on("click", (word, event) => {
    if (firstTap) light(word);
    if (firstTap && word) event.stopPropagation();
    firstTap = false;
  });
  return () => listening.abort();
}
