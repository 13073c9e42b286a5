// Ten thousand characters, each with the player's own controller, and the time that they take.
import { Instances } from './instances.js';
import { grouped, showPanel } from './panels.js';

const crowdSize = 10000;
/** The browser's clock is coarse, so the time shown is the mean of this many steps. */
const timedSteps = 30;

export class Crowd extends Instances {
  constructor(people) {
    super({
      outline: [[0.3, 0], [0.24, 1.1], [0.08, 1.3], [0.21, 1.45], [0.2, 1.68], [0, 1.8]],
      sides: 6,
      colour: `local.y > 1.3 ? vec3(1.0, 0.9, 0.8)
               : mix(vec3(1.0, 0.25, 0.3), vec3(1.0, 0.82, 0.35), variety)`,
      capacity: crowdSize,
    });
    this.people = people;
    this.dismiss();
  }

  release(around) {
    this.people.release(crowdSize, around);
    this.times = [];
  }

  dismiss() {
    this.people.release(0, this.position);
    this.times = [];
  }

  step(seconds) {
    if (this.people.size() > 0) {
      this.people.steer(seconds);
      const start = performance.now();
      this.people.move(seconds);
      this.times = [...this.times, performance.now() - start].slice(-timedSteps);
    }
  }

  draw() {
    const count = this.people.size();
    this.feet.array.set(this.people.positions());
    this.show(count);
    const milliseconds = this.times.reduce((sum, time) => sum + time, 0) / this.times.length;
    showPanel('crowd', this.times.length === 0 ? null : {
      'Crowd step': `${milliseconds.toFixed(2)} ms`,
      Characters: grouped(count),
      'Each, one thread': `${Math.round(milliseconds * 1e6 / count)} ns`,
    });
  }
}
