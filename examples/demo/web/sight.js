// What the walker can see: the library's viewshed, as a texture that darkens all the rest.
import * as THREE from 'three';
import { sharedUniforms } from './atmosphere.js';
import { showPanel } from './panels.js';

/** In metres. The view is worked out again when the eyes have moved this far. */
const slack = 0.2;

export class Sight {
  constructor(walker) {
    this.walker = walker;
    this.isShown = false;
  }

  fitTo({ columns, rows }) {
    this.texture?.dispose();
    this.texture = new THREE.DataTexture(new Uint8Array(columns * rows), columns, rows, THREE.RedFormat);
    this.texture.magFilter = this.texture.minFilter = THREE.LinearFilter;
    this.texture.needsUpdate = true;
    sharedUniforms.viewshed.value = this.texture;
    this.forget();
  }

  /** For when the ground has changed. */
  forget() {
    this.seenFrom = null;
  }

  draw(eyes, isWanted) {
    const isShown = sharedUniforms.showViewshed.value = this.isShown && isWanted;
    if (isShown && !(this.seenFrom?.distanceTo(eyes) < slack)) {
      const start = performance.now();
      const mask = this.walker.viewshed();
      const milliseconds = performance.now() - start;
      Object.assign(this.texture.image, { data: mask });
      this.texture.needsUpdate = true;
      this.seenFrom = eyes;
      const share = mask.reduce((count, value) => count + (value > 0), 0) / mask.length;
      this.readings = {
        'In sight': `${(100 * share).toFixed(1)}% of the map`,
        'Worked out in': `${milliseconds.toFixed(1)} ms`,
      };
    }
    showPanel('sight', isShown && this.readings);
  }
}
