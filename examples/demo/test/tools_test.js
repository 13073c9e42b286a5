// What a click does. The village square is at (0, 0), and south is +z.
import assert from 'node:assert/strict';
import { apart, assertNear, scenario } from './visitor.js';

/** Plays until the crowd has arrived, and counts those that were ever in a house or near a place. */
const watchCrowd = (page, place, radius) => page.evaluate(([{ x, z }, reach]) => {
  const walls = game.village.children.map((mesh) => {
    mesh.updateMatrixWorld();
    return mesh.matrixWorld.clone().invert();
  });
  const [indoors, near] = [new Set(), new Set()];
  const foot = game.player.position.clone();
  for (let time = 0; time < 90; time += 0.2) {
    game.advance(0.2);
    const { positions, arrived, size } = game.people.state();
    for (let index = 0; index < size; ++index) {
      const isInside = (wall) => foot.fromArray(positions, 3 * index).applyMatrix4(wall).length() < 1;
      if (walls.some(isInside)) {
        indoors.add(index);
      }
      if (Math.hypot(positions[3 * index] - x, positions[3 * index + 2] - z) < reach) {
        near.add(index);
      }
    }
    if (arrived === size) {
      break;
    }
  }
  game.update();
  return { indoors: indoors.size, near: near.size };
}, [place, radius]);

async function assertGatheredAt(visitor, goal) {
  assert.equal((await visitor.panel('crowd')).Arrived, 200);
  const feet = await visitor.page.evaluate(() => [...game.people.state().positions]);
  for (let index = 0; index < feet.length; index += 3) {
    assert.ok(apart({ x: feet[index], z: feet[index + 2] }, goal) < 20);
  }
}

scenario('the crowd goes through the village to a click, and around a crater dug in its path', async (visitor, page) => {
  const [goal, onTheWay] = [{ x: 12, z: -38 }, { x: 12, z: 42 }];
  await visitor.clickOn(goal);
  const undug = await watchCrowd(page, onTheWay, 5);
  assert.equal(undug.indoors, 0);
  assert.ok(undug.near > 50, `only ${undug.near} passed the place`);
  await assertGatheredAt(visitor, goal);

  await visitor.press('Reset');
  await visitor.clickOn(goal);
  await visitor.press('Dig');
  await visitor.clickOn(onTheWay);
  assert.deepEqual(await watchCrowd(page, onTheWay, 5), { indoors: 0, near: 0 });
  await assertGatheredAt(visitor, goal);
});

scenario('the crowd turns to a new goal, and says why it cannot reach one', async (visitor, page) => {
  await visitor.play(3);
  await visitor.clickOn({ x: 30, z: 70 });
  await visitor.play(35);
  await assertGatheredAt(visitor, { x: 30, z: 70 });

  await visitor.press('Whole map');
  const sea = { x: -30, z: 110 };
  await visitor.clickOn(sea);
  assert.equal((await visitor.panel('crowd'))['Goal out of reach'], 'in deep water');
  await visitor.play(30);
  const feet = await page.evaluate(() => [...game.people.state().positions]);
  assert.ok(apart({ x: feet[0], z: feet[2] }, sea) < 45, 'it did not go to the shore');
  assert.ok(feet.every((value, index) => index % 3 !== 1 || value > 4.5), 'someone is out of their depth');
  await visitor.photograph('island');
});

scenario('a crowd of 10,000 walks on the ground, with its step time on screen', async (visitor, page) => {
  await visitor.press('10,000');
  const start = await page.evaluate(() => [...game.people.state().positions]);
  assert.equal(start.length, 30000);
  await visitor.play(3);
  const { moved, buried } = await page.evaluate((before) => {
    const counts = { moved: 0, buried: 0 };
    const now = game.people.state().positions;
    for (let i = 0; i < now.length; i += 3) {
      counts.moved += Math.hypot(now[i] - before[i], now[i + 2] - before[i + 2]) > 2;
      counts.buried += !(now[i + 1] > game.world.surfaceAt(now[i], now[i + 2]).point.y - 0.01);
    }
    return counts;
  }, start);
  assert.ok(moved > 8000, `only ${moved} moved`);
  assert.equal(buried, 0);
  assert.ok((await visitor.panel('crowd'))['A step, one thread'] > 0);
  await visitor.photograph('throng');
});

scenario('a ray tells what it met, says a miss, and stays true as things change', async (visitor, page) => {
  await visitor.press('Cast a ray');
  const behindHouse = { x: 4, z: -34 };
  await visitor.clickOn(behindHouse);
  const hit = await visitor.panel('ray');
  assertNear(hit.Height, await visitor.heightAt(behindHouse), 0.1);
  assert.equal(hit['From the walker'], 'hidden');
  assert.ok(await visitor.walkTo({ x: -5, z: -10 }) && await visitor.walkTo({ x: -5, z: -26 }));
  assert.equal((await visitor.panel('ray'))['From the walker'], 'in sight');

  await visitor.press('Swim');
  await visitor.drag([800, 400], [0, -60]);
  await page.mouse.click(700, 5);
  await visitor.play();
  assert.deepEqual(await visitor.panel('ray'), { Ray: 'missed', 'It met': 'only sky' });
  await visitor.press('Whole map');
  await visitor.clickOn({ x: -260, y: 6, z: -200 });
  assert.deepEqual(await visitor.panel('ray'), { Ray: 'missed', 'It met': 'only the open sea' });
  await visitor.clickOn({ x: -30, z: 110 });
  assert.equal((await visitor.panel('ray'))['It met'], 'the seabed');
});

scenario('a crater shows in the mesh, and Reset fills it', async (visitor, page) => {
  const place = { x: 41, z: 59 }; // Where four chunks meet.
  const drawn = () => page.evaluate(({ x, z }) => game.land.children.flatMap(({ geometry }) =>
    [...geometry.attributes.position.array.filter((_, i, all) =>
      i % 3 === 1 && all[i - 1] === x && all[i + 1] === z)]), place);
  const height = await visitor.heightAt(place);
  await visitor.press('Dig');
  await visitor.clickOn(place);
  const bottom = await visitor.heightAt(place);
  assertNear(height - bottom, 2.8, 0.1);
  assertNear((await visitor.panel('tool')).Crater, height - bottom, 0.05);
  assert.deepEqual(await drawn(), Array(4).fill(bottom));
  await visitor.press('Reset');
  assert.equal(await visitor.heightAt(place), height);
  assert.deepEqual(await drawn(), Array(4).fill(height));
});

scenario('digging at the walker’s feet stops at bedrock, and it walks out', async (visitor) => {
  await visitor.press('Dig');
  const height = await visitor.heightAt({ x: 0, z: 0 });
  await visitor.press('Walk ');
  for (let dig = 0; dig < 50; ++dig) {
    await visitor.clickOn({ x: dig % 3 - 1, z: dig % 2 - 1 });
    await visitor.play(0.1);
  }
  assert.equal((await visitor.panel('tool')).Bedrock, 'it gets no deeper');
  assertNear((await visitor.position()).y, height - 4, 0.15);
  assert.ok(await visitor.walkTo({ x: 10, z: 2 }, 4));
});

scenario('a ball lands where it is thrown, bounces, and comes to rest', async (visitor, page) => {
  await visitor.press('Throw');
  const target = { x: -4, z: 44 };
  await visitor.clickOn(target);
  const ball = () => page.evaluate(() => game.balls.balls.states()[0].position);
  await visitor.play(0.5);
  assert.equal((await visitor.panel('ball')).Ball, 'flying');
  await page.evaluate(() => {
    for (let step = 0; step < 600 && game.balls.balls.bounces() === 0; ++step) {
      game.advance(0.01);
    }
  });
  assert.ok(apart(await ball(), target) < 1.5, `it landed at ${JSON.stringify(await ball())}`);
  await visitor.play(30);
  const { Ball, Bounces } = await visitor.panel('ball');
  assert.ok(Ball === 'resting' && Bounces > 2, `${Ball} after ${Bounces} bounces`);
  assertNear((await ball()).y, await visitor.heightAt(await ball()) + 0.45, 0.02);
});
