// The walker on screen.
import * as THREE from 'three';
import { sharedUniforms, solid } from './atmosphere.js';
import { Label } from './labels.js';
import { vector } from './markers.js';
import { metres, pace, showPanel } from './panels.js';

const part = (geometry, colour) => new THREE.Mesh(geometry, solid(`vec3(${colour})`));

export class Player extends THREE.Group {
  constructor(walker) {
    super();
    this.walker = walker;
    this.label = new Label('Walker', '#8fc7ff', 'above');
    this.leapButton = document.querySelector('[name=leap]');
    this.add(
      part(new THREE.CapsuleGeometry(0.3, 1.2, 12, 40).translate(0, 0.9, 0), [0.18, 0.56, 1]),
      part(new THREE.SphereGeometry(0.2).scale(1.2, 0.55, 1).translate(0, 1.48, 0.16), [0.1, 0.14, 0.2]),
      part(new THREE.BoxGeometry(0.42, 0.55, 0.2).translate(0, 1.05, -0.33), [1, 0.95, 0.85]),
    );
  }

  get eyes() {
    return vector(this.walker.state().eyes);
  }

  /** `bearing` is the camera's turn about the up axis, to which the input is relative. */
  step(seconds, { velocity, leap }, bearing) {
    velocity.applyAxisAngle(this.up, bearing);
    if (velocity.lengthSq() > 0) {
      this.rotation.y = Math.atan2(velocity.x, velocity.z);
    }
    this.walker.move(velocity, leap, seconds);
  }

  draw(view, camera) {
    const { position, eyes, stance, isAfloat, speed } = this.walker.state();
    this.position.copy(position);
    sharedUniforms.walker.value.copy(position);
    // With its back to a wall, the boom is so short that its head would fill the picture.
    this.visible = camera.position.distanceTo(eyes) > 0.7;
    this.label.show((view === 'village' || view === 'map') && eyes, camera);
    this.leapButton.textContent = isAfloat ? 'Dive' : 'Jump';
    showPanel('walker', view === 'walk' && { Walker: stance, Height: metres(position.y), Speed: pace(speed) });
  }
}
