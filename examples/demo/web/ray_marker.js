// Where a click's ray meets the world, and a second ray to there from the walker's eyes. Both are
// cast again for each frame, so they stay true when the walker moves or the ground changes.
import * as THREE from 'three';
import { arrow, flat, rod, stand, stretch, vector } from './markers.js';
import { degrees, grouped, metres, showPanel } from './panels.js';

export class RayMarker extends THREE.Group {
  constructor(world) {
    super();
    this.world = world;
    /** `{ origin, delta }`, or null. */
    this.ray = null;
    this.beam = rod(0xffc857);
    const ring = new THREE.TorusGeometry(0.3, 0.02).rotateX(Math.PI / 2).translate(0, 0.04, 0);
    this.pin = arrow(0xffffff).add(flat(ring, 0xffc857));
    this.add(this.beam, this.pin);
  }

  draw(eyes, camera, seaLevel) {
    const { ray, world } = this;
    const hit = ray && world.raycast(ray.origin, ray.delta);
    this.visible = Boolean(hit);
    if (!hit) {
      showPanel('ray', ray && { Ray: 'missed', 'It met': ray.delta.y < 0 ? 'only the open sea' : 'only sky' });
      return;
    }
    const inSight = world.sees(eyes, hit.point);
    const stop = inSight ? hit : (world.raycast(eyes, vector(hit.point).sub(eyes)) ?? hit);
    stand(this.pin, hit.point, hit.normal, camera.position.distanceTo(hit.point) / 16);
    stretch(this.beam, eyes, stop.point, camera.position.distanceTo(eyes) / 900);
    const ground = hit.point.y < seaLevel ? 'the seabed' : `triangle ${grouped(hit.triangle)}`;
    showPanel('ray', {
      Ray: metres(ray.origin.distanceTo(hit.point)),
      'It met': hit.isBuilding ? 'a building' : ground,
      Height: metres(hit.point.y),
      Slope: degrees(hit.slope),
      'From the walker': inSight ? 'in sight' : 'hidden',
    });
  }
}
