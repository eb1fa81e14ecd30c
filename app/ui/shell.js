// Streamlit keeps the chosen theme under the path that the tab was loaded at. Copy it to every page's path.
export default function ({ data }) {
  const key = (path) => `stActiveTheme-${path}-v2`;
  const loaded = new URL(performance.getEntriesByType("navigation")[0].name).pathname;
  window.onpagehide = window.onblur = () => {
    const theme = localStorage.getItem(key(loaded));
    if (theme) for (const page of ["", ...data.pages]) localStorage.setItem(key(loaded.replace(/[^/]*$/, page)), theme);
  };
}
