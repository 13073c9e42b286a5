// The light, the sky and the sea, and the shader code with which everything else is lit.
import * as THREE from 'three';

export const seaLevel = 6;
export const sun = new THREE.Vector3(-0.74, 0.46, 0.3).normalize();

export const sharedUniforms = {
  sun: { value: sun },
  seaLevel: { value: seaLevel },
  time: { value: 0 },
};

/** Colours are written as on screen, and `linear` makes them fit for lighting. */
const lighting = /* glsl */ `
  uniform vec3 sun;
  uniform float seaLevel;
  uniform float time;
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
    return linear(colour) * (direct + ambient * skyShare);
  }

  vec3 deepWater() { return linear(vec3(0.05, 0.31, 0.49)); }

  vec4 throughHaze(vec3 colour, float opacity) {
    vec3 sight = place - cameraPosition;
    float haze = 1.0 - exp(-pow(length(sight) / 2600.0, 1.6));
    return vec4(sqrt(mix(colour, sky(normalize(sight)), haze)), opacity);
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
        gl_Position = projectionMatrix * viewMatrix * vec4(place, 1.0);
      }`,
    fragmentShader: lighting + fragment,
    ...options,
  });
}

function level(height, material) {
  const plane = new THREE.PlaneGeometry(24000, 24000, 24, 24).rotateX(-Math.PI / 2);
  return new THREE.Mesh(plane.translate(0, height, 0), material);
}

export function makeAtmosphere() {
  const dome = new THREE.Mesh(new THREE.SphereGeometry(11000), shaded({
    side: THREE.BackSide,
    fragment: /* glsl */ `
      void main() { gl_FragColor = vec4(sqrt(sky(normalize(place - cameraPosition))), 1.0); }`,
  }));
  const seabed = level(-8, shaded({
    fragment: 'void main() { gl_FragColor = throughHaze(deepWater(), 1.0); }',
  }));
  const sea = level(seaLevel, shaded({
    transparent: true,
    depthWrite: false,
    fragment: /* glsl */ `
      void main() {
        vec3 sight = place - cameraPosition;
        vec2 ripple = vec2(noise(place.xz * vec2(0.16, 0.37) + time * 0.5),
                           noise(place.zx * vec2(0.43, 0.21) - time * 0.4)) - 0.5;
        vec3 normal = normalize(vec3(ripple.x, 6.0 + length(sight) / 70.0, ripple.y));
        vec3 mirrored = reflect(normalize(sight), normal);
        float glint = pow(max(dot(mirrored, sun), 0.0), 160.0);
        float fresnel = 0.04 + 0.9 * pow(1.0 - abs(mirrored.y), 6.0);
        gl_FragColor = throughHaze(sky(mirrored) + glint, min(fresnel + glint, 1.0));
      }`,
  }));
  const sunlight = new THREE.DirectionalLight(0xfff1d8, 2.4);
  sunlight.position.copy(sun);
  const skylight = new THREE.HemisphereLight(0xcfe4ff, 0x6b6450, 1.5);
  return new THREE.Group().add(dome, seabed, sea, sunlight, skylight);
}
