// The character that the keyboard moves.
import * as THREE from 'three';
import { degrees, metres, showPanel } from './panels.js';

const walkingSpeed = 6;
const runningSpeed = 14;
const directions = {
  KeyW: [0, -1], KeyS: [0, 1], KeyA: [-1, 0], KeyD: [1, 0],
  ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0],
};

function part(geometry, color) {
  return new THREE.Mesh(geometry, new THREE.MeshStandardMaterial({ color, roughness: 0.5 }));
}

export class Player extends THREE.Group {
  /** `onMove` is called when a key that moves the player goes down. */
  constructor(walker, onMove) {
    super();
    this.walker = walker;
    this.keys = new Set();
    this.wantsJump = false;
    this.add(
      part(new THREE.CapsuleGeometry(0.3, 1.2, 8, 20).translate(0, 0.9, 0), 0x2f8fff),
      part(new THREE.SphereGeometry(0.2).scale(1.2, 0.55, 1).translate(0, 1.48, 0.16), 0x16242f),
      part(new THREE.BoxGeometry(0.42, 0.55, 0.2).translate(0, 1.05, -0.33), 0xfff1d8),
    );
    addEventListener('keydown', (event) => {
      if (event.ctrlKey || event.metaKey) {
        return;
      }
      this.keys.add(event.code);
      this.wantsJump ||= event.code === 'Space';
      if (event.code in directions || event.code === 'Space') {
        event.preventDefault();
        onMove();
      }
    });
    addEventListener('keyup', (event) => this.keys.delete(event.code));
    addEventListener('blur', () => this.keys.clear());
  }

  get eyes() {
    return this.position.clone().setY(this.position.y + 1.5);
  }

  standAt(point) {
    this.walker.standAt(point);
    this.step(0, 0);
  }

  /** `bearing` is the camera's turn about the up axis, to which the keys are relative. */
  step(seconds, bearing) {
    const velocity = new THREE.Vector3();
    for (const key of this.keys) {
      const [x, z] = directions[key] ?? [0, 0];
      velocity.add({ x, y: 0, z });
    }
    const running = this.keys.has('ShiftLeft') || this.keys.has('ShiftRight');
    velocity.setLength(running ? runningSpeed : walkingSpeed).applyAxisAngle(this.up, bearing);
    if (velocity.lengthSq() > 0) {
      this.rotation.y = Math.atan2(velocity.x, velocity.z);
    }
    this.state = this.walker.move(velocity, this.wantsJump, seconds);
    this.wantsJump = false;
    this.position.copy(this.state.position);
  }

  describe(shown) {
    const { footing, position, slope, speed } = this.state;
    showPanel('walker', !shown ? null : {
      Walker: footing,
      Height: metres(position.y),
      Slope: footing === 'airborne' ? '–' : degrees(slope),
      Speed: `${speed.toFixed(1)} m/s`,
    });
  }
}
