// The walker, its camera and its sight. The village square is at (0, 0), and south is +z.
import assert from 'node:assert/strict';
import { apart, assertNear, scenario } from './visitor.js';

/** The camera's height over the ground and over the eyes, and its distance from them. */
const boom = (page) => page.evaluate(() => {
  const { camera: { position }, player: { eyes } } = game;
  return {
    clearance: position.y - game.world.surfaceAt(position.x, position.z).point.y,
    rise: position.y - eyes.y,
    length: position.distanceTo(eyes),
  };
});

scenario('the walker walks, jumps and lands, and a house stops it', async (visitor, page) => {
  await visitor.play(0.5);
  const start = await visitor.position();
  await visitor.hold(['KeyW'], () => visitor.play(1));
  const end = await visitor.position();
  assertNear(apart(start, end), 6, 0.2);
  assertNear(end.y, await visitor.heightAt(end), 0.05);

  await page.keyboard.press('Space');
  await visitor.play(0.4);
  assert.equal((await visitor.panel('walker')).Walker, 'airborne');
  assert.ok((await visitor.position()).y > end.y + 1);
  await visitor.play(12);
  assert.equal((await visitor.panel('walker')).Walker, 'grounded');
  await visitor.photograph('walk');
  assert.equal(await visitor.walkTo({ x: 4, z: -16 }, 4), false);
});

scenario('the camera stays out of the ground when it is dragged down, and comes back', async (visitor, page) => {
  await visitor.press('Walk ');
  const usual = await boom(page);
  await visitor.hold(['ShiftLeft'], () => visitor.drag([800, 600], [0, -590]));
  const low = await boom(page);
  assert.ok(low.clearance > 0.27 && low.rise < 0 && low.length < 3, JSON.stringify(low));
  await visitor.drag([800, 300], [0, 120]);
  assertNear((await boom(page)).length, usual.length, 1e-3);
});

scenario('the camera keeps the walker in sight down a cliff, and is then as it was', async (visitor, page) => {
  await visitor.press('Walk ');
  // Up to the plateau by its western ramp, and then south over its edge.
  assert.ok(await visitor.walkTo({ x: 9, z: 3 }) && await visitor.walkTo({ x: 35, z: 12 }));
  assert.ok(await visitor.walkTo({ x: 70, z: 18 }) && await visitor.walkTo({ x: 95, z: 60 }));
  await page.evaluate(() => game.camera.follow(game.walker, { x: 5, y: 1, z: -4 }));
  await visitor.play();
  const top = await visitor.position();
  const lengths = await visitor.hold(['KeyW', 'ShiftLeft'], () => page.evaluate(() =>
    Array.from({ length: 120 }, () => {
      game.advance(1 / 30);
      game.update();
      const [from, to] = [game.camera.position, game.player.eyes];
      return game.world.sees(from, to) ? from.distanceTo(to) : null;
    })));
  assert.ok((await visitor.position()).y < top.y - 15, 'there was no cliff');
  assert.ok(!lengths.includes(null), 'the walker was lost from sight');
  assert.ok(Math.min(...lengths) < 4, 'the cliff was never in the way');
  const { rise, length } = await boom(page);
  assertNear(rise, 1, 1e-3);
  assertNear(length, Math.hypot(5, 1, 4), 1e-3);
});

scenario('the walker swims, dives, comes up, and wades ashore', async (visitor) => {
  const stance = async () => (await visitor.panel('walker')).Walker;
  await visitor.press('Swim');
  await visitor.play(3);
  assert.equal(await stance(), 'swimming');
  assertNear((await visitor.position()).y, 6 - 0.9 * 1.35, 0.05);
  await visitor.photograph('swim');
  await visitor.hold(['Space'], () => visitor.play(1));
  assert.equal(await stance(), 'diving');
  await visitor.play(5);
  assert.equal(await stance(), 'swimming');

  const stances = new Set();
  for (let leg = 0; leg < 100 && !stances.has('grounded'); ++leg) {
    await visitor.walkTo({ x: 0, z: 0 }, 0.2);
    stances.add(await stance());
  }
  assert.deepEqual([...stances], ['swimming', 'wading', 'grounded']);
});

scenario('the walker’s sight agrees with rays, darkens the rest, and follows it', async (visitor, page) => {
  await visitor.press('Whole map');
  await visitor.press('Walker’s sight');
  assert.ok(await visitor.walkTo({ x: -5, z: -10 }) && await visitor.walkTo({ x: -5, z: -30 }));
  const first = (await visitor.panel('sight'))['In sight'];
  assert.ok(await visitor.walkTo({ x: 0, z: -55 }));
  assert.notEqual((await visitor.panel('sight'))['In sight'], first);
  assert.ok(await page.isChecked('[value=map]'));

  // North of the village, no house is in the way of a ray.
  const verdicts = await page.evaluate(() => {
    const { facts: { min, columns }, sight, world } = game;
    const counts = { seen: 0, hidden: 0, wrong: 0 };
    for (let row = 0; row < 260; row += 7) {
      for (let column = 0; column < columns; column += 7) {
        const { point } = world.surfaceAt(min.x + column, min.z + row);
        const isSeen = world.sees(sight.seenFrom, { ...point, y: point.y + 1.8 });
        const isDrawnSeen = sight.texture.image.data[row * columns + column] > 0;
        ++counts[isSeen !== isDrawnSeen ? 'wrong' : isSeen ? 'seen' : 'hidden'];
      }
    }
    return counts;
  });
  assert.ok(verdicts.wrong === 0 && verdicts.seen > 30 && verdicts.hidden > 30, JSON.stringify(verdicts));

  await visitor.press('Whole map');
  const isGreen = (pixel) => (pixel >> 8 & 255) > 20 + Math.max(pixel & 255, pixel >> 16 & 255);
  const grass = async (name) => (await visitor.photograph(name)).filter(isGreen).length;
  const seenGrass = await grass('sight');
  await visitor.press('Walker’s sight');
  const allGrass = await grass('whole_map');
  assert.ok(seenGrass > 0.1 * allGrass && seenGrass < 0.6 * allGrass, `${seenGrass} of ${allGrass}`);
});
