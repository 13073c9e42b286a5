// Trees, planted where the library says that the ground is gentle. Nothing collides with them.
import * as THREE from 'three';
import { seaLevel, sun } from './atmosphere.js';
import { Instances } from './instances.js';

const sites = 14000;
const towardsSun = sun.clone().multiplyScalar(400);

export class Forest extends Instances {
  constructor(ground) {
    super({
      outline: [[0.04, -0.1], [0.04, 0.16], [0.3, 0.14], [0.13, 0.52], [0.21, 0.5], [0, 1]],
      sides: 5,
      colour: `local.y < 0.145 ? vec3(0.36, 0.27, 0.2)
               : mix(vec3(0.15, 0.36, 0.24), vec3(0.38, 0.53, 0.22), variety) * (0.8 + 0.4 * local.y)`,
      capacity: sites,
    });
    this.ground = ground;
  }

  /** The sites are the same each time, so after an edit only the trees near it change. */
  plant(clearing) {
    const { x: width, z: depth } = this.ground.size();
    let count = 0;
    for (let site = 1; site <= sites; ++site) {
      const random = (draw) => THREE.MathUtils.seededRandom(site * 7919 + draw * 104729);
      const [x, z] = [random(0) * width, random(1) * depth];
      const grove = Math.sin(x / 29 + 2 * Math.sin(z / 47)) * Math.sin(z / 33 + Math.sin(x / 41));
      const soil = this.ground.surfaceAt(x, z);
      if (!soil || soil.dug > 0.05 || soil.slope > 33 || grove < random(2) - 0.15 ||
          soil.point.y < seaLevel + 3 || soil.point.y > 45 + 25 * random(3) ||
          clearing.distanceTo(soil.point) < 34) {
        continue;
      }
      const size = 4 + 3.5 * random(4);
      const inShadow = this.ground.raycast({ x, y: soil.point.y + size / 2, z }, towardsSun);
      this.feet.setXYZ(count, x, soil.point.y, z);
      this.looks.setXY(count++, size, inShadow ? 0.1 : 1);
    }
    this.show(count);
  }
}
