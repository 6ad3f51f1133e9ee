import { Bone, Box3, Group, Matrix4, Object3D, Vector3 } from 'three';

import type { FigureInfo } from './description';
import type { Table } from './table';

const jointColumns = 10;

export function readVector(poses: Table, column: number, frame: number, into = new Vector3()): Vector3 {
  return into.set(poses.between(column, frame), poses.between(column + 1, frame), poses.between(column + 2, frame));
}

/** A skeleton that takes the pose of any frame. */
export class Figure {
  readonly root = new Group();
  readonly bones: Bone[];
  /** Of the joints, in the world, after `pose`. */
  readonly positions: Vector3[];
  /** The deepest joint that carries most of the others. */
  readonly hips: number;
  private readonly indices: Map<string, number>;
  private readonly scratch = new Object3D();

  constructor(
    public info: FigureInfo,
    private poses: Table,
  ) {
    const { joints } = info;
    this.bones = joints.map(() => new Bone());
    this.positions = joints.map(() => new Vector3());
    this.indices = new Map(joints.map(({ name }, index) => [name, index]));
    joints.forEach(({ parent }, index) => (parent < 0 ? this.root : this.bones[parent]).add(this.bones[index]));
    const carried = joints.map(() => 1);
    for (let i = joints.length - 1; i >= 0; --i) if (joints[i].parent >= 0) carried[joints[i].parent] += carried[i];
    const most = Math.max(...carried);
    this.hips = carried.findLastIndex((count) => count > 0.85 * most);
  }

  /** Takes its poses from another run of the same joints. */
  play(info: FigureInfo, poses: Table): void {
    this.info = info;
    this.poses = poses;
  }

  find(name: string): number | undefined {
    return this.indices.get(name);
  }

  pose(frame: number): void {
    this.read(-1, frame, this.root);
    this.bones.forEach((bone, joint) => this.read(joint, frame, bone));
    this.root.updateMatrixWorld(true);
    this.bones.forEach((bone, joint) => this.positions[joint].setFromMatrixPosition(bone.matrixWorld));
  }

  curve(name: string, frame: number): number {
    const index = this.info.curves.indexOf(name);
    return index < 0 ? 0 : this.poses.between(this.info.firstCurve + index, frame);
  }

  /** One joint's place in the world on any frame, without posing the rest. */
  positionAt(joint: number, frame: number): Vector3 {
    const position = new Vector3();
    const { scratch } = this;
    const matrix = new Matrix4();
    for (let link = joint; ; link = this.info.joints[link].parent) {
      this.read(link, frame, scratch);
      position.applyMatrix4(matrix.compose(scratch.position, scratch.quaternion, scratch.scale));
      if (link < 0) return position;
    }
  }

  /** With a margin, since the joints end at the neck and the ankles. */
  bounds(): Box3 {
    const box = new Box3().setFromPoints(this.positions);
    return box.expandByVector(box.getSize(new Vector3()).multiplyScalar(0.1));
  }

  /** Joint -1 is the whole figure's placement, which has no scale. */
  private read(joint: number, frame: number, into: Object3D): void {
    const column = joint < 0 ? this.info.placement : this.info.firstJoint + joint * jointColumns;
    const part = (index: number): number => this.poses.between(column + index, frame);
    readVector(this.poses, column, frame, into.position);
    into.quaternion.set(part(3), part(4), part(5), part(6)).normalize();
    if (joint < 0) into.scale.setScalar(1);
    else readVector(this.poses, column + 7, frame, into.scale);
  }
}
