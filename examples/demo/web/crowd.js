// The crowd on screen, with its goal, the ways that lead there, and the time that a step takes.
import * as THREE from 'three';
import { dots, Instances } from './instances.js';
import { flat, rod } from './markers.js';
import { grouped, showPanel } from './panels.js';

/** The browser's clock is coarse, so the time shown is the mean of this many steps. */
const timedSteps = 30;

/** By the library's status. The crowd then gets as near as it can. */
const obstacles = {
  unreachable: 'no way leads there',
  too_deep: 'in deep water',
  too_steep: 'on a cliff',
  in_prop: 'in a building',
};

function flag(colour) {
  const cloth = new THREE.Shape([[0, 1], [0.5, 0.84], [0, 0.68]].map((at) => new THREE.Vector2(...at)));
  const pole = rod(0xffffff);
  pole.scale.set(0.014, 1, 0.014);
  return new THREE.Group().add(pole, flat(new THREE.ShapeGeometry(cloth), colour));
}

export class Crowd extends THREE.Group {
  constructor(people, capacity) {
    super();
    this.people = people;
    this.bodies = new Instances({
      outline: [[0.3, 0], [0.24, 1.1], [0.08, 1.3], [0.21, 1.45], [0.2, 1.68], [0, 1.8]],
      sides: 6,
      colour: `local.y > 1.3 ? vec3(1.0, 0.9, 0.8)
               : mix(vec3(1.0, 0.25, 0.3), vec3(1.0, 0.82, 0.35), variety)`,
      capacity,
    });
    this.trails = dots('vec3(1.3)', 4000);
    this.flag = flag(0xff4a3d);
    this.add(this.bodies, this.trails, this.flag);
  }

  muster(count) {
    this.people.muster(count);
    this.times = [];
  }

  step(seconds, walker) {
    const start = performance.now();
    this.people.step(seconds, walker);
    this.times = [...this.times, performance.now() - start].slice(-timedSteps);
  }

  draw(withPanel, camera) {
    const { size, arrived, lost, goal, goalStatus, positions, trails } = this.people.state();
    this.bodies.showAt(positions);
    this.trails.showAt(trails);
    this.flag.position.copy(goal);
    this.flag.rotation.y = camera.bearing;
    this.flag.scale.setScalar(Math.max(4, camera.position.distanceTo(goal) / 22));

    const milliseconds = this.times.reduce((sum, time) => sum + time / this.times.length, 0);
    showPanel('crowd', withPanel && {
      Arrived: `${grouped(arrived)} of ${grouped(size)}`,
      ...(goalStatus !== 'ok' && { 'Goal out of reach': obstacles[goalStatus] ?? 'off the ground' }),
      ...(lost > 0 && { 'Looking for a way': grouped(lost) }),
      'A step, one thread': `${milliseconds.toFixed(2)} ms`,
    });
  }
}
