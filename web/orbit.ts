import { PerspectiveCamera, Vector3, type Box3 } from 'three';

import { clamp } from './dom';
import type { Figure } from './figure';
import type { Report } from './report';

export type Point = [number, number];

/** A camera that circles the character, and goes with it. Angles are in radians. */
export class Orbit {
  readonly camera = new PerspectiveCamera(30);
  /** The middle of the character. */
  readonly focus = new Vector3();
  /** The character's, in metres. */
  size = 2;
  width = 1;
  height = 1;
  private readonly pan = new Vector3();
  private ahead = 0;
  private hipsHeight = 0;
  private middleHeight = 0;
  private yaw = 0;
  private pitch = 0;
  private distance = 1;

  /** Frames a character by what it fills on the first frame, whose pose it must have. */
  fit(report: Report, figure: Figure, bounds: Box3): void {
    this.hipsHeight = figure.positions[figure.hips].y;
    const forward = new Vector3(...report.info.forward).applyQuaternion(figure.root.quaternion);
    this.ahead = Math.atan2(forward.x, forward.z);
    const extent = Math.max(...bounds.getSize(new Vector3()).toArray());
    if (extent > 1e-3 && Number.isFinite(extent)) this.size = extent;
    this.middleHeight = bounds.getCenter(new Vector3()).y;
  }

  reset(): void {
    this.lookFrom(-0.9, 0.2);
    this.distance = 2.5 * this.size;
    this.pan.set(0, 0, 0);
  }

  /** Yaw 0 is in front of the character as it starts. */
  lookFrom(yaw: number, pitch: number): void {
    this.yaw = this.ahead + yaw;
    this.pitch = pitch;
  }

  turn(across: number, down: number): void {
    this.yaw -= across * 0.008;
    this.pitch = clamp(this.pitch + down * 0.008, -1.55, 1.55);
  }

  slide(across: number, down: number): void {
    const metres = (2 * this.distance * Math.tan((this.camera.fov * Math.PI) / 360)) / this.height;
    this.pan.add(new Vector3(-across * metres, down * metres, 0).applyQuaternion(this.camera.quaternion));
  }

  zoom(factor: number): void {
    this.distance = clamp(this.distance * factor, 0.1 * this.size, 100 * this.size);
  }

  /** Follows the hips' mean over half a second, which leaves out their sway, and rises only for a real climb. */
  follow(report: Report, figure: Figure, frame: number): void {
    const taps = 4;
    const reach = Math.min(report.info.fps / 4, frame, report.lastFrame - frame);
    const mean = new Vector3();
    for (let i = -taps; i <= taps; ++i) mean.add(figure.positionAt(figure.hips, frame + (reach * i) / taps));
    mean.divideScalar(2 * taps + 1);
    // After a teleport the mean is nowhere near.
    const now = figure.positionAt(figure.hips, frame);
    mean
      .sub(now)
      .clampLength(0, this.size / 4)
      .add(now);
    const rise = mean.y - this.hipsHeight;
    this.focus.set(mean.x, this.middleHeight + rise - clamp(rise, -0.5 * this.size, 0.1 * this.size), mean.z);
  }

  aim(): void {
    const { camera, distance } = this;
    const target = this.focus.clone().add(this.pan);
    Object.assign(camera, { aspect: this.width / this.height, near: distance / 20, far: distance * 100 });
    camera.position.setFromSphericalCoords(distance, Math.PI / 2 - this.pitch, this.yaw).add(target);
    camera.lookAt(target);
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
  }

  /** In CSS pixels; nothing for a point behind the camera. */
  project(point: Vector3): Point | undefined {
    return this.projectLine(point, point)?.[0];
  }

  /** The part of a line that is in front of the camera. */
  projectLine(from: Vector3, to: Vector3): [Point, Point] | undefined {
    const [a, b] = [from, to].map((point) => point.clone().applyMatrix4(this.camera.matrixWorldInverse));
    const limit = -this.camera.near;
    if (a.z > limit && b.z > limit) return undefined;
    if (a.z > limit) a.lerp(b, (limit - a.z) / (b.z - a.z));
    if (b.z > limit) b.lerp(a, (limit - b.z) / (a.z - b.z));
    const onScreen = (point: Vector3): Point => {
      point.applyMatrix4(this.camera.projectionMatrix);
      return [((1 + point.x) * this.width) / 2, ((1 - point.y) * this.height) / 2];
    };
    return [onScreen(a), onScreen(b)];
  }
}
