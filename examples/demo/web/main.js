// Starts the game on the sample island. If this module fails, index.html says so.
import { Game } from './game.js';
import { connectMapOpener, noAnswers } from './map_opener.js';
import { showText } from './panels.js';
import { connectPointer } from './pointer.js';
import createLibrary from './terrain.js';
import { connectToolbar } from './toolbar.js';

/** After a longer pause, in seconds, the game slows down instead of catching up. */
const longestFrame = 0.1;

const canvas = document.querySelector('canvas');
const island = await (await fetch('island.png')).arrayBuffer();

export const game = new Game(await createLibrary(), canvas);

const refusal = game.load(new Uint8Array(island), 'island.png', { ...noAnswers, width: 512, relief: 120 });
if (refusal) {
  throw new Error(refusal.message);
}
connectToolbar(game, canvas);
connectPointer(game, canvas);
connectMapOpener(game);
document.querySelectorAll('[inert]').forEach((part) => { part.inert = false; });
showText('status', '');

let lastFrame;
game.renderer.setAnimationLoop((now) => {
  game.advance(Math.min((now - (lastFrame ?? now)) / 1000, longestFrame));
  lastFrame = now;
  game.update();
  game.render();
});
