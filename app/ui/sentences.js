// On a narrow screen the evidence stands under the list that chooses it, so a choice scrolls there.
export default function () {
  const reveal = (event) => {
    if (!event.target.closest("[data-go]")?.closest(".reveals")) return;
    const column = document.querySelector(".st-key-evidence")?.closest('[data-testid="stColumn"]');
    column?.scrollTo(0, 0);
    if (column && getComputedStyle(column).position !== "sticky") column.scrollIntoView();
  };
  document.addEventListener("click", reveal);
  return () => document.removeEventListener("click", reveal);
}
