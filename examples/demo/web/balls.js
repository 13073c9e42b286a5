// The balls on screen, and the path that the newest has taken.
import * as THREE from 'three';
import { dots, Instances } from './instances.js';
import { Label } from './labels.js';
import { vector } from './markers.js';
import { pace, showPanel } from './panels.js';

const mostDots = 600;
const dotGap = 1.2;

export class Balls extends THREE.Group {
  constructor(balls, capacity, radius) {
    super();
    this.balls = balls;
    const outline = Array.from({ length: 13 }, (_, ring) =>
      [radius * Math.sin(ring * Math.PI / 12), -radius * Math.cos(ring * Math.PI / 12)]);
    this.spheres = new Instances({ outline, sides: 20, colour: 'vec3(1.1, 0.3, 0.9)', capacity });
    this.trail = dots('vec3(1.1, 0.4, 0.9)', mostDots);
    this.label = new Label('Ball', '#ff9bea', 'above');
    this.add(this.spheres, this.trail);
    this.path = [];
  }

  throwAt(from, target) {
    this.isInRange = this.balls.throwAt(from, target);
    this.path = [from];
  }

  removeAll() {
    this.balls.clear();
    this.path = [];
  }

  step(seconds) {
    this.balls.step(seconds);
    const newest = this.balls.states().at(-1);
    if (newest && this.path.length < mostDots && this.path.at(-1).distanceTo(newest.position) > dotGap) {
      this.path.push(vector(newest.position));
    }
  }

  draw(withPanel, camera) {
    const states = this.balls.states();
    this.spheres.showAt(states.flatMap(({ position }) => [...vector(position)]));
    this.trail.showAt(this.path.slice(3).flatMap((point) => [...point])); // Clear of the walker's head.
    const newest = states.at(-1);
    this.label.show(withPanel && newest?.position, camera);
    showPanel('ball', withPanel && newest && {
      Ball: newest.isOffTheMap ? 'off the map' : newest.phase,
      ...(!this.isInRange && { Target: 'too far to throw' }),
      ...(!newest.isOffTheMap && { Speed: pace(newest.speed) }),
      Bounces: this.balls.bounces(),
    });
  }
}
