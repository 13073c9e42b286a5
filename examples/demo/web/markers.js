// Plain shapes that point things out.
import * as THREE from 'three';

const up = new THREE.Vector3(0, 1, 0);

export const vector = ({ x, y, z }) => new THREE.Vector3(x, y, z);

export function flat(geometry, color, options = {}) {
  return new THREE.Mesh(geometry, new THREE.MeshBasicMaterial({ color, ...options }));
}

export const ball = (color) => flat(new THREE.SphereGeometry(1), color);
export const rod = (color) => flat(new THREE.CylinderGeometry(1, 1, 1).translate(0, 0.5, 0), color);

/** Of length 1, along its own up axis. */
export function arrow(color) {
  return new THREE.Group().add(
    flat(new THREE.CylinderGeometry(0.018, 0.018, 0.8).translate(0, 0.4, 0), color),
    flat(new THREE.ConeGeometry(0.06, 0.2).translate(0, 0.9, 0), color),
  );
}

/** Puts a shape at a point, with its up axis along a direction. */
export function stand(shape, point, direction, size) {
  shape.position.copy(point);
  shape.quaternion.setFromUnitVectors(up, vector(direction).normalize());
  shape.scale.setScalar(size);
}

export function stretch(shape, from, to, radius) {
  const span = vector(to).sub(from);
  stand(shape, from, span, radius);
  shape.scale.y = span.length();
}
