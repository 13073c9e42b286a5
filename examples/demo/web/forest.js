// Trees, planted where the library says that the ground is gentle. Nothing collides with them.
import * as THREE from 'three';
import { sun } from './atmosphere.js';
import { Instances } from './instances.js';

const sites = 18000;
/** In metres from the village. A larger map is bare beyond that. */
const reach = 330;
const towardsSun = sun.clone().multiplyScalar(400);

export class Forest extends Instances {
  constructor(world) {
    super({
      outline: [[0.04, -0.1], [0.04, 0.16], [0.3, 0.14], [0.13, 0.52], [0.21, 0.5], [0, 1]],
      sides: 5,
      colour: `local.y < 0.145 ? vec3(0.36, 0.27, 0.2)
               : mix(vec3(0.15, 0.36, 0.24), vec3(0.38, 0.53, 0.22), variety) * (0.8 + 0.4 * local.y)`,
      capacity: sites,
    });
    this.world = world;
  }

  /** The sites are the same each time, so after an edit only the trees near it change. */
  plant({ home, seaLevel, snowLine }) {
    let count = 0;
    for (let site = 1; site <= sites; ++site) {
      const random = (draw) => THREE.MathUtils.seededRandom(site * 7919 + draw * 104729);
      const [distance, bearing] = [reach * Math.sqrt(random(0)), 2 * Math.PI * random(1)];
      const [x, z] = [home.x + distance * Math.sin(bearing), home.z + distance * Math.cos(bearing)];
      const grove = Math.sin(x / 29 + 2 * Math.sin(z / 47)) * Math.sin(z / 33 + Math.sin(x / 41));
      const isClearing = Math.hypot(x - home.x, (z - home.z - 15) / 1.7) < 45;
      const soil = !isClearing && grove > random(2) - 0.15 && this.world.surfaceAt(x, z);
      if (!soil || soil.slope > 33 || this.world.dugDepth(x, z) > 0.01 ||
          soil.point.y < seaLevel + 3 || soil.point.y > snowLine * (0.52 + 0.3 * random(3))) {
        continue;
      }
      const size = 4 + 3.5 * random(4);
      const inShadow = this.world.raycast({ x, y: soil.point.y + size / 2, z }, towardsSun);
      this.feet.setXYZ(count, x, soil.point.y, z);
      this.looks.setXY(count++, size, inShadow ? 0.1 : 1);
    }
    this.show(count);
  }
}
