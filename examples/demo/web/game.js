// The scene, its three views, and the clock that drives it.
import * as THREE from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { makeAtmosphere, seaLevel, sharedUniforms, sun } from './atmosphere.js';
import { Crowd } from './crowd.js';
import { Forest } from './forest.js';
import { Grounding } from './grounding.js';
import { Land } from './land.js';
import { vector } from './markers.js';
import { showText } from './panels.js';
import { Player } from './player.js';
import { RayMarker } from './ray_marker.js';

const tick = 1 / 60;
const craterRadius = 7;
const cameraClearance = 0.5;

const hints = {
  island: 'Drag to turn, scroll to zoom, click the ground. Drop a heightmap anywhere.',
  walk: 'W A S D to walk, Shift to run, Space to jump. Drag to look around.',
  grounding: 'The point is projected onto each nearby triangle’s plane, ' +
    'and held within that triangle. The closest result wins.',
};

export class Game {
  constructor(library, canvas) {
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    this.camera = new THREE.PerspectiveCamera(42, 1, 0.4, 30000);
    this.orbit = new OrbitControls(this.camera, canvas);
    Object.assign(this.orbit, { minDistance: 3, maxDistance: 1400, screenSpacePanning: false });

    this.ground = new library.Ground();
    this.player = new Player(new library.Walker(this.ground), () => this.enter('walk'));
    this.land = new Land(this.ground, this.player.position);
    this.forest = new Forest(this.ground);
    this.crowd = new Crowd(new library.Crowd(this.ground, seaLevel));
    this.rayMarker = new RayMarker(this.ground);
    this.grounding = new Grounding(this.ground);
    this.scene = new THREE.Scene().add(
      makeAtmosphere(), this.land, this.forest, this.player, this.crowd, this.rayMarker,
      this.grounding,
    );
    this.unspentTime = 0;
  }

  /** Returns the library's message if it refuses the file, and then keeps the map that it had. */
  load(bytes, name, height) {
    const error = this.ground.load(bytes, name, height);
    if (error) {
      return error;
    }
    const wanted = vector(this.ground.size()).multiply({ x: 0.42, y: 0, z: 0.605 });
    this.home = vector(this.findSurface(wanted, ({ slope }) => slope < 20).point);
    this.land.rebuild();
    this.forest.plant(this.home);
    this.player.standAt(this.home);
    this.crowd.dismiss();
    this.view = null;
    this.enter('island');
    return '';
  }

  /** The first dry surface that suits, on a spiral out from a point; or else the closest. */
  findSurface(start, suits) {
    for (let turn = 0; turn < 20000; ++turn) {
      const offset = new THREE.Vector3().setFromCylindricalCoords(2 * Math.sqrt(turn), 2.4 * turn, 0);
      const surface = this.ground.surfaceAt(start.x + offset.x, start.z + offset.z);
      if (surface?.point.y > seaLevel + 1 && suits(surface)) {
        return surface;
      }
    }
    return this.ground.closestPoint(start);
  }

  enter(view) {
    if (view === this.view) {
      return;
    }
    this.view = view;
    document.querySelector(`[name=view][value=${view}]`).checked = true;
    showText('hint', hints[view]);
    this.land.showTriangles = this.grounding.visible = view === 'grounding';
    this.forest.visible = view !== 'grounding';
    this.camera.fov = view === 'walk' ? 65 : 42;
    this.orbit.enablePan = view !== 'walk';
    this.rayMarker.hide();
    if (view === 'island') {
      const centre = vector(this.ground.size()).multiply({ x: 0.5, y: 0.08, z: 0.55 });
      this.lookAt(centre, { x: -105, y: 150, z: 410 });
    } else if (view === 'walk') {
      this.lookAt(this.player.eyes, { x: -3, y: 0.5, z: 6.5 });
    } else {
      this.lookAtSlope();
    }
  }

  lookAt(target, offset) {
    this.orbit.target.copy(target);
    this.camera.position.copy(target).add(offset);
  }

  /** On a slope, the closest point is far from the one straight below. */
  lookAtSlope() {
    const { point, normal } = this.findSurface(
      this.player.position,
      (surface) => Math.abs(surface.slope - 32) < 4 && sun.dot(surface.normal) > 0.6,
    );
    const { unit } = this.grounding;
    const bearing = Math.atan2(normal.x, normal.z) - 0.9;
    this.grounding.point.position.copy(point).addScaledVector(normal, 2.8 * unit);
    this.lookAt(
      vector(point).addScaledVector(normal, 0.9 * unit),
      new THREE.Vector3().setFromSphericalCoords(10.5 * unit, 1.15, bearing),
    );
  }

  pick(ray) {
    return this.ground.raycast(ray.origin, ray.direction.clone().multiplyScalar(5000));
  }

  cast(ray) {
    const hit = this.pick(ray);
    if (hit) {
      this.rayMarker.show(hit, this.player.eyes, this.camera);
    } else {
      this.rayMarker.hide();
    }
  }

  dig(ray) {
    const hit = this.pick(ray);
    if (hit) {
      this.land.refresh(this.ground.dig(hit.point, Math.max(craterRadius, this.ground.spacing())));
      this.forest.plant(this.home);
      this.rayMarker.hide();
    }
  }

  /** Plays the whole ticks that fit, and keeps the rest of the time for the next call. */
  advance(seconds) {
    sharedUniforms.time.value += seconds;
    for (this.unspentTime += seconds; this.unspentTime >= tick; this.unspentTime -= tick) {
      this.player.step(tick, this.orbit.getAzimuthalAngle());
      this.crowd.step(tick);
    }
    if (this.player.position.y < -100) {
      this.player.standAt(this.home); // It has fallen through a void.
    }
  }

  placeCamera() {
    const { camera, orbit } = this;
    if (this.view === 'walk') {
      this.lookAt(this.player.eyes, camera.position.clone().sub(orbit.target));
    }
    const { x, z } = camera.position;
    const floor = Math.max(this.ground.restHeight(x, z, cameraClearance) ?? 0, seaLevel);
    camera.position.y = Math.max(camera.position.y, floor + cameraClearance);
    orbit.update();
    camera.near = Math.max(0.3, Math.min(orbit.getDistance(), camera.position.y - floor) / 20);
    camera.aspect = innerWidth / innerHeight;
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
  }

  /** Brings everything but the picture up to date. */
  update() {
    this.placeCamera();
    this.player.describe(this.view === 'walk');
    this.crowd.draw();
    this.grounding.draw(this.camera);
  }

  render() {
    this.renderer.render(this.scene, this.camera);
  }

  resize() {
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.renderer.setSize(innerWidth, innerHeight, false);
  }
}
