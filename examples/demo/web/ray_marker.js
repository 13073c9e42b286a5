// Where a click met the ground, and a second ray to there from the player's eyes.
import * as THREE from 'three';
import { arrow, flat, rod, stand, stretch, vector } from './markers.js';
import { degrees, grouped, metres, showPanel } from './panels.js';

export class RayMarker extends THREE.Group {
  constructor(ground) {
    super();
    this.ground = ground;
    this.beam = rod(0xffc857);
    const ring = new THREE.TorusGeometry(0.3, 0.02).rotateX(Math.PI / 2).translate(0, 0.04, 0);
    this.pin = arrow(0xffffff).add(flat(ring, 0xffc857));
    this.add(this.beam, this.pin);
    this.hide();
  }

  hide() {
    this.visible = false;
    showPanel('ray', null);
  }

  show(hit, eyes, camera) {
    const sight = vector(hit.point).sub(eyes);
    const inView = this.ground.sees(eyes, hit.point);
    const stop = inView ? hit : (this.ground.raycast(eyes, sight) ?? hit);
    const distance = camera.position.distanceTo(hit.point);
    stand(this.pin, hit.point, hit.normal, distance / 16);
    stretch(this.beam, eyes, stop.point, camera.position.distanceTo(eyes) / 900);
    this.visible = true;
    showPanel('ray', {
      Ray: metres(distance),
      Height: metres(hit.point.y),
      Slope: degrees(hit.slope),
      Triangle: grouped(hit.triangle),
      'From the walker': inView ? 'in sight' : 'hidden',
    });
  }
}
