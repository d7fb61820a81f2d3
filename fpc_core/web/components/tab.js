// What the server cannot see of a browser tab: text that is not sent yet, double clicks, Back, idle hours.

const DOWNLOAD = ".stDownloadButton button";
const BUTTON = `.stButton button, ${DOWNLOAD}`;
const ACTION = `${BUTTON}, [data-testid=stPageLink-NavLink]`;
const DOUBLE_CLICK_MS = 500;
const DOUBLE_CLICK_PIXELS = 10;
const CHECK_MS = 5000;
const RENEW_MS = 30 * 60 * 1000;

const pause = () => new Promise((wake) => setTimeout(wake, 25));
const isRunning = () => document.querySelector(".stApp").dataset.testScriptState !== "notRunning";
const isWorking = () => Boolean(document.querySelector(".stProgress"));
const namesakes = (label) =>
  [...document.querySelectorAll(ACTION)].filter((action) => action.textContent === label && action.checkVisibility());

function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * A button acts on the values of the run that drew it. So a click after typing, and any download,
 * waits until the server has answered a question that was sent after all else.
 */
function holdClicks(tab) {
  let [hasTyped, held, last] = [false, 0, Promise.resolve()];
  const mustWait = (action) => hasTyped || held > 0 || action.matches(DOWNLOAD);

  async function repeat(label, place, refusals) {
    await pause();
    const asked = `${Math.random()}`;
    tab.setStateValue("asked", asked);
    const found = () => namesakes(label)[place];
    // Long work may have to end before the button is back. A later click gives up on that.
    while (tab.data.answered !== asked || isRunning() || (!found() && isWorking() && held === 1)) await pause();
    if (tab.data.refusals === refusals) found()?.click();
  }

  listen("input", () => (hasTyped = true));
  // The field keeps the focus until the click, or its run could move the button from under the pointer.
  listen("mousedown", (event) => hasTyped && event.target.closest(ACTION) && event.preventDefault());
  listen("click", (event) => {
    const action = event.target.closest(ACTION);
    if (!action || !event.isTrusted || event.ctrlKey || event.metaKey) return;
    if (event.detail > 1 && action.matches(BUTTON)) return swallow(event);
    if (!mustWait(action)) return;
    swallow(event);
    const click = [action.textContent, namesakes(action.textContent).indexOf(action), tab.data.refusals];
    if (document.activeElement !== action) document.activeElement.blur();
    hasTyped = false;
    document.body.classList.toggle("is-holding", ++held > 0);
    last = last.then(() => repeat(...click)).finally(() => document.body.classList.toggle("is-holding", --held > 0));
  });
}

/** Plotly selects the point that was last under the pointer, and a second click takes the selection back. */
function steadyCharts() {
  let before = { timeStamp: -Infinity };
  const press = (event) => {
    if (!event.target.matches(".nsewdrag")) return;
    const { clientX, clientY } = event.changedTouches?.[0] ?? event;
    const isNear = Math.hypot(clientX - before.clientX, clientY - before.clientY) < DOUBLE_CLICK_PIXELS;
    if (isNear && event.timeStamp - before.timeStamp < DOUBLE_CLICK_MS) return event.stopImmediatePropagation();
    before = { clientX, clientY, timeStamp: event.timeStamp };
    // A finger moves no pointer before it lands. Leaving first drops a hover that Plotly has put off,
    // which would come due during the press and clear the point.
    for (const type of ["mouseout", "mousemove"])
      event.target.dispatchEvent(new MouseEvent(type, { clientX, clientY, bubbles: true }));
  };
  listen("mousedown", press);
  listen("touchstart", press);
}

/** A session holds what its pages drew. So when files are forgotten or expire, the browser's tabs start new ones. */
function followFiles(tab) {
  const others = new BroadcastChannel("fpc-forgotten");
  others.onmessage = () => location.reload();
  let [forgotten, usedAt, renewedAt] = [];
  setInterval(() => tab.data.keptSeconds && Date.now() > usedAt + 1000 * tab.data.keptSeconds && location.reload(), CHECK_MS);
  tab.hasRun = async () => {
    usedAt = Date.now();
    if (usedAt > (renewedAt ??= usedAt) + RENEW_MS) {
      renewedAt = usedAt;
      fetch("_stcore/health").catch(() => (renewedAt = 0)); // Its answer renews the cookie.
    }
    if (tab.data.forgotten > (forgotten ??= tab.data.forgotten)) {
      while (isRunning()) await pause();
      others.postMessage(null);
      location.reload();
    }
  };
}

/** The run that Streamlit asks for on Back must carry the step, or the server puts the old address back. */
function tellSteps(tab) {
  const tell = () => tab.setStateValue("step", `${Math.random()}`);
  // Chromium calls the listeners of `popstate` in the order they came, so Streamlit's first. This event is earlier.
  if (window.navigation)
    window.navigation.addEventListener("currententrychange", (event) => event.navigationType === "traverse" && tell());
  else listen("popstate", tell);
}

/** `st.switch_page` adds the new parameters to the history, then the new page. One click should be one step. */
function joinSteps() {
  const push = history.pushState.bind(history);
  let hasPushed = false;
  for (const type of ["click", "keydown", "popstate"]) listen(type, () => (hasPushed = false));
  history.pushState = (state, title, address) => {
    if (hasPushed && new URL(address, location.href).pathname !== location.pathname) history.replaceState(state, title, address);
    else push(state, title, address);
    hasPushed = true;
  };
}

/** Ahead of Streamlit's own listeners. */
function listen(type, listener) {
  window.addEventListener(type, listener, { capture: true });
}

export default function ({ data, setStateValue }) {
  if (!window.fpcTab) {
    const tab = (window.fpcTab = {});
    holdClicks(tab);
    steadyCharts();
    followFiles(tab);
    tellSteps(tab);
    joinSteps();
  }
  Object.assign(window.fpcTab, { data, setStateValue }).hasRun();
}
