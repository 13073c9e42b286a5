// What the visitor wants of the walker, by keyboard or by the stick and the button on a touch screen.
import * as THREE from 'three';

const walkingSpeed = 6;
const runningSpeed = 14;
const directions = {
  KeyW: [0, -1], KeyS: [0, 1], KeyA: [-1, 0], KeyD: [1, 0],
  ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0],
};

/** A focused control keeps Space and the arrows, and the dialog keeps every key. */
const isForPage = ({ target, code, ctrlKey, metaKey, altKey }) =>
  ctrlKey || metaKey || altKey || target.closest('dialog') ||
  (target.matches('input, button') && /^(Space|Arrow)/.test(code));

export class MovementInput {
  /** `onKey` is called when a key that moves the walker goes down. */
  constructor(onKey) {
    this.held = new Set();
    this.stick = new THREE.Vector3();
    this.hasTappedLeap = false;
    addEventListener('keydown', (event) => {
      if (isForPage(event)) {
        return;
      }
      this.press(event.code);
      if (event.code in directions || event.code === 'Space') {
        event.preventDefault();
        onKey();
      }
    });
    addEventListener('keyup', ({ code }) => this.held.delete(code));
    addEventListener('blur', () => this.held.clear());
    this.listenToTouch(document.getElementById('stick'), document.querySelector('[name=leap]'));
  }

  press(code) {
    this.held.add(code);
    this.hasTappedLeap ||= code === 'Space';
  }

  listenToTouch(pad, button) {
    const tilt = (x, z) => {
      this.stick.set(x, 0, z).clampLength(0, 1);
      pad.firstChild.style.translate = `${70 * this.stick.x}% ${70 * this.stick.z}%`;
    };
    const follow = ({ pointerId, clientX, clientY }) => {
      const { left, top, width } = pad.getBoundingClientRect();
      if (pad.hasPointerCapture(pointerId)) {
        tilt(2 * (clientX - left) / width - 1, 2 * (clientY - top) / width - 1);
      }
    };
    for (const control of [pad, button]) {
      control.addEventListener('pointerdown', ({ pointerId }) => control.setPointerCapture(pointerId));
    }
    pad.addEventListener('pointerdown', follow);
    pad.addEventListener('pointermove', follow);
    pad.addEventListener('lostpointercapture', () => tilt(0, 0));
    button.addEventListener('pointerdown', () => this.press('Space'));
    button.addEventListener('lostpointercapture', () => this.held.delete('Space'));
  }

  /** The velocity is as the camera sees it. A leap counts once even if its key is up again. */
  take() {
    const velocity = new THREE.Vector3();
    for (const code of this.held) {
      const [x, z] = directions[code] ?? [0, 0];
      velocity.add({ x, y: 0, z });
    }
    const isRunning = this.held.has('ShiftLeft') || this.held.has('ShiftRight');
    velocity.setLength(isRunning ? runningSpeed : walkingSpeed);
    velocity.addScaledVector(this.stick, runningSpeed * this.stick.length());
    const leap = this.hasTappedLeap || this.held.has('Space');
    this.hasTappedLeap = false;
    return { velocity, leap };
  }
}
