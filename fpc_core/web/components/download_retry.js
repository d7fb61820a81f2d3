// Streamlit gives a download that is made on the click a new id in every run, and refuses a click that
// carries the old one. It has no hook for that, so this watches for its error and clicks once more.

if (!window.downloadRetries) {
  const PAUSE_MS = 300;
  const SAME_CLICK_MS = 10000;
  const isRedrawing = () => document.querySelector(".stApp")?.dataset.testScriptState === "running";
  const retries = (window.downloadRetries = new WeakMap());

  const retry = (download) => {
    if (isRedrawing()) return setTimeout(retry, PAUSE_MS, download);
    const buttons = Array.from(download.querySelectorAll("button"));
    buttons.find((button) => button.offsetParent)?.click();
  };

  new MutationObserver((changes) => {
    for (const node of changes.flatMap((change) => Array.from(change.addedNodes))) {
      if (node.dataset?.testid !== "stDownloadButtonError" || !node.parentElement) continue;
      const download = node.parentElement;
      if (Date.now() > (retries.get(download) ?? 0) + SAME_CLICK_MS) {
        retries.set(download, Date.now());
        setTimeout(retry, PAUSE_MS, download);
      }
    }
  }).observe(document.body, { childList: true, subtree: true });
}
