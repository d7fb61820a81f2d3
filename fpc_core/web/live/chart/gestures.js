// What the mouse, a finger and the keyboard do on the scatter.

const LEAST_DRAG = 5;
const PAN_STEP = 40;

export class Gestures {
  /** `view` hears of it through `hover(point)`, `choose(point)`, `enclose(corners)`, `step(by)` and `clear()`. */
  constructor(parts, chart, view) {
    Object.assign(this, { parts, chart, view, path: null });
    const { plot, tools, fit } = parts;
    for (const button of tools.children) {
      button.onclick = () => this.use(this.tool === button.value ? "" : button.value);
    }
    // On a touch screen no tool is on at first, so that a swipe scrolls the page.
    this.use(matchMedia("(pointer: coarse)").matches ? "" : "zoom");
    fit.onclick = () => (chart.range ? chart.zoom(null) : chart.fitPatterns());
    plot.onpointerdown = (event) => this.press(event);
    plot.onpointermove = (event) => this.move(event);
    plot.onpointerup = (event) => this.release(event);
    plot.onpointercancel = () => this.drop();
    plot.onpointerleave = (event) => event.pointerType === "mouse" && view.hover(-1);
    plot.ondblclick = () => chart.zoom(null);
    plot.onkeydown = (event) => this.key(event);
  }

  use(tool) {
    this.tool = this.parts.plot.dataset.tool = tool;
    for (const button of this.parts.tools.children) button.setAttribute("aria-pressed", button.value === tool);
  }

  pixel(event) {
    const box = this.parts.plot.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  }

  press(event) {
    if (event.button !== 0 || !event.isPrimary || !this.chart.frame) return;
    this.parts.plot.setPointerCapture(event.pointerId);
    Object.assign(this, { path: [this.pixel(event)], isDrag: false, startFrame: this.chart.frame });
  }

  move(event) {
    const { chart, path } = this;
    const here = this.pixel(event);
    if (!chart.frame || !event.isPrimary) return;
    if (!path) return this.view.hover(chart.pointNear(here, 10));
    const [across, down] = [here[0] - path[0][0], here[1] - path[0][1]];
    path.push(here);
    this.isDrag ||= Math.hypot(across, down) > LEAST_DRAG;
    if (!this.isDrag || !this.tool) return;
    this.view.hover(-1);
    if (this.tool === "pan") return chart.zoom(this.startFrame.moved(across, down));
    chart.sketch = this.tool === "lasso" ? path : boxCorners(path[0], here);
    chart.paint();
  }

  release(event) {
    const { chart, path, isDrag } = this;
    if (!path || !event.isPrimary) return;
    const here = this.pixel(event);
    this.drop();
    if (!isDrag) {
      const point = chart.pointNear(here, event.pointerType === "mouse" ? 10 : 24);
      this.view.hover(point);
      this.view.choose(point);
    } else if (this.tool === "lasso") {
      this.view.enclose(path.map((corner) => chart.frame.place(corner)));
    } else if (this.tool === "zoom" && here.every((end, axis) => Math.abs(end - path[0][axis]) > LEAST_DRAG)) {
      chart.zoom(chart.frame.between(path[0], here));
    }
  }

  drop() {
    this.path = this.chart.sketch = null;
    this.chart.paint();
  }

  key(event) {
    const { chart, view } = this;
    const { frame } = chart;
    if (!frame || event.ctrlKey || event.metaKey || event.altKey) return;
    const centre = chart.shown.ring ?? [(frame.x0 + frame.x1) / 2, (frame.y0 + frame.y1) / 2];
    const arrow = (across, down, by) =>
      event.shiftKey ? chart.zoom(frame.moved(across * PAN_STEP, down * PAN_STEP)) : view.step(by);
    const action = {
      ArrowRight: () => arrow(-1, 0, 1),
      ArrowLeft: () => arrow(1, 0, -1),
      ArrowDown: () => arrow(0, -1, 1),
      ArrowUp: () => arrow(0, 1, -1),
      "+": () => chart.zoom(frame.scaled(2 / 3, centre)),
      "-": () => chart.zoom(frame.scaled(3 / 2, centre)),
      0: () => chart.zoom(null),
      Enter: () => view.enclose(boxCorners([frame.x0, frame.y0], [frame.x1, frame.y1])),
      Escape: () => view.clear(),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }
}

function boxCorners([left, top], [right, bottom]) {
  return [[left, top], [right, top], [right, bottom], [left, bottom]];
}
