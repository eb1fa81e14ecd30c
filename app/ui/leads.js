// Opens a menu of pages for the word that was clicked, in anything with a data-edition attribute.
function wordAt(holder, x, y) {
  if (holder.dataset.word) return holder.dataset.word;
  const selection = getSelection();
  if (!selection.isCollapsed) return selection.toString().trim().split(/\s+/).length <= 5 && selection.toString().trim();
  const node = selection.anchorNode;
  if (!holder.contains(node) || node.nodeType !== Node.TEXT_NODE) return null;
  if (node.parentElement.matches("mark")) return node.data;
  const range = document.createRange();
  for (const { segment, index, isWordLike } of new Intl.Segmenter([], { granularity: "word" }).segment(node.data)) {
    range.setStart(node, index);
    range.setEnd(node, index + segment.length);
    const hit = (box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;
    if (isWordLike && [...range.getClientRects()].some(hit)) return segment;
  }
  return null;
}

export default function ({ data, setTriggerValue }) {
  const make = (name, properties) => Object.assign(document.createElement(name), properties);
  const menu = document.querySelector(".leads") ?? make("div", { className: "leads", popover: "auto", role: "menu" });
  const app = document.querySelector(".stApp");
  if (!menu.isConnected) app.append(menu);
  app.leads = (event) => {
    const holder = event.target.closest("[data-edition]");
    const word = holder && !event.target.closest("[data-go]") && wordAt(holder, event.clientX, event.clientY);
    if (!word) return;
    const choose = (page) => () => {
      menu.hidePopover();
      setTriggerValue("go", { page, word, from: holder.dataset.edition });
    };
    const items = data.pages.map(([page, title]) => make("button", { textContent: title, role: "menuitem", onclick: choose(page) }));
    menu.replaceChildren(make("bdi", { textContent: word }), ...items);
    menu.showPopover();
    const box = holder.getBoundingClientRect();
    const [x, y] = holder.dataset.word ? [box.left, box.bottom + 4] : [event.clientX, event.clientY + 14];
    menu.style.left = `${Math.max(8, Math.min(x, innerWidth - menu.offsetWidth - 8))}px`;
    menu.style.top = `${Math.max(8, Math.min(y, innerHeight - menu.offsetHeight - 8))}px`;
    if (holder.dataset.word) items[0].focus();
  };
  app.listening ??= app.addEventListener("click", (event) => app.leads(event)) ?? true;
}
