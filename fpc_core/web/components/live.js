// The live view's host in the dashboard. Cells come from the feed. The script runs only on a release.

import { LiveView } from "../live/view.js";

const KEY_PAUSE = 200; // A run of key presses is one step in the browser's history.
const LEAST_POLL = 80;
const RETRY = 2000;

class Host {
  waiting = "Cross-validating…";

  constructor(root) {
    this.view = new LiveView(root, this);
    this.wake = () => document.hidden || this.pollIn(0);
    document.addEventListener("visibilitychange", this.wake);
    root.addEventListener("focusout", () => this.unsent && this.send());
  }

  /** The page has run. */
  update({ data, setStateValue, setTriggerValue }) {
    if (data.table !== this.data?.table) this.view.table.reset();
    Object.assign(this, { data, setStateValue, setTriggerValue });
    for (const link of this.view.root.querySelectorAll("a[data-page]")) link.href = data.links[link.dataset.page];
    this.view.root.inert = data.isEarlier;
    this.view.explain(data.why);
    if (data.feed !== this.feed) {
      Object.assign(this, { feed: data.feed, next: null, isStopped: false });
      this.view.unload();
    } else if (this.isAnswered()) {
      this.follow();
    }
    this.pollIn(0);
  }

  /** A run that began before the latest move must not pull the slider back. */
  isAnswered() {
    return !this.isMoving && !this.unsent && (!this.sent || this.sent === this.data.heard);
  }

  follow() {
    if (!this.view.cloud) return;
    this.view.goTo(this.data.shown);
    this.view.complain(this.data.complaint);
  }

  moved() {
    Object.assign(this, { isMoving: true, isStopped: false });
    if (!this.view.isComplete()) this.pollIn(LEAST_POLL);
  }

  settled(setting, mayGoOn) {
    Object.assign(this, { isMoving: false, unsent: setting });
    clearTimeout(this.sending);
    if (mayGoOn) this.sending = setTimeout(() => this.send(), KEY_PAUSE);
    else this.send();
    this.pollIn(LEAST_POLL);
  }

  typed(name, value) {
    this.settled({ ...this.view.setting(), [name]: value });
  }

  send() {
    clearTimeout(this.sending);
    this.sent = `${Math.random()}`;
    this.setStateValue("setting", { ...this.unsent, id: this.sent });
    this.unsent = null;
  }

  opened(page) {
    this.setTriggerValue("page", page);
  }

  /** An earlier appointment stands. */
  pollIn(delay) {
    const at = performance.now() + delay;
    if (this.isClosed || (this.due !== undefined && this.due <= at)) return;
    clearTimeout(this.polling);
    this.due = at;
    if (!this.isAsking) this.polling = setTimeout(() => this.poll(), delay);
  }

  async poll() {
    const { feed, view } = this;
    Object.assign(this, { isAsking: true, due: undefined });
    const answer = await fetched(new URL(`${feed}?${this.query()}`, location.href));
    let wait = null;
    if (answer === null) wait = RETRY;
    else if (feed === this.feed && !this.isClosed) wait = answer.refusal ? view.complain(answer.refusal) : this.take(answer);
    const due = this.due;
    Object.assign(this, { isAsking: false, due: undefined });
    if (due !== undefined) this.pollIn(Math.max(due - performance.now(), 0));
    // A hidden tab stops asking once its own cell is there, and so ends its work.
    if (Number.isFinite(wait) && !(document.hidden && view.isComplete())) this.pollIn(wait);
  }

  query() {
    const { support, delta } = this.view.cloud ? this.view.at : this.data.shown;
    const query = new URLSearchParams({ min_support: support.key, delta: delta.key });
    if (this.next !== null) query.set("from", this.next);
    if (this.isStopped || this.data.isEarlier) query.set("stopped", "");
    return query;
  }

  take({ scene, pieces, next, work, problem, wait }) {
    const { view, waiting } = this;
    this.next = next;
    if (scene) view.load(scene);
    const isSettled = !scene && view.isComplete() && !pieces.some(([name]) => name.startsWith("chance"));
    view.receive(pieces);
    this.waiting = problem || (this.isStopped ? "Cross-validating: cancelled." : "Cross-validating…");
    if (scene) {
      this.isMoving = false;
      this.follow();
    } else if (isSettled) {
      view.showSliders();
    } else if (pieces.length || waiting !== this.waiting) {
      view.render();
    }
    const act = () => {
      this.isStopped = !this.isStopped;
      this.pollIn(0);
    };
    view.showWork(this.isStopped ? { text: "", action: "Run again", act } : work && { ...work, action: "Cancel", act });
    return wait;
  }

  close() {
    this.isClosed = true;
    clearTimeout(this.polling);
    clearTimeout(this.sending);
    document.removeEventListener("visibilitychange", this.wake);
    this.view.close();
  }
}

/** Null while the server is out of reach, which Streamlit itself says. */
async function fetched(address) {
  try {
    const response = await fetch(address);
    return response.ok ? await response.json() : { refusal: await response.text() };
  } catch {
    return null;
  }
}

export default function (component) {
  const root = component.parentElement.querySelector(".live");
  root.host ??= new Host(root);
  root.host.update(component);
  // Streamlit also calls this for a run that a newer one overtook, while the view stays.
  return () => setTimeout(() => root.isConnected || root.host.close());
}
