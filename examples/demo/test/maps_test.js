// Opening the visitor's own files, which the test makes.
import assert from 'node:assert/strict';
import { crc32, deflateSync } from 'node:zlib';
import { apart, assertNear, scenario } from './visitor.js';

/** A round hill of height 1 in the middle of a square, row by row. */
const hill = (side) => Array.from({ length: side * side }, (_, index) => {
  const [x, y] = [index % side, Math.floor(index / side)].map((at) => 2 * at / (side - 1) - 1);
  return Math.exp(-6 * (x * x + y * y));
});

function colourPng(side, colours) {
  const word = (value) => Buffer.from(new Uint32Array([value]).buffer).reverse();
  const chunk = (type, data) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([word(data.length), body, word(crc32(body))]);
  };
  const rows = colours.flatMap((colour, index) => index % side ? colour : [0, ...colour]);
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', Buffer.concat([word(side), word(side), Buffer.from([8, 2, 0, 0, 0])])),
    chunk('IDAT', deflateSync(Buffer.from(rows))),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

const choose = (page, name, buffer) =>
  page.setInputFiles('[name=heightmap]', { name, buffer, mimeType: 'application/octet-stream' });

/** Waits for the dialog to say this, and checks that it gives no advice that cannot be followed. */
async function expectDialog(page, message) {
  await page.locator('dialog[open] #refusal', { hasText: message }).waitFor();
  assert.doesNotMatch(await page.innerText('dialog'), /--|::|bake/);
}

const answer = (page) => page.click('dialog [name=open]');

/** Waits for the map, and gives its size and its highest point. */
async function opened(visitor, name) {
  await visitor.page.locator('#map', { hasText: name }).waitFor();
  await visitor.play();
  const { min, max } = await visitor.page.evaluate(() => game.facts);
  return { width: max.x - min.x, depth: max.z - min.z, summit: max.y };
}

scenario('a TIFF and a stray file are refused by name, in a dialog that closes', async (visitor, page) => {
  await choose(page, 'dem.tif', Buffer.from(`II*\0\x08\0\0\0${'\0'.repeat(200)}`));
  await expectDialog(page, /^dem\.tif: this is a TIFF/);
  assert.match(await page.innerText('dialog'), /reads PNG/);
  await page.click('dialog [name=close]');
  assert.ok(await page.isHidden('dialog'));

  await page.evaluate(async () => {
    await new Promise((resolve) => setTimeout(resolve, 200));
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(['not a picture'], '<b>notes.png'));
    dispatchEvent(new DragEvent('drop', { dataTransfer, cancelable: true }));
  });
  await expectDialog(page, /^<b>notes\.png: this is no kind of heightmap/);
  await page.keyboard.press('Escape');
  assert.ok(await page.isHidden('dialog'));
  assert.match(await page.textContent('#map'), /513 × 513/);
});

scenario('an SRTM tile keeps its proportions, and the walker and the crowd can walk', async (visitor, page) => {
  const side = 1201;
  const heights = hill(side).map((share, index) =>
    2000 * share * (0.8 + 0.2 * Math.sin(index % side / 9) * Math.sin(index / side / 13)));
  await choose(page, 'N60E010.hgt', Buffer.from(Int16Array.from(heights).buffer).swap16());
  const { width, depth, summit } = await opened(visitor, 'N60E010.hgt');
  // A degree of longitude and one of latitude, at 60.5° on the WGS 84 ellipsoid.
  assertNear(width, 54_955, 50);
  assertNear(depth, 111_421, 50);
  assertNear(summit, heights.reduce((a, b) => Math.max(a, b)), 2);
  await visitor.photograph('srtm');

  await visitor.play(0.5);
  const start = await visitor.position();
  await visitor.hold(['KeyW'], () => visitor.play(1));
  assertNear(apart(start, await visitor.position()), 6, 0.3);
  assert.equal((await visitor.panel('walker')).Walker, 'grounded');
  await visitor.play(90);
  assert.equal((await visitor.panel('crowd')).Arrived, 200);
});

scenario('for a Terrain-RGB tile, the page asks for the encoding and the width', async (visitor, page) => {
  const colours = hill(65).map((share) => Math.round(10 * (10000 + 200 + 300 * share)))
    .map((code) => [code >> 16, code >> 8 & 255, code & 255]);
  await choose(page, 'tile.png', colourPng(65, colours));
  await expectDialog(page, /coloured/);
  await page.selectOption('[name=colours]', 'terrarium');
  await answer(page);
  await expectDialog(page, /Try another way/);
  await page.selectOption('[name=colours]', 'terrain_rgb');
  await answer(page);
  await expectDialog(page, /from 200 m to 500 m/);
  await visitor.screenshot('dialog');
  await page.fill('[name=width]', '2400');
  await answer(page);
  assert.deepEqual(await opened(visitor, 'tile.png'), { width: 2400, depth: 2400, summit: 500 });
});

scenario('for an 8-bit RAW file, the page asks for the samples and the size', async (visitor, page) => {
  await choose(page, 'hill.raw', Buffer.from(hill(65).map((share) => 255 * share)));
  await expectDialog(page, /not a square of 16-bit samples/);
  assert.equal(await page.inputValue('[name=rawType]'), 'u8');
  await page.fill('[name=rawColumns]', '64');
  await answer(page);
  await expectDialog(page, /64x64 samples of u8 take 4096 bytes, and the file has 4225/);
  await page.fill('[name=rawColumns]', '65');
  await answer(page);
  await expectDialog(page, /how large/);
  await page.fill('[name=width]', '320');
  await page.fill('[name=relief]', '51');
  await page.keyboard.press('Enter');
  assert.deepEqual(await opened(visitor, 'hill.raw'), { width: 320, depth: 320, summit: 51 });
  await visitor.press('Swim');
  assert.match(await page.textContent('#hint'), /no water that is deep enough/);
});
