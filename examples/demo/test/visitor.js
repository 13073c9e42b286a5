// The browser, and a visitor's hands and eyes in it.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { after, before, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

const root = fileURLToPath(new URL('../../..', import.meta.url));
const devices = {
  desktop: { viewport: { width: 1280, height: 720 } },
  phone: { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true },
};
let server, address, browser, regular;

before(async () => {
  server = spawn(`${root}scripts/demo`, ['--port', '0'], { stdio: ['ignore', 'pipe', 'ignore'] });
  [address] = String(await once(server.stdout, 'data')).match(/http:[^ )]+/);
  browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ??
      execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim(),
    args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-quic'],
  });
});

after(async () => {
  await browser?.close();
  server.kill();
});

export const assertNear = (actual, expected, tolerance) =>
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not ${expected} ± ${tolerance}`);

export const apart = (a, b) => Math.hypot(a.x - b.x, a.z - b.z);

export class Visitor {
  faults = [];

  /** `prepare` is given the page before it loads. */
  static async arrive(device = 'desktop', prepare = () => {}) {
    const visitor = new Visitor();
    const page = visitor.page = await browser.newPage(devices[device]);
    page.setDefaultTimeout(120_000);
    page.on('pageerror', (error) => visitor.faults.push(error.message));
    page.on('console', (message) => message.type() === 'error' && visitor.faults.push(message.text()));
    // Without a graphics card a frame takes seconds, so the test decides when there is one.
    await page.addInitScript(() => {
      window.requestAnimationFrame = (callback) => { window.nextFrame = callback; };
    });
    await prepare(page);
    await page.goto(address);
    return visitor;
  }

  async waitForGame() {
    await this.page.evaluate(async () => { window.game = (await import('./main.js')).game; });
    await this.play();
    return this;
  }

  play(seconds = 0) {
    return this.page.evaluate((time) => {
      game.advance(time);
      game.update();
    }, seconds);
  }

  control(name) {
    return this.page.locator('label, button').filter({ hasText: new RegExp(`^${name}`) });
  }

  async press(name) {
    await this.control(name).click();
    await this.play();
  }

  async hold(keys, during) {
    await Promise.all(keys.map((key) => this.page.keyboard.down(key)));
    const result = await during();
    await Promise.all(keys.map((key) => this.page.keyboard.up(key)));
    return result;
  }

  async drag([x, y], [right, down]) {
    await this.page.mouse.move(x, y);
    await this.page.mouse.down();
    await this.page.mouse.move(x + right, y + down, { steps: 2 });
    await this.page.mouse.up();
    await this.play();
  }

  /** A place without a height is on the ground. */
  async onScreen(place) {
    const y = place.y ?? await this.heightAt(place);
    return this.page.evaluate((point) => {
      const { left, top, width, height } = game.renderer.domElement.getBoundingClientRect();
      const seen = game.camera.position.clone().copy(point).project(game.camera);
      return [left + width * (1 + seen.x) / 2, top + height * (1 - seen.y) / 2];
    }, { ...place, y });
  }

  async clickOn(place) {
    await this.page.mouse.click(...await this.onScreen(place));
    await this.play();
  }

  /** The numbers and words of a panel, by name. */
  panel(id) {
    return this.page.$$eval(`#${id}:not([hidden]) dt`, (names) => Object.fromEntries(names.map((name) => {
      const text = name.nextSibling.textContent.replaceAll(',', '');
      return [name.textContent, Number.isNaN(parseFloat(text)) ? text : parseFloat(text)];
    })));
  }

  heightAt({ x, z }) {
    return this.page.evaluate((at) => game.world.surfaceAt(...at).point.y, [x, z]);
  }

  position() {
    return this.page.evaluate(() => ({ ...game.player.position }));
  }

  /** Holds W with the camera turned to a place, until the walker is there or the time is up. */
  walkTo(place, seconds = 30) {
    return this.hold(['KeyW'], () => this.page.evaluate(([goal, limit]) => {
      for (let time = 0; time < limit; time += 0.05) {
        const back = game.player.position.clone().sub({ ...goal, y: 0 }).setY(0);
        if (back.length() < 0.5) {
          return true;
        }
        game.camera.follow(game.walker, back.setLength(6).setY(2));
        game.advance(0.05);
        game.update();
      }
      return false;
    }, [place, seconds]));
  }

  /** Draws a frame through the page's own loop, and gives its colours on a coarse grid. */
  async photograph(name) {
    const pixels = await this.page.evaluate(() => {
      nextFrame(0);
      const small = new OffscreenCanvas(64, 36).getContext('2d');
      small.drawImage(game.renderer.domElement, 0, 0, 64, 36);
      return [...new Uint32Array(small.getImageData(0, 0, 64, 36).data.buffer)];
    });
    assert.ok(new Set(pixels).size > 100, 'the picture is blank');
    await this.screenshot(name);
    return pixels;
  }

  screenshot(name) {
    return this.page.screenshot({ path: `${root}build/demo/screenshots/${name}.png` });
  }
}

/** A test on the desktop page. That page is slow to load, so it is reset and used again. */
export function scenario(name, play) {
  test(name, async () => {
    if (regular && !(await regular.page.textContent('#map')).startsWith('island.png')) {
      await regular.page.close();
      regular = null;
    }
    regular ??= await (await Visitor.arrive()).waitForGame();
    await regular.page.keyboard.press('Escape');
    await regular.press('Reset');
    await play(regular, regular.page);
    assert.deepEqual(regular.faults.splice(0), []);
  });
}
