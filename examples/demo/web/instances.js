// Many copies of a small shape: the trees, the crowd, and the dots of a trail.
import * as THREE from 'three';
import { shaded } from './atmosphere.js';

export class Instances extends THREE.Mesh {
  /**
   * `outline` is turned about the up axis. `colour` is GLSL, and may use `variety`, from 0 to 1,
   * and `local`, the place on the shape.
   */
  constructor({ outline, sides, colour, capacity }) {
    const shape = new THREE.LatheGeometry(outline.map(([x, y]) => new THREE.Vector2(x, y)), sides);
    super(new THREE.InstancedBufferGeometry().copy(shape), shaded({
      declarations: /* glsl */ `
        attribute vec3 foot;
        attribute vec2 look;  // The size, and the share of sun.
        varying vec3 local;
        varying float variety;
        varying float sunShare;`,
      vertex: /* glsl */ `
        local = position;
        place = foot + position * look.x;
        variety = fract(float(gl_InstanceID) * 0.7548777);
        sunShare = look.y;`,
      fragment: /* glsl */ `
        varying vec3 local;
        varying float variety;
        varying float sunShare;
        void main() {
          vec3 normal = normalize(cross(dFdx(place), dFdy(place)));
          gl_FragColor = seen(lit(${colour}, normal, sunShare, 1.3), place);
        }`,
    }));
    this.feet = new THREE.InstancedBufferAttribute(new Float32Array(3 * capacity), 3);
    this.looks = new THREE.InstancedBufferAttribute(new Float32Array(2 * capacity).fill(1), 2);
    this.geometry.setAttribute('foot', this.feet).setAttribute('look', this.looks);
    this.frustumCulled = false;
    this.show(0);
  }

  /** Draws the first `count`, as `feet` and `looks` now have them. */
  show(count) {
    this.geometry.instanceCount = count;
    this.feet.needsUpdate = this.looks.needsUpdate = true;
  }

  /** Draws one at each x, y and z of an array, as far as there is room. */
  showAt(coordinates) {
    const fitting = coordinates.slice(0, this.feet.array.length);
    this.feet.array.set(fitting);
    this.show(fitting.length / 3);
  }
}

/** Small beads, to mark a way with. */
export const dots = (colour, capacity) =>
  new Instances({ outline: [[0, -0.05], [0.25, 0.15], [0, 0.4]], sides: 4, colour, capacity });
