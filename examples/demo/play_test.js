// Plays the demo in headless Chromium with the mouse and the keyboard. Run: scripts/demo --test
// Screenshots go to build/demo/screenshots. CHROMIUM names a browser that is not on PATH.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { after, afterEach, before, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

const root = fileURLToPath(new URL('../..', import.meta.url));
const faults = [];
let server, browser, page;

before(async () => {
  server = spawn(`${root}scripts/demo`, ['--port', '0'], { stdio: ['ignore', 'pipe', 'ignore'] });
  const [address] = String(await once(server.stdout, 'data')).match(/http:[^ )]+/);
  browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ??
      execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim(),
    args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-quic'],
  });
  page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  page.setDefaultTimeout(300_000);
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  // Without a graphics card a frame takes seconds, so the test decides when there is one.
  await page.addInitScript(() => {
    window.requestAnimationFrame = (callback) => { window.nextFrame = callback; };
  });
  await page.goto(address);
  await page.evaluate(async () => { window.game = (await import('./main.js')).game; });
});

afterEach(() => assert.deepEqual(faults.splice(0), []));

after(async () => {
  await browser?.close();
  server.kill();
});

const play = (seconds = 0) => page.evaluate((time) => {
  game.advance(time);
  game.update();
}, seconds);

async function press(label) {
  await page.getByText(label, { exact: true }).click();
  await play();
}

/** The numbers and words of a panel, by name. */
const panel = (id) => page.$$eval(`#${id} dt`, (names) => Object.fromEntries(names.map((name) => {
  const text = name.nextSibling.textContent.replaceAll(',', '');
  return [name.textContent, Number.isNaN(parseFloat(text)) ? text : parseFloat(text)];
})));

const heightAt = ({ x, z }) => page.evaluate((at) => game.ground.surfaceAt(...at).point.y, [x, z]);
const playerPosition = () => page.evaluate(() => ({ ...game.player.position }));

const onScreen = (point) => page.evaluate((place) => {
  const { x, y } = game.camera.position.clone().copy(place).project(game.camera);
  return [innerWidth * (1 + x) / 2, innerHeight * (1 - y) / 2];
}, point);

const assertNear = (actual, expected, tolerance) =>
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not ${expected} ± ${tolerance}`);

/** Draws a frame through the page's own loop, and checks that it is not a blank one. */
async function photograph(name) {
  const colours = await page.evaluate(() => {
    nextFrame(0);
    const small = new OffscreenCanvas(64, 36).getContext('2d');
    small.drawImage(game.renderer.domElement, 0, 0, 64, 36);
    return new Set(new Uint32Array(small.getImageData(0, 0, 64, 36).data.buffer)).size;
  });
  assert.ok(colours > 200, `the picture has only ${colours} colours`);
  await page.screenshot({ path: `${root}build/demo/screenshots/${name}.jpg`, quality: 85 });
}

async function drop(name, text) {
  await page.evaluate((file) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([file.text], file.name));
    dispatchEvent(new DragEvent('drop', { dataTransfer, cancelable: true }));
  }, { name, text });
  await page.getByText(name).waitFor();
}

test('a click casts a ray to the ground under the pointer', async () => {
  await play(0.5);
  const place = { x: 250, z: 215 };
  const height = await heightAt(place);
  await page.mouse.click(...await onScreen({ ...place, y: height }));
  assertNear((await panel('ray')).Height, height, 1);
});

test('a click digs a crater, and the mesh follows', async () => {
  await press('Dig a crater');
  const place = { x: 192, z: 384 }; // Where four chunks meet.
  const height = await heightAt(place);
  await page.mouse.click(...await onScreen({ ...place, y: height }));
  const bottom = await heightAt(place);
  assertNear(bottom, height - 2.8, 0.3);
  const drawn = await page.evaluate(({ x, z }) => game.land.children.flatMap(({ geometry }) =>
    [...geometry.attributes.position.array.filter((_, i, all) =>
      i % 3 === 1 && all[i - 1] === x && all[i + 1] === z)]), place);
  assert.deepEqual(drawn, Array(4).fill(bottom));
  await press('Cast a ray');
});

test('a crowd of 10,000 walks on the ground, with its step time on screen', async () => {
  await press('Crowd of 10,000');
  const start = await page.evaluate(() => [...game.crowd.people.positions()]);
  await play(3);
  const { moved, buried } = await page.evaluate((before) => {
    const counts = { moved: 0, buried: 0 };
    const now = game.crowd.feet.array;
    for (let i = 0; i < now.length; i += 3) {
      counts.moved += Math.hypot(now[i] - before[i], now[i + 2] - before[i + 2]) > 2;
      counts.buried += !(now[i + 1] > game.ground.surfaceAt(now[i], now[i + 2]).point.y - 0.01);
    }
    return counts;
  }, start);
  assert.ok(moved > 9000, `only ${moved} moved`);
  assert.equal(buried, 0);
  const shown = await panel('crowd');
  assert.equal(shown.Characters, 10000);
  assert.ok(shown['Crowd step'] > 0);
  await photograph('island');
});

test('the player walks, jumps and lands', async () => {
  const start = await playerPosition();
  await page.keyboard.down('KeyW');
  await play(1);
  await page.keyboard.up('KeyW');
  const end = await playerPosition();
  assertNear(Math.hypot(end.x - start.x, end.y - start.y, end.z - start.z), 6, 0.2);
  assertNear(end.y, await heightAt(end), 0.05);

  await page.keyboard.press('Space');
  await play(0.4);
  assert.equal((await panel('walker')).Walker, 'airborne');
  assert.ok((await playerPosition()).y > end.y + 1);
  await photograph('walk');
  await press('Crowd of 10,000');
  await play(1);
  assert.equal((await panel('walker')).Walker, 'grounded');
});

test('dragging the point moves its closest point, also from below the ground', async () => {
  await press('Grounding');
  const first = await panel('grounding');
  assert.ok(first.Distance > 1 && first.Distance < first['Straight down']);
  await photograph('grounding');

  const [x, y] = await onScreen(await page.evaluate(() => ({ ...game.grounding.point.position })));
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x - 220, y + 340, { steps: 3 });
  await page.mouse.up();
  await play();
  const second = await panel('grounding');
  assert.ok(second.Distance < 0, `the distance is ${second.Distance}`);
  assert.notEqual(second.Triangle, first.Triangle);
});

test('a file that is no heightmap is refused by name, and the island stays', async () => {
  await drop('<b>notes.png', 'not a picture');
  assert.match(await page.textContent('#error'), /^<b>notes\.png: /);
  assert.match(await page.textContent('#error'), /bake --uncompressed` makes of it with --raw-type /);
  assert.match(await page.textContent('#map'), /513 × 513/);
});

test('a dropped heightmap replaces the island', async () => {
  const values = Array.from({ length: 129 * 65 }, (_, i) => {
    const distance = Math.hypot((i % 129 - 64) / 1.8, Math.floor(i / 129) - 32);
    return Math.round(1000 * Math.exp(-((distance / 16) ** 2)));
  });
  await drop('hill.pgm', `P2 129 65 1000 ${values.join(' ')}\n`);
  assert.match(await page.textContent('#map'), /129 × 65/);
  assert.ok(await page.isHidden('#error'));
  assertNear(await heightAt({ x: 256, z: 128 }), 80, 1e-3);
  await photograph('own_map');
});
