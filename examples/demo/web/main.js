// Connects the page's controls to the game, and starts it.
import * as THREE from 'three';
import { Game } from './game.js';
import { showText } from './panels.js';
import createLibrary from './terrain.js';

const islandHeight = 120;
const ownMapHeight = 80;
/** A press that moves more pixels than this is a drag, and no click. */
const clickSlack = 5;
/** After a longer pause, in seconds, the game slows down instead of catching up. */
const longestFrame = 0.1;

const canvas = document.querySelector('canvas');
const input = (name) => document.querySelector(`[name=${name}]`);

// Such as a browser without WebGL.
addEventListener('error', ({ message }) => showText('error', message));

export const game = new Game(await createLibrary(), canvas);

async function open(file, name, height) {
  const error = game.load(new Uint8Array(await file.arrayBuffer()), name, height);
  showText('error', error);
  if (!error) {
    input('crowd').checked = false;
    showText('map', `${name} · ${game.ground.description()}`);
  }
}

function openOwn(file) {
  if (file) {
    open(file, file.name, ownMapHeight).catch(({ message }) => showText('error', message));
  }
}

function rayThrough({ clientX, clientY }) {
  const caster = new THREE.Raycaster();
  const onScreen = { x: 2 * clientX / innerWidth - 1, y: 1 - 2 * clientY / innerHeight };
  caster.setFromCamera(onScreen, game.camera);
  return caster.ray;
}

function listenToPointer() {
  let press = null;
  // On the window and capturing, so that it comes before the camera's own listener.
  addEventListener('pointerdown', (event) => {
    if (event.target === canvas && event.button === 0) {
      press = { x: event.clientX, y: event.clientY, onPoint: game.grounding.isUnder(rayThrough(event)) };
      game.orbit.enabled = !press.onPoint;
    }
  }, true);
  addEventListener('pointermove', (event) => {
    const ray = rayThrough(event);
    canvas.style.cursor = game.grounding.isUnder(ray) ? 'grab' : 'crosshair';
    if (press?.onPoint) {
      game.grounding.drag(ray, game.camera);
    }
  });
  addEventListener('pointerup', (event) => {
    const moved = press && Math.hypot(event.clientX - press.x, event.clientY - press.y);
    if (press && !press.onPoint && moved <= clickSlack) {
      const digging = document.querySelector('[name=tool]:checked').value === 'dig';
      game[digging ? 'dig' : 'cast'](rayThrough(event));
    }
    press = null;
    game.orbit.enabled = true;
  });
}

function listenToControls() {
  document.querySelector('nav').addEventListener('change', ({ target }) => {
    if (target.name === 'view') {
      game.enter(target.value);
    } else if (target.name === 'crowd' && target.checked) {
      game.crowd.release(game.player.position);
    } else if (target.name === 'crowd') {
      game.crowd.dismiss();
    } else if (target.name === 'heightmap') {
      openOwn(target.files[0]);
      target.value = '';
    }
    target.blur(); // Or Space would press it again.
  });
  for (const type of ['dragover', 'dragleave', 'drop']) {
    addEventListener(type, (event) => {
      event.preventDefault();
      document.body.classList.toggle('dropping', type === 'dragover');
    });
  }
  addEventListener('drop', (event) => openOwn(event.dataTransfer.files[0]));
  addEventListener('resize', () => game.resize());
}

await open(await fetch('island.png'), 'island.png', islandHeight);
listenToPointer();
listenToControls();
game.resize();

let lastFrame;
game.renderer.setAnimationLoop((now) => {
  game.advance(Math.min((now - (lastFrame ?? now)) / 1000, longestFrame));
  lastFrame = now;
  game.update();
  game.render();
});
