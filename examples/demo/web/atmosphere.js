// The light, the sky and the sea, and the shader code with which everything is drawn.
import * as THREE from 'three';

export const sun = new THREE.Vector3(-0.74, 0.46, 0.3).normalize();

export const sharedUniforms = {
  sun: { value: sun },
  time: { value: 0 },
  walker: { value: new THREE.Vector3() },
  seaLevel: { value: 0 },
  snowLine: { value: 0 },
  summit: { value: 0 },
  span: { value: 1 },
  firstSample: { value: new THREE.Vector2() },
  spacing: { value: new THREE.Vector2() },
  showViewshed: { value: false },
  viewshed: { value: null },
};

/** Tells the shaders of a new map. */
export function fitShadersTo({ seaLevel, snowLine, span, min, max, columns, rows }) {
  for (const [name, value] of Object.entries({ seaLevel, snowLine, span, summit: max.y })) {
    sharedUniforms[name].value = value;
  }
  sharedUniforms.firstSample.value.set(min.x, min.z);
  sharedUniforms.spacing.value.set((max.x - min.x) / (columns - 1), (max.z - min.z) / (rows - 1));
}

/** Colours are written as on screen, and `linear` makes them fit for lighting. */
const lighting = /* glsl */ `
  uniform vec3 sun, walker;
  uniform float time, seaLevel, snowLine, summit, span;
  uniform vec2 firstSample, spacing;
  uniform bool showViewshed;
  uniform sampler2D viewshed;
  varying vec3 place;

  vec3 linear(vec3 colour) { return colour * colour; }

  float hash(vec2 cell) {
    vec3 mixed = fract(cell.xyx * vec3(0.1379, 0.1171, 0.0973));
    mixed += dot(mixed, mixed.yzx + 19.19);
    return fract((mixed.x + mixed.y) * mixed.z);
  }

  float noise(vec2 at) {
    vec2 cell = floor(at);
    vec2 blend = smoothstep(0.0, 1.0, at - cell);
    return mix(mix(hash(cell), hash(cell + vec2(1, 0)), blend.x),
               mix(hash(cell + vec2(0, 1)), hash(cell + vec2(1, 1)), blend.x), blend.y);
  }

  vec3 sky(vec3 direction) {
    vec3 colour = mix(vec3(0.83, 0.90, 0.93), vec3(0.27, 0.53, 0.83),
                      1.0 - exp(-5.0 * max(direction.y, 0.0)));
    return linear(colour) + vec3(0.5, 0.35, 0.15) * pow(max(dot(direction, sun), 0.0), 10.0);
  }

  vec3 lit(vec3 colour, vec3 normal, float sunShare, float skyShare) {
    vec3 direct = vec3(1.55, 1.28, 0.92) * max(dot(normal, sun), 0.0) * sunShare;
    vec3 ambient = mix(vec3(0.20, 0.19, 0.17), vec3(0.33, 0.44, 0.62), 0.5 + 0.5 * normal.y);
    vec3 light = linear(colour) * (direct + ambient * skyShare);
    if (showViewshed) {
      vec2 at = ((place.xz - firstSample) / spacing + 0.5) / vec2(textureSize(viewshed, 0));
      light = mix(vec3(0.10, 0.13, 0.32) * light.g + vec3(0.01, 0.01, 0.03), 1.15 * light,
                  texture2D(viewshed, at).r);
    }
    return light;
  }

  // The sea is no mesh: whatever lies under it draws the water that it is seen through.
  vec3 underWater(vec3 colour, float depth, vec3 surface) {
    vec3 shallow = mix(colour, linear(vec3(0.16, 0.74, 0.75)), 1.0 - exp(-0.9 * depth));
    vec3 water = mix(shallow, linear(vec3(0.05, 0.31, 0.49)), smoothstep(0.4, 5.4, depth));
    float surf = 0.16 + 0.07 * sin(time * 1.3 + 9.0 * noise(surface.xz * 0.08));
    water = mix(vec3(0.9), water, smoothstep(0.0, surf, depth));

    float wake = distance(surface.xz, walker.xz);
    water += 0.3 * step(walker.y, seaLevel) * (1.0 - smoothstep(0.3, 1.8, wake)) *
             smoothstep(0.6, 1.0, sin(10.0 * wake - 4.0 * time));

    vec3 sight = surface - cameraPosition;
    vec2 ripple = vec2(noise(surface.xz * vec2(0.16, 0.37) + time * 0.5),
                       noise(surface.zx * vec2(0.43, 0.21) - time * 0.4)) - 0.5;
    vec3 normal = normalize(vec3(ripple.x, 6.0 + length(sight) / 70.0, ripple.y));
    vec3 mirrored = reflect(normalize(sight), normal);
    float glint = pow(max(dot(mirrored, sun), 0.0), 160.0);
    float fresnel = 0.02 + 0.8 * pow(1.0 - abs(mirrored.y), 7.0);
    return mix(water, sky(mirrored) + glint, min(fresnel + glint, 1.0));
  }

  // What reaches the camera of a colour at a point, through water and haze.
  vec4 seen(vec3 colour, vec3 point) {
    vec3 sight = point - cameraPosition;
    if (point.y < seaLevel) {
      sight *= (seaLevel - cameraPosition.y) / sight.y;
      colour = underWater(colour, seaLevel - point.y, cameraPosition + sight);
    }
    float haze = 1.0 - exp(-pow(length(sight) / max(5.0 * span, 2600.0), 1.6));
    return vec4(sqrt(mix(colour, sky(normalize(sight)), haze)), 1.0);
  }
`;

/** A material from a vertex shader's `main`, which sets `place`, and a fragment shader. */
export function shaded({ declarations = '', vertex, fragment, uniforms = {}, ...options }) {
  return new THREE.ShaderMaterial({
    uniforms: { ...sharedUniforms, ...uniforms },
    vertexShader: /* glsl */ `
      varying vec3 place;
      ${declarations}
      void main() {
        ${vertex ?? 'place = (modelMatrix * vec4(position, 1.0)).xyz;'}
        gl_Position = projectionMatrix * (viewMatrix * vec4(place, 1.0));
      }`,
    fragmentShader: lighting + fragment,
    ...options,
  });
}

/** For a plain object. `colour` is GLSL, and may use `local`, the place on it, and `normal`. */
export const solid = (colour) => shaded({
  declarations: 'varying vec3 local;',
  vertex: 'local = position; place = (modelMatrix * vec4(position, 1.0)).xyz;',
  fragment: /* glsl */ `
    varying vec3 local;
    void main() {
      vec3 normal = normalize(cross(dFdx(place), dFdy(place)));
      gl_FragColor = seen(lit(${colour}, normal, 1.0, 1.4), place);
    }`,
});

/** The sky and the open sea, on a sphere around the camera that is drawn behind all else. */
export class Backdrop extends THREE.Mesh {
  constructor() {
    super(new THREE.SphereGeometry(1), shaded({
      side: THREE.BackSide,
      depthWrite: false,
      fragment: /* glsl */ `
        void main() {
          vec3 direction = normalize(place - cameraPosition);
          vec3 seabed = cameraPosition + direction * (seaLevel - 6.0 - cameraPosition.y) / direction.y;
          gl_FragColor = direction.y < -1e-4 ? seen(vec3(0), seabed) : vec4(sqrt(sky(direction)), 1);
        }`,
    }));
    this.renderOrder = -1;
  }

  surround(camera) {
    this.position.copy(camera.position);
    this.scale.setScalar(Math.sqrt(camera.near * camera.far));
  }
}
