// The part of the plane that the chart shows, and where that lies on the canvas.

const MARGIN = { left: 52, right: 12, top: 8, bottom: 42 };

export class Frame {
  constructor(range, canvasWidth, canvasHeight) {
    Object.assign(this, range, { canvasWidth, canvasHeight, left: MARGIN.left, top: MARGIN.top });
    this.width = canvasWidth - MARGIN.left - MARGIN.right;
    this.height = canvasHeight - MARGIN.top - MARGIN.bottom;
    this.right = this.left + this.width;
    this.bottom = this.top + this.height;
  }

  across(x) {
    return this.left + ((x - this.x0) / (this.x1 - this.x0)) * this.width;
  }

  down(y) {
    return this.bottom - ((y - this.y0) / (this.y1 - this.y0)) * this.height;
  }

  /** The support and score under a pixel. */
  place([across, down]) {
    return [
      this.x0 + ((across - this.left) / this.width) * (this.x1 - this.x0),
      this.y0 + ((this.bottom - down) / this.height) * (this.y1 - this.y0),
    ];
  }

  holds(x, y) {
    return x >= this.x0 && x <= this.x1 && y >= this.y0 && y <= this.y1;
  }

  /** The range between two opposite corners, given in pixels. */
  between(corner, opposite) {
    const [[xA, yA], [xB, yB]] = [this.place(corner), this.place(opposite)];
    return { x0: Math.min(xA, xB), x1: Math.max(xA, xB), y0: Math.min(yA, yB), y1: Math.max(yA, yB) };
  }

  moved(across, down) {
    return this.between([this.left - across, this.top - down], [this.right - across, this.bottom - down]);
  }

  scaled(factor, [x, y]) {
    const about = (centre, edge) => centre + (edge - centre) * factor;
    return { x0: about(x, this.x0), x1: about(x, this.x1), y0: about(y, this.y0), y1: about(y, this.y1) };
  }
}

export function rangeUpTo(right, top) {
  return { x0: -0.015 * right, x1: 1.015 * right, y0: -0.025 * top, y1: 1.05 * top };
}

/** Round values from `low` to `high`, at most about `most` of them. */
export function ticks(low, high, most) {
  const rough = (high - low) / most;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find((multiple) => multiple * unit >= rough);
  const first = Math.ceil(Math.max(low, 0) / step);
  const length = Math.floor(high / step) - first + 1;
  return Array.from({ length }, (_, at) => Number(((first + at) * step).toPrecision(10)));
}
