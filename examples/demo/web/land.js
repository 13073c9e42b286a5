// The ground on screen: the library's own mesh, in chunks that are rebuilt when an edit dirties them.
import * as THREE from 'three';
import { shaded, sun } from './atmosphere.js';

const chunkCells = 64;

const material = shaded({
  uniforms: { showTriangles: { value: false } },
  declarations: 'attribute vec3 shade; varying vec3 shading; varying vec3 smoothNormal;',
  vertex: 'place = position; shading = shade; smoothNormal = normal;',
  fragment: /* glsl */ `
    uniform bool showTriangles;
    varying vec3 shading;  // The shares of sun and sky that reach a place, and how dug it is.
    varying vec3 smoothNormal;

    // Noise of about this wavelength, which fades to its mean before it is smaller than a pixel.
    float patches(vec2 at, float metres) {
      return mix(noise(at / metres), 0.5, smoothstep(0.3, 1.2, length(fwidth(place)) / metres));
    }

    vec3 cover(vec3 normal) {
      float broad = patches(place.xz, 40.0) * 0.65 + patches(place.xz, 9.0) * 0.35;
      float fine = patches(place.xz, 1.1);
      float height = place.y - seaLevel;
      vec3 grass = mix(vec3(0.29, 0.49, 0.24), vec3(0.56, 0.63, 0.31), broad);
      grass = mix(grass, vec3(0.66, 0.60, 0.42), smoothstep(0.3, 0.8, height / (summit - seaLevel)));
      float strata = patches(vec2(place.y + broad * 4.3, place.x * 0.03), 1.4);
      vec3 rock = mix(vec3(0.50, 0.46, 0.44), vec3(0.70, 0.63, 0.55), strata);
      vec3 colour = mix(vec3(0.84, 0.78, 0.63), grass, smoothstep(1.2, 2.0, height - broad));
      colour = mix(rock, colour, smoothstep(0.70, 0.80, normal.y + 0.08 * (fine - 0.5)));
      float snow = smoothstep(0.95, 1.05, place.y / snowLine - 0.2 * broad + 0.4 * (normal.y - 0.6));
      colour = mix(colour, vec3(0.95, 0.96, 0.98), snow);
      colour = mix(colour, vec3(0.46, 0.33, 0.24), smoothstep(0.0, 0.8, shading.z - 0.2 * fine));
      float grain = patches(place.xz, 0.2) + patches(place.xz + place.y * 0.5, 0.06) - 1.0;
      return colour * (0.96 + 0.08 * fine + 0.07 * grain);
    }

    // 1 on the edges of the triangles, whose diagonals run from (c,r) to (c+1,r+1).
    float edges() {
      vec2 cell = (place.xz - firstSample) / spacing;
      vec3 lines = vec3(cell, cell.x - cell.y);
      vec3 pixels = abs(fract(lines - 0.5) - 0.5) / fwidth(lines);
      float nearness = 1.0 - smoothstep(0.03, 0.14, length(fwidth(lines.xy)));
      return nearness * max(1.0 - min(pixels.x, min(pixels.y, pixels.z)), 0.0);
    }

    void main() {
      vec3 normal = normalize(smoothNormal);
      vec3 facing = showTriangles ? normalize(cross(dFdx(place), dFdy(place))) : normal;
      vec3 colour = lit(cover(normal), facing, shading.x, shading.y);
      if (showTriangles) {
        // Dimmed to slate, so that the markers stand out.
        colour = vec3(0.07, 0.15, 0.27) * colour.g + vec3(0.05, 0.09, 0.13) * edges();
      } else {
        // The walker's shadow, which shows how high a jump is.
        colour *= mix(0.4, 1.0, smoothstep(0.2, 0.6, distance(place.xz, walker.xz)));
      }
      gl_FragColor = seen(colour, place);
    }`,
});

const overlap = (a, b) =>
  a.column < b.column + b.columns && b.column < a.column + a.columns &&
  a.row < b.row + b.rows && b.row < a.row + a.rows;

export class Land extends THREE.Group {
  constructor(world) {
    super();
    this.world = world;
  }

  set showTriangles(shown) {
    material.uniforms.showTriangles.value = shown;
  }

  /** Starts afresh, for a new map. */
  rebuild(facts) {
    this.children.forEach((chunk) => chunk.geometry.dispose());
    this.clear();
    const all = { column: 0, row: 0, columns: facts.columns - 1, rows: facts.rows - 1 };
    for (let row = 0; row < all.rows; row += chunkCells) {
      for (let column = 0; column < all.columns; column += chunkCells) {
        const chunk = new THREE.Mesh(undefined, material);
        const columns = Math.min(chunkCells, all.columns - column);
        const rows = Math.min(chunkCells, all.rows - row);
        chunk.userData.cells = { column, row, columns, rows };
        this.add(chunk);
      }
    }
    this.refresh([all]);
  }

  /** Builds the chunks again that overlap any of these rectangles of cells. */
  refresh(dirty) {
    const isDirty = ({ userData }) => dirty.some((cells) => overlap(userData.cells, cells));
    for (const chunk of this.children.filter(isDirty)) {
      const { positions, normals, shades, indices } = this.world.mesh(chunk.userData.cells, sun);
      chunk.geometry.dispose();
      chunk.geometry = new THREE.BufferGeometry()
        .setAttribute('position', new THREE.BufferAttribute(positions, 3))
        .setAttribute('normal', new THREE.BufferAttribute(normals, 3))
        .setAttribute('shade', new THREE.BufferAttribute(shades, 3))
        .setIndex(new THREE.BufferAttribute(indices, 1));
    }
  }
}
