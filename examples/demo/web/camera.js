// The camera. The pointer turns a rig that passes through anything, and the camera follows the rig
// as far as the ground lets it. So it comes back by itself once the ground is out of its way.
import * as THREE from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { vector } from './markers.js';

/** The corners of a near plane at this distance lie within the boom's sphere. */
const nearest = 0.12;
const clearance = 1;

export class Camera extends THREE.PerspectiveCamera {
  constructor(world, canvas) {
    super();
    this.world = world;
    this.canvas = canvas;
    this.rig = new THREE.PerspectiveCamera();
    this.orbit = new OrbitControls(this.rig, canvas);
    Object.assign(this.orbit, { minDistance: 2, screenSpacePanning: false });
  }

  /** Circles a target that the visitor may move. */
  survey({ target, offset }, { span, seaLevel }) {
    this.walker = null;
    this.seaLevel = seaLevel;
    this.far = 20 * Math.max(span, 500);
    Object.assign(this.orbit, { enablePan: true, maxPolarAngle: 1.5, maxDistance: this.far / 5 });
    this.aim(target, offset);
  }

  /** Hangs on the walker's boom. */
  follow(walker, offset) {
    this.walker = walker;
    Object.assign(this.orbit, { enablePan: false, maxPolarAngle: 2.3, maxDistance: 40 });
    this.aim(walker.state().eyes, offset);
  }

  aim(target, offset) {
    this.orbit.target.copy(target);
    this.rig.position.copy(target).add(offset);
    this.orbit.update();
  }

  /** Its turn about the up axis. */
  get bearing() {
    return this.orbit.getAzimuthalAngle();
  }

  /** Through a point of the window. */
  rayThrough(x, y) {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const caster = new THREE.Raycaster();
    caster.setFromCamera({ x: 2 * (x - left) / width - 1, y: 1 - 2 * (y - top) / height }, this);
    return caster.ray;
  }

  update() {
    if (this.walker) {
      this.hangOnBoom();
    } else {
      this.stayAboveGround();
    }
    // The angle holds for the shorter side, so that an upright phone shows as much.
    const halfAngle = THREE.MathUtils.degToRad(this.walker ? 32 : 21);
    this.aspect = this.canvas.clientWidth / this.canvas.clientHeight;
    this.fov = 2 * THREE.MathUtils.radToDeg(Math.atan(Math.tan(halfAngle) / Math.min(this.aspect, 1)));
    this.updateProjectionMatrix();
    this.updateMatrixWorld();
  }

  hangOnBoom() {
    const offset = this.rig.position.clone().sub(this.orbit.target);
    const eyes = vector(this.walker.state().eyes);
    this.aim(eyes, offset);
    this.position.copy(this.walker.boom(offset));
    // A boom of no length still has to face somewhere.
    this.lookAt(eyes.addScaledVector(offset, -0.01));
    this.near = nearest;
  }

  stayAboveGround() {
    const { x, y, z } = this.rig.position;
    const floor = Math.max(this.world.restHeight(x, z, clearance) ?? -Infinity, this.seaLevel);
    this.position.set(x, Math.max(y, floor + clearance), z);
    this.lookAt(this.orbit.target);
    this.near = Math.max(nearest, Math.min(this.orbit.getDistance(), this.position.y - floor) / 20);
  }
}
