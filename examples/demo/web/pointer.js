// Clicks on the picture, and drags of the Grounding point. Other drags are the camera's.
import { MathUtils, MOUSE } from 'three';

/** In pixels. A press that moves farther is a drag, and no click. */
const clickSlack = 8;
/** In pixels, between the dragged point and whatever would hide it. */
const margin = 24;

/** The nearest point of the picture that neither the panels nor the hint cover. */
function inTheOpen(canvas, { clientX, clientY }) {
  const [picture, panels, foot] = [canvas, ...document.querySelectorAll('#panels, #foot')]
    .map((element) => element.getBoundingClientRect());
  const x = MathUtils.clamp(clientX, picture.left + margin, picture.right - margin);
  const top = x > panels.left - margin ? panels.bottom : picture.top;
  return [x, MathUtils.clamp(clientY, top + margin, foot.top - margin)];
}

export function connectPointer(game, canvas) {
  const { camera, grounding } = game;
  const rayOf = (event) => camera.rayThrough(event.clientX, event.clientY);
  let press = null;

  // On the window and capturing, so that it comes before the camera's own listener.
  addEventListener('pointerdown', (event) => {
    if (event.target !== canvas || event.button !== 0) {
      return;
    }
    // A second finger makes a pinch, and neither is a click.
    const isPinch = !event.isPrimary;
    const holdsPoint = !isPinch && grounding.isUnder(rayOf(event));
    press = { start: event, isClick: !isPinch && !holdsPoint, holdsPoint };
    camera.orbit.enabled = !holdsPoint;
    // Shift is for running, but the controls swap turning and panning while it is down.
    camera.orbit.mouseButtons.LEFT = event.shiftKey ? MOUSE.PAN : MOUSE.ROTATE;
  }, true);

  addEventListener('pointermove', (event) => {
    canvas.style.cursor = grounding.isUnder(rayOf(event)) ? 'grab' : '';
    if (event.pointerId !== press?.start.pointerId) {
      return;
    }
    const { clientX, clientY } = press.start;
    press.isClick &&= Math.hypot(event.clientX - clientX, event.clientY - clientY) <= clickSlack;
    if (press.holdsPoint) {
      grounding.drag(camera.rayThrough(...inTheOpen(canvas, event)), camera);
    }
  });

  for (const type of ['pointerup', 'pointercancel']) {
    addEventListener(type, (event) => {
      if (event.pointerId === press?.start.pointerId) {
        if (press.isClick && type === 'pointerup') {
          game.click(rayOf(event));
        }
        press = null;
        camera.orbit.enabled = true;
      }
    });
  }

  canvas.addEventListener('keydown', ({ code }) => {
    if (code === 'Enter') {
      const { left, top, width, height } = canvas.getBoundingClientRect();
      game.click(camera.rayThrough(left + width / 2, top + height / 2));
    }
  });
}
