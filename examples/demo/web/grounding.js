// The view that explains grounding: a point, its closest point, and the plane that gives it.
import * as THREE from 'three';
import { sun } from './atmosphere.js';
import { Label } from './labels.js';
import { arrow, ball, flat, rod, stand, stretch, vector } from './markers.js';
import { degrees, grouped, metres, showPanel } from './panels.js';

const colours = { point: '#ff6b4a', closest: '#ffc857', plane: '#8fdcff', normal: '#ffffff' };

/** Drawn over the ground, so that a point below it stays in sight. */
function onTop(shape, order) {
  shape.traverse((part) => {
    part.renderOrder = order;
    Object.assign(part.material ?? {}, { depthTest: false, transparent: true });
  });
  return shape;
}

export class Grounding extends THREE.Group {
  constructor(world) {
    super();
    this.world = world;
    const side = THREE.DoubleSide;
    const square = new THREE.PlaneGeometry(1, 1).rotateX(-Math.PI / 2);
    const outline = new THREE.LineSegments(new THREE.EdgesGeometry(square));
    outline.material.color.set(colours.plane);
    this.plane = onTop(flat(square, colours.plane, { opacity: 0.22, side }).add(outline), 1);
    this.triangle = onTop(flat(new THREE.BufferGeometry(), 0x1f8fe0, { opacity: 0.9, side }), 2);
    this.triangle.frustumCulled = false;
    this.line = onTop(rod(colours.closest), 3);
    this.normal = onTop(arrow(colours.normal), 4);
    this.closest = onTop(ball(colours.closest), 5);
    this.point = onTop(ball(colours.point), 6);
    this.add(this.plane, this.triangle, this.line, this.normal, this.closest, this.point);

    this.labels = {
      point: new Label('Drag me', colours.point),
      closest: new Label('Closest point', colours.closest),
      plane: new Label('The triangle’s plane', colours.plane),
      normal: new Label('Normal', colours.normal, 'left'),
    };
  }

  /**
   * Puts the point over a slope, where the closest point is far from the one straight below.
   * Returns where to look at it from.
   */
  setUp(near, cellSize) {
    this.unit = cellSize; // The size of the markers follows that of the triangles.
    const { point, normal } = this.world.sunnySlopeNear(near, sun);
    const bearing = Math.atan2(normal.x, normal.z) - 0.9;
    this.point.position.copy(point).addScaledVector(normal, 2.8 * cellSize);
    return {
      target: vector(point).addScaledVector(normal, 1.2 * cellSize),
      offset: new THREE.Vector3().setFromSphericalCoords(11 * cellSize, 1.15, bearing),
    };
  }

  isUnder(ray) {
    return this.visible && ray.distanceToPoint(this.point.position) < 0.45 * this.unit;
  }

  /** Moves the point to where the pointer's ray crosses the screen's plane through it. */
  drag(ray, camera) {
    const facing = camera.getWorldDirection(new THREE.Vector3());
    const plane = new THREE.Plane().setFromNormalAndCoplanarPoint(facing, this.point.position);
    ray.intersectPlane(plane, this.point.position);
  }

  draw(camera) {
    const point = this.point.position;
    const closest = this.visible ? this.world.closestPoint(point) : undefined;
    if (!closest) {
      Object.values(this.labels).forEach((label) => label.show(null));
      showPanel('grounding', null);
      return;
    }
    const { unit } = this;
    const corners = closest.corners.map(vector);
    const centre = new THREE.Triangle(...corners).getMidpoint(new THREE.Vector3());
    // The normal stands off to one side, or it would hide the line that it is parallel to.
    const right = new THREE.Vector3(1, 0, 0).applyQuaternion(camera.quaternion);
    right.projectOnPlane(vector(closest.planeNormal)).normalize();
    const normalFoot = centre.clone().addScaledVector(right, -1.3 * unit);
    this.triangle.geometry.setFromPoints(corners);
    stand(this.plane, centre, closest.planeNormal, 4.4 * unit);
    stand(this.normal, normalFoot, closest.planeNormal, 1.6 * unit);
    stand(this.closest, closest.point, this.up, 0.1 * unit);
    stretch(this.line, point, closest.point, 0.022 * unit);
    this.point.scale.setScalar(0.2 * unit);

    const anchors = {
      point,
      closest: vector(closest.point).addScaledVector(right, 0.1 * unit),
      plane: centre.clone().addScaledVector(right, 1.6 * unit).setY(centre.y - 1.5 * unit),
      normal: normalFoot.addScaledVector(closest.planeNormal, 1.6 * unit),
    };
    for (const [name, anchor] of Object.entries(anchors)) {
      this.labels[name].show(anchor, camera);
    }

    const below = this.world.surfaceAt(point.x, point.z);
    showPanel('grounding', {
      Distance: metres(closest.distance),
      'To the plane': metres(closest.planeDistance),
      'Straight down': below ? metres(point.y - below.point.y) : '–',
      Slope: degrees(closest.slope),
      Triangle: grouped(closest.triangle),
    });
  }
}
