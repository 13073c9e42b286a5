// The props on screen, each in the very shape that things collide with.
import * as THREE from 'three';
import { solid } from './atmosphere.js';

const box = new THREE.BoxGeometry(2, 2, 2);
const cylinder = new THREE.CylinderGeometry(1, 1, 2, 20);

// A shape runs from −1 to 1 on each axis, and its lower half is mostly foundations.
const plaster = 'vec3(0.84, 0.81, 0.75)';
const walls = solid(/* glsl */ `
  abs(local.y - 0.68) < 0.11 && abs(fract((abs(local.x) > 0.999 ? local.z : 1.5 * local.x + 0.5)) - 0.5) < 0.15
    ? vec3(0.22, 0.29, 0.37) : ${plaster}`);
const roof = solid(`normal.y > 0.3 ? vec3(0.68, 0.33, 0.24) : ${plaster}`);
const tower = solid('vec3(0.72, 0.69, 0.65) * (0.94 + 0.06 * step(0.5, fract(9.0 * local.y)))');

export class Village extends THREE.Group {
  rebuild(buildings) {
    this.clear();
    for (const { isBox, isRoof, centre, halfSize, rotation } of buildings) {
      const mesh = isBox ? new THREE.Mesh(box, isRoof ? roof : walls) : new THREE.Mesh(cylinder, tower);
      mesh.position.copy(centre);
      mesh.quaternion.fromArray(rotation);
      mesh.scale.copy(halfSize);
      this.add(mesh);
    }
  }
}
