// On a phone the chosen term's sentences stand below the list, so a tap on a term scrolls to them.
export default function () {
  const scroll = (event) => {
    if (event.target.closest(".st-key-panel-terms button.item") && matchMedia("(max-width: 640px)").matches) {
      document.querySelector(".st-key-chosen-term")?.scrollIntoView({ behavior: "smooth" });
    }
  };
  document.addEventListener("click", scroll);
  return () => document.removeEventListener("click", scroll);
}
