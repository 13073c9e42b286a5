// Words that follow a point of the scene.
import { vector } from './markers.js';

export class Label {
  /** `side` is 'right', 'left' or 'above'. Near an edge of the picture, right and left may swap. */
  constructor(textContent, color, side = 'right') {
    this.side = side;
    this.element = Object.assign(document.createElement('span'), { textContent, hidden: true });
    this.element.style.color = color;
    document.getElementById('labels').append(this.element);
  }

  /** Hides it without a point. */
  show(point, camera) {
    if (!point) {
      this.element.hidden = true;
      return;
    }
    const { x, y, z } = vector(point).project(camera);
    const inwards = x > 0 ? 'left' : 'right';
    this.element.hidden = Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) > 1;
    this.element.className = this.side !== 'above' && Math.abs(x) > 0.22 ? inwards : this.side;
    Object.assign(this.element.style, { left: `${50 + 50 * x}%`, top: `${50 - 50 * y}%` });
  }
}
