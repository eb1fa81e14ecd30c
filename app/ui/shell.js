// Streamlit keeps the chosen theme under the path that the tab was loaded at. Copy it to every page's path.
function shareTheme(pages) {
  const key = (path) => `stActiveTheme-${path}-v2`;
  const loaded = new URL(performance.getEntriesByType("navigation")[0].name).pathname;
  window.onpagehide = window.onblur = () => {
    const theme = localStorage.getItem(key(loaded));
    if (theme) for (const page of ["", ...pages]) localStorage.setItem(key(loaded.replace(/[^/]*$/, page)), theme);
  };
}

// A job that a page starts may stand below the fold. Bring it into view, once.
function showJobs() {
  for (const job of document.querySelectorAll('[class*="st-key-job-"]:has(.job)')) {
    job.shown ??= job.scrollIntoView({ block: "nearest" }) ?? true;
  }
}

// In a narrow window the sidebar covers the page, so choosing a page closes it.
function closeSidebar(event) {
  if (innerWidth >= 768 || !event.target.closest('[data-testid="stSidebarNavLink"]')) return;
  setTimeout(() => document.querySelector('[data-collapsed="false"] [data-testid="stSidebarCollapseButton"] button')?.click());
}

// Streamlit writes three history entries for one change of page, two with no query, and one for each zoom.
// Each takes the place of the one before, so that one press of Back returns to the last view.
function oneStepBack() {
  const view = (address) => address.pathname + address.search.replace(/&zoom=[^&]*/, "");
  history.pushState = (state, title, url) => {
    const replaces = !location.search || view(new URL(url, location.href)) === view(location);
    History.prototype[replaces ? "replaceState" : "pushState"].call(history, state, title, url);
  };
}

export default function ({ data }) {
  shareTheme(data.pages);
  oneStepBack();
  document.onclick = closeSidebar;
  const timer = setInterval(showJobs, 300);
  return () => clearInterval(timer);
}
