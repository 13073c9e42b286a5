// The scene, its views and tools, and the clock that drives it.
import * as THREE from 'three';
import { Backdrop, fitShadersTo, sharedUniforms } from './atmosphere.js';
import { Balls } from './balls.js';
import { Camera } from './camera.js';
import { Crowd } from './crowd.js';
import { Forest } from './forest.js';
import { Grounding } from './grounding.js';
import { hintFor } from './hints.js';
import { Land } from './land.js';
import { vector } from './markers.js';
import { MovementInput } from './movement_input.js';
import { metres, showPanel, showText } from './panels.js';
import { Player } from './player.js';
import { RayMarker } from './ray_marker.js';
import { Sight } from './sight.js';
import { Village } from './village.js';

/** In seconds. The library takes steps of any length, but the crowd steers best in short ones. */
const longestStep = 1 / 30;
const usualCrowd = 200;

export class Game {
  constructor(library, canvas) {
    this.world = new library.World();
    this.walker = new library.Walker(this.world);
    this.people = new library.Crowd(this.world);
    this.largestCrowd = library.largestCrowd;

    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    this.camera = new Camera(this.world, canvas);
    this.input = new MovementInput(() => {
      canvas.focus();
      if (!this.showsWalking) {
        this.enter('walk');
      }
    });
    this.backdrop = new Backdrop();
    this.land = new Land(this.world);
    this.forest = new Forest(this.world);
    this.village = new Village();
    this.player = new Player(this.walker);
    this.crowd = new Crowd(this.people, library.largestCrowd);
    this.balls = new Balls(new library.Balls(this.world), library.mostBalls, library.ballRadius);
    this.sight = new Sight(this.walker);
    this.rayMarker = new RayMarker(this.world);
    this.grounding = new Grounding(this.world);
    this.scene = new THREE.Scene().add(
      this.backdrop, this.land, this.forest, this.village, this.player, this.crowd, this.balls,
      this.rayMarker, this.grounding,
    );
    /** Called when the view, the tool or a switch has changed. */
    this.onChange = () => {};
  }

  /** Returns why it cannot open the file as it is, and then keeps the map that it had. */
  load(bytes, name, answers) {
    const refusal = this.world.load(this.people, bytes, name, answers);
    if (!refusal) {
      this.facts = this.world.facts();
      fitShadersTo(this.facts);
      this.land.rebuild(this.facts);
      this.village.rebuild(this.world.buildings());
      this.sight.fitTo(this.facts);
      this.reset();
      showText('map', `${name} · ${this.facts.description}`);
    }
    return refusal;
  }

  /** Puts all back as it was when the map was opened. */
  reset() {
    this.redraw(this.world.fillCraters(this.people));
    this.walker.goHome();
    this.balls.removeAll();
    this.sight.isShown = false;
    this.setThrong(false);
    this.enter('village');
    this.choose('send');
  }

  redraw(dirtyCells) {
    this.land.refresh(dirtyCells);
    this.forest.plant(this.facts);
    this.sight.forget();
  }

  /** The walker's sight is best watched from above, so with that on it walks in those views too. */
  get showsWalking() {
    return this.view === 'walk' || (this.sight.isShown && this.view !== 'grounding');
  }

  // The toolbar.

  enter(view) {
    const { camera, facts } = this;
    this.view = view;
    this.land.showTriangles = this.grounding.visible = view === 'grounding';
    this.forest.visible = this.crowd.visible = this.village.visible = view !== 'grounding';
    if (view === 'village') {
      const target = vector(facts.home).add({ x: 6, y: 0, z: 18 });
      camera.survey({ target, offset: { x: -84, y: 76, z: 106 } }, facts);
    } else if (view === 'map') {
      const target = vector(facts.min).lerp(facts.max, 0.53).setY(facts.home.y);
      const offset = new THREE.Vector3(-0.24, 0.62, 1.1).multiplyScalar(facts.span);
      camera.survey({ target, offset }, facts);
    } else if (view === 'walk') {
      camera.follow(this.walker, { x: -3.5, y: 1.8, z: 6 });
    } else {
      this.rayMarker.ray = null;
      camera.survey(this.grounding.setUp(this.walker.state().position, facts.cellSize), facts);
    }
    this.announce();
  }

  choose(tool) {
    this.tool = tool;
    this.rayMarker.ray = this.toolReadings = null;
    if (this.view === 'grounding') {
      this.enter('village');
    }
    this.announce(hintFor(this.view, tool, false));
  }

  swim() {
    if (!this.walker.goSwimming()) {
      this.announce('This map has no water that is deep enough to swim in.');
      return;
    }
    this.enter('walk');
    const seawards = this.player.eyes.sub(this.facts.home).setY(0).setLength(6);
    this.camera.follow(this.walker, seawards.setY(2));
  }

  setSight(isShown) {
    this.sight.isShown = isShown;
    if (isShown && this.view !== 'village') {
      this.enter('map'); // Through the walker's own eyes, what it cannot see does not show.
    }
    this.announce();
  }

  setThrong(isThrong) {
    this.isThrong = isThrong;
    this.crowd.muster(isThrong ? this.largestCrowd : usualCrowd);
    this.announce();
  }

  announce(hint = hintFor(this.view, this.tool, this.sight.isShown)) {
    showText('hint', hint);
    this.onChange();
  }

  /** Uses the tool where a ray from the camera meets the world. */
  click({ origin, direction }) {
    if (this.view === 'grounding') {
      return;
    }
    const delta = direction.clone().multiplyScalar(this.camera.far);
    const hit = this.world.raycast(origin, delta);
    this.toolReadings = null;
    if (this.tool === 'ray') {
      this.rayMarker.ray = { origin, delta };
    } else if (this.tool === 'ball') {
      this.balls.throwAt(this.player.eyes, hit?.point ?? this.player.eyes.addScaledVector(direction, 60));
    } else if (!hit) {
      this.toolReadings = { Missed: 'no ground there' };
    } else if (this.tool === 'send') {
      this.people.sendTo(this.world.surfaceAt(hit.point.x, hit.point.z)?.point ?? hit.point);
    } else {
      const { depth, isOnBedrock, dirty } = this.world.dig(this.people, hit.point);
      this.redraw(dirty);
      this.toolReadings = { Crater: `${metres(depth)} deep`, ...(isOnBedrock && { Bedrock: 'it gets no deeper' }) };
    }
  }

  // The clock.

  advance(seconds) {
    sharedUniforms.time.value += seconds;
    const steps = Math.ceil(seconds / longestStep);
    for (let step = 0; step < steps; ++step) {
      this.player.step(seconds / steps, this.input.take(), this.camera.bearing);
      this.crowd.step(seconds / steps, this.walker.state().position);
      this.balls.step(seconds / steps);
    }
  }

  /** Brings everything but the picture up to date. */
  update() {
    const { camera, view, tool } = this;
    const hasTools = view !== 'grounding';
    camera.update();
    this.backdrop.surround(camera);
    this.player.draw(view, camera);
    this.crowd.draw(hasTools && (tool === 'send' || tool === 'dig' || this.isThrong), camera);
    this.balls.draw(hasTools && tool === 'ball', camera);
    this.rayMarker.draw(this.player.eyes, camera, this.facts.seaLevel);
    showPanel('tool', hasTools && this.toolReadings);
    this.sight.draw(this.player.eyes, hasTools);
    this.grounding.draw(camera);
  }

  render() {
    const { renderer } = this;
    const canvas = renderer.domElement;
    const ratio = Math.min(devicePixelRatio, 2);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(ratio * side));
    if (canvas.width !== width || canvas.height !== height) {
      renderer.setSize(width, height, false);
    }
    renderer.render(this.scene, this.camera);
  }
}
