// An upright strip of the cloud, blended pixel by pixel. Thousands of calls to the canvas would take several frames.

export class Strip {
  /** From `left` to `right` in CSS pixels, as far as that is inside the frame. */
  constructor(frame, left, right) {
    const ratio = devicePixelRatio;
    const [start, end] = [Math.max(left, frame.left), Math.min(right, frame.right)].map((x) => Math.round(x * ratio));
    Object.assign(this, { frame, ratio, left: start, top: Math.round(frame.top * ratio) });
    this.image = end > start ? new ImageData(end - start, Math.max(Math.round(frame.height * ratio), 1)) : null;
  }

  /** Stamp each point that passes `test`, but no pixel twice: a large cloud then costs no more than its area. */
  addPoints(cloud, test, look, alpha) {
    if (!this.image) return;
    const { frame, ratio } = this;
    const { image } = look;
    look.pixels ??= image.getContext("2d").getImageData(0, 0, image.width, image.height);
    const columns = Math.ceil(frame.canvasWidth);
    const taken = new Uint8Array(columns * Math.ceil(frame.canvasHeight));
    for (let point = 0; point < cloud.x.length; point++) {
      const across = frame.across(cloud.x[point]);
      const left = Math.round((across - look.side / 2) * ratio) - this.left;
      if (left <= -look.pixels.width || left >= this.image.width) continue;
      if (!test(point) || !frame.holds(cloud.x[point], cloud.y[point])) continue;
      const down = frame.down(cloud.y[point]);
      const pixel = Math.floor(down) * columns + Math.floor(across);
      if (!taken[pixel]) this.blend(look.pixels, left, Math.round((down - look.side / 2) * ratio) - this.top, alpha);
      taken[pixel] = 1;
    }
  }

  blend({ data: marker, width: side }, left, top, alpha) {
    const { data, width, height } = this.image;
    for (let row = Math.max(-top, 0); row < Math.min(side, height - top); row++) {
      for (let column = Math.max(-left, 0); column < Math.min(side, width - left); column++) {
        const from = 4 * (row * side + column);
        if (!marker[from + 3]) continue;
        const to = 4 * ((top + row) * width + left + column);
        const over = marker[from + 3] * alpha;
        const both = over + data[to + 3] * (1 - over / 255);
        for (let hue = 0; hue < 3; hue++) data[to + hue] += ((marker[from + hue] - data[to + hue]) * over) / both;
        data[to + 3] = both;
      }
    }
  }

  /** It takes the place of what was there. */
  paint(pen) {
    if (this.image) pen.putImageData(this.image, this.left, this.top);
  }
}
