// The ground on screen: the library's own mesh, in chunks that are rebuilt when an edit dirties them.
import * as THREE from 'three';
import { shaded, sun } from './atmosphere.js';

const chunkCells = 64;

const material = shaded({
  uniforms: {
    spacing: { value: 1 },
    showTriangles: { value: false },
    walker: { value: new THREE.Vector3() },
  },
  declarations: 'attribute vec3 shade; varying vec3 shading; varying vec3 smoothNormal;',
  vertex: 'place = position; shading = shade; smoothNormal = normal;',
  fragment: /* glsl */ `
    uniform float spacing;
    uniform bool showTriangles;
    uniform vec3 walker;
    varying vec3 shading;  // The shares of sun and sky that reach a place, and how dug it is.
    varying vec3 smoothNormal;

    vec3 cover(vec3 normal) {
      float broad = noise(place.xz * 0.025) * 0.65 + noise(place.xz * 0.11) * 0.35;
      float fine = noise(place.xz * 0.9);
      float height = place.y - seaLevel;
      vec3 grass = mix(vec3(0.29, 0.49, 0.24), vec3(0.56, 0.63, 0.31), broad);
      grass = mix(grass, vec3(0.60, 0.57, 0.38), smoothstep(40.0, 80.0, height));
      float strata = noise(vec2(place.y * 0.7 + broad * 3.0, place.x * 0.02));
      vec3 rock = mix(vec3(0.50, 0.46, 0.44), vec3(0.70, 0.63, 0.55), strata);
      vec3 colour = mix(vec3(0.84, 0.78, 0.63), grass, smoothstep(1.2, 2.0, height - broad));
      colour = mix(rock, colour, smoothstep(0.70, 0.80, normal.y + 0.08 * (fine - 0.5)));
      float snow = smoothstep(76.0, 84.0, height - 18.0 * broad + 34.0 * (normal.y - 0.6));
      colour = mix(colour, vec3(0.95, 0.96, 0.98), snow);
      colour = mix(colour, vec3(0.42, 0.30, 0.22), smoothstep(0.0, 0.8, shading.z - 0.2 * fine));
      // The finest grain fades out before it is smaller than a pixel.
      float grain = noise(place.xz * 5.0) + noise(place.xz * 17.0 + place.y * 9.0) - 1.0;
      grain *= 1.0 - smoothstep(0.02, 0.25, length(fwidth(place)));
      return colour * (0.96 + 0.08 * fine + 0.07 * grain);
    }

    vec3 underWater(vec3 colour) {
      float depth = seaLevel - place.y;
      vec3 shallow = mix(colour, linear(vec3(0.16, 0.74, 0.75)), 1.0 - exp(-1.1 * depth));
      vec3 water = mix(shallow, deepWater(), smoothstep(0.4, 5.4, depth));
      float surf = 0.16 + 0.07 * sin(time * 1.3 + 9.0 * noise(place.xz * 0.08));
      return mix(vec3(0.9), water, smoothstep(0.0, surf, depth));
    }

    // 1 on the edges of the triangles, whose diagonals run from (c,r) to (c+1,r+1).
    float edges() {
      vec3 lines = vec3(place.xz, place.x - place.z) / spacing;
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
        colour *= mix(0.4, 1.0, smoothstep(0.2, 0.6, distance(place.xz, walker.xz)));
      }
      gl_FragColor = throughHaze(place.y < seaLevel ? underWater(colour) : colour, 1.0);
    }`,
});

const overlap = (a, b) =>
  a.column < b.column + b.columns && b.column < a.column + a.columns &&
  a.row < b.row + b.rows && b.row < a.row + a.rows;

export class Land extends THREE.Group {
  /** A shadow follows `walker`, a position, and shows how high a jump is. */
  constructor(ground, walker) {
    super();
    this.ground = ground;
    material.uniforms.walker.value = walker;
  }

  set showTriangles(shown) {
    material.uniforms.showTriangles.value = shown;
  }

  /** Starts afresh, for a new map. */
  rebuild() {
    this.children.forEach((chunk) => chunk.geometry.dispose());
    this.clear();
    const all = this.ground.cells();
    material.uniforms.spacing.value = this.ground.spacing();
    for (let row = 0; row < all.rows; row += chunkCells) {
      for (let column = 0; column < all.columns; column += chunkCells) {
        const chunk = new THREE.Mesh(undefined, material);
        const columns = Math.min(chunkCells, all.columns - column);
        const rows = Math.min(chunkCells, all.rows - row);
        chunk.userData.cells = { column, row, columns, rows };
        this.add(chunk);
      }
    }
    this.refresh(all);
  }

  refresh(dirtyCells) {
    for (const chunk of this.children.filter(({ userData }) => overlap(userData.cells, dirtyCells))) {
      const { positions, normals, shades, indices } = this.ground.mesh(chunk.userData.cells, sun);
      chunk.geometry.dispose();
      chunk.geometry = new THREE.BufferGeometry()
        .setAttribute('position', new THREE.BufferAttribute(positions, 3))
        .setAttribute('normal', new THREE.BufferAttribute(normals, 3))
        .setAttribute('shade', new THREE.BufferAttribute(shades, 3))
        .setIndex(new THREE.BufferAttribute(indices, 1));
    }
  }
}
