// The page itself: what it says, its keyboard, its layout on a phone, and its failures.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { apart, assertNear, scenario, Visitor } from './visitor.js';

/** Fails if any two of the page's parts overlap, or one is cut off. */
async function assertAllFits(page) {
  const faults = await page.$$eval('h1, header p, #map, :is(nav, footer) :is(label, button), dl, #hint, #touch > *', (all) => {
    const parts = all.filter((part) => part.checkVisibility());
    return parts.flatMap((part, index) => {
      const a = part.getBoundingClientRect();
      const isCut = a.left < 0 || a.top < 0 || a.right > innerWidth || a.bottom > innerHeight ||
        part.scrollWidth > part.clientWidth + 1;
      const covered = parts.slice(0, index).filter((other) => {
        const b = other.getBoundingClientRect();
        return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
      });
      return isCut || covered.length > 0 ? [part.textContent] : [];
    });
  });
  assert.deepEqual(faults, []);
}

scenario('the page says what the library is, and names a call on each button', async (visitor, page) => {
  assert.match(await page.textContent('header'), /C\+\+ library.*where is the ground/);
  const folder = new URL('../src/', import.meta.url);
  const source = readdirSync(folder).map((name) => readFileSync(new URL(name, folder))).join();
  const calls = await page.$$eval(':is(nav, footer) :is(label, button)', (buttons) =>
    buttons.map((button) => button.querySelector('code').textContent));
  assert.equal(calls.length, 13);
  for (const call of calls) {
    assert.ok(source.includes(`terrain::${call.split('::')[0]}`), `the demo does not call ${call}`);
  }
  await visitor.play(9);
  await assertAllFits(page);
  await visitor.photograph('village');
});

scenario('the toolbar works by keyboard, and gives the keys back after a click', async (visitor, page) => {
  const type = async (...keys) => {
    for (const key of keys) {
      await page.keyboard.press(key);
    }
    await visitor.play(0.2);
  };
  const checked = () => page.$$eval('nav :checked', (inputs) => inputs.map(({ name, value }) => value === 'on' ? name : value));
  await visitor.play(0.2);
  const start = await visitor.position();
  await page.focus('[value=village]');
  await type('ArrowRight', 'Tab', 'ArrowDown', 'Tab', 'Tab', 'Space');
  assert.deepEqual(await checked(), ['map', 'dig', 'sight']);
  assert.deepEqual(await visitor.position(), start);
  await type('Tab', 'Tab', 'Space');
  assert.deepEqual(await checked(), ['village', 'send']);

  await type('Shift+Tab', 'Shift+Tab', 'Shift+Tab', 'Shift+Tab', 'ArrowUp');
  await page.focus('canvas');
  await type('Enter');
  assert.ok((await visitor.panel('ray')).Ray > 100);

  await visitor.press('Walk ');
  await type('Space');
  assert.equal((await visitor.panel('walker')).Walker, 'airborne');
});

scenario('the Grounding point can be dragged under the ground, but behind nothing', async (visitor, page) => {
  await visitor.press('Grounding');
  const first = await visitor.panel('grounding');
  assert.ok(first.Distance > 1 && first.Distance < first['Straight down']);
  await visitor.photograph('grounding');

  const point = async () => visitor.onScreen(await page.evaluate(() => ({ ...game.grounding.point.position })));
  await visitor.drag(await point(), [-100, 2000]);
  const second = await visitor.panel('grounding');
  assert.ok(second.Distance < 0, `the distance is ${second.Distance}`);
  assert.notEqual(second.Triangle, first.Triangle);
  assert.ok((await point())[1] < (await page.locator('#hint').boundingBox()).y);

  await visitor.drag(await point(), [-2000, 0]);
  assertNear((await point())[0], (await page.locator('canvas').boundingBox()).x + 24, 1);
  await visitor.drag(await point(), [2000, -2000]);
  const panel = await page.locator('#grounding').boundingBox();
  assertNear((await point())[1], panel.y + panel.height + 24, 1);
});

test('on a phone all fits, and fingers walk, jump and use the tools', async () => {
  const visitor = await (await Visitor.arrive('phone')).waitForGame();
  const { page } = visitor;
  const tap = async (name) => {
    await visitor.control(name).tap();
    await visitor.play();
  };
  await visitor.play(9);
  await assertAllFits(page);
  await visitor.photograph('phone');
  await tap('Cast a ray');
  await page.touchscreen.tap(...await visitor.onScreen({ x: 0, z: 45 }));
  await visitor.play();
  assertNear((await visitor.panel('ray')).Height, await visitor.heightAt({ x: 0, z: 45 }), 0.3);

  await tap('10,000');
  await tap('Walker’s sight');
  await tap('Walk ');
  await assertAllFits(page);
  await tap('10,000');

  const fingers = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => fingers.send('Input.dispatchTouchEvent', { type, touchPoints });
  const [stick, button] = await Promise.all(['#stick', '[name=leap]'].map((part) => page.locator(part).boundingBox()));
  const thumb = { id: 0, x: stick.x + stick.width / 2, y: stick.y + 10 };
  const start = await visitor.position();
  await touch('touchStart', thumb);
  await visitor.play(0.5);
  await touch('touchStart', thumb, { id: 1, x: button.x + 30, y: button.y + 30 });
  await visitor.play(0.2);
  await touch('touchEnd');
  const end = await visitor.position();
  assert.ok(apart(start, end) > 4 && end.z < start.z);
  assert.equal((await visitor.panel('walker')).Walker, 'airborne');
  await visitor.play(2);
  assert.deepEqual(await visitor.panel('walker').then(({ Walker, Speed }) => [Walker, Speed]), ['grounded', 0]);
  await visitor.photograph('phone_walk');
  assert.deepEqual(visitor.faults, []);
  await page.close();
});

async function assertGivesUp(prepare, message) {
  const { page } = await Visitor.arrive('desktop', prepare);
  assert.match(await page.textContent('#status.failed'), message);
  assert.doesNotMatch(await page.innerText('body'), /Loading|Error/);
  await page.close();
}

test('without WebGL the page says so', () => assertGivesUp(
  (page) => page.addInitScript(() => { HTMLCanvasElement.prototype.getContext = () => null; }),
  /^The demo draws with WebGL 2/,
));

for (const file of ['main.js', 'three.module.js', 'terrain.wasm', 'island.png']) {
  test(`without ${file} the page says so`, () => assertGivesUp(
    (page) => page.route(`**/${file}`, (route) => route.fulfill({ status: 404, body: 'Not found' })),
    /^A part of the demo could not be loaded/,
  ));
}
