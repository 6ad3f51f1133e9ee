import {
  BufferAttribute,
  BufferGeometry,
  Color,
  DoubleSide,
  Matrix3,
  Matrix4,
  Mesh,
  MeshLambertMaterial,
  RepeatWrapping,
  Skeleton,
  SkinnedMesh,
  SRGBColorSpace,
  Texture,
  type Material,
} from 'three';

import type { Bytes, MeshInfo, PrimitiveInfo } from './description';
import type { Figure } from './figure';
import type { Model } from './report';

function geometryOf(model: Model, info: PrimitiveInfo): BufferGeometry {
  const floats = (bytes: Bytes, width: number): BufferAttribute =>
    new BufferAttribute(new Float32Array(model.bytes(bytes)), width);
  const geometry = new BufferGeometry().setIndex(new BufferAttribute(new Uint32Array(model.bytes(info.indices)), 1));
  const attributes = {
    position: floats(info.positions, 3),
    normal: floats(info.normals, 3),
    color: floats(info.colours, 4),
    uv: floats(info.uvs, 2),
    skinWeight: floats(info.weights, 4),
    skinIndex: new BufferAttribute(new Uint16Array(model.bytes(info.bones)), 4),
  };
  for (const [name, attribute] of Object.entries(attributes)) {
    if (attribute.count > 0) geometry.setAttribute(name, attribute);
  }
  if (attributes.normal.count === 0) geometry.computeVertexNormals();
  if (info.targets.length > 0) {
    const still = new BufferAttribute(new Float32Array(attributes.position.array.length), 3);
    geometry.morphAttributes.position = info.targets.map((bytes) => (bytes[1] > 0 ? floats(bytes, 3) : still));
    geometry.morphTargetsRelative = true;
  }
  return geometry;
}

/** Nothing for an image that was left out, or that the browser cannot decode, such as a TGA. */
export async function loadTexture(model: Model, bytes: Bytes): Promise<Texture | null> {
  if (bytes[1] === 0) return null;
  const image = await createImageBitmap(new Blob([model.bytes(bytes)]), { premultiplyAlpha: 'none' }).catch(() => null);
  if (image === null) return null;
  const texture = new Texture(image);
  texture.wrapS = texture.wrapT = RepeatWrapping;
  return Object.assign(texture, { colorSpace: SRGBColorSpace, flipY: false, needsUpdate: true });
}

export function ownMaterial(model: Model, info: PrimitiveInfo, textures: (Texture | null)[]): Material {
  const material = new MeshLambertMaterial({ color: 0xb0b4bc, side: DoubleSide, vertexColors: info.colours[1] > 0 });
  if (info.material < 0) return material;
  const { colour, image } = model.info.materials[info.material];
  material.color = new Color().fromArray(new Float32Array(model.bytes(colour)));
  material.map = image >= 0 && info.uvs[1] > 0 ? textures[image] : null;
  return material;
}

/** The model on one figure. It is bound to the wearer's joints, so another takes it by their names. */
export class Dress {
  readonly meshes: Mesh[] = [];
  private readonly morphed: { mesh: Mesh; curves: string[] }[] = [];
  private readonly rigid: { mesh: Mesh; carrier: Matrix4; offset: Matrix4 }[] = [];

  constructor(
    model: Model,
    private readonly figure: Figure,
    wearer: Figure,
    axisChanges: number[][],
    materialOf: (info: PrimitiveInfo) => Material,
  ) {
    for (const info of model.info.meshes) {
      const numbers = new Float32Array(model.bytes(info.matrices));
      const matrices = Array.from({ length: numbers.length / 16 }, (_, i) => new Matrix4().fromArray(numbers, i * 16));
      matrices.forEach((matrix, index) => {
        const change = figure === wearer ? undefined : axisChanges[info.bones[index] ?? info.joint];
        if (change) matrix.premultiply(new Matrix4().setFromMatrix3(new Matrix3().fromArray(change)));
      });
      for (const primitive of info.primitives) {
        if (primitive.indices[1] > 0)
          this.add(info, geometryOf(model, primitive), materialOf(primitive), matrices, wearer);
      }
    }
  }

  /** After the figure has its pose. */
  follow(frame: number): void {
    for (const { mesh, carrier, offset } of this.rigid) mesh.matrix.multiplyMatrices(carrier, offset);
    for (const { mesh, curves } of this.morphed) {
      mesh.morphTargetInfluences = curves.map((name) => this.figure.curve(name, frame));
    }
  }

  /** Frees what it has on the graphics card. */
  dispose(): void {
    for (const mesh of this.meshes) {
      mesh.removeFromParent().geometry.dispose();
      if (mesh instanceof SkinnedMesh) mesh.skeleton.dispose();
      for (const material of [mesh.material].flat()) material.dispose();
    }
  }

  private add(info: MeshInfo, geometry: BufferGeometry, material: Material, matrices: Matrix4[], wearer: Figure): void {
    const boneOf = (joint: number) => {
      const own = this.figure.find(wearer.info.joints[joint].name);
      return own === undefined ? wearer.bones[joint] : this.figure.bones[own];
    };
    const skinned = info.bones.length > 0 && geometry.hasAttribute('skinWeight');
    const mesh = skinned ? new SkinnedMesh(geometry, material) : new Mesh(geometry, material);
    if (mesh instanceof SkinnedMesh) {
      mesh.bind(new Skeleton(info.bones.map(boneOf), matrices), new Matrix4());
      mesh.normalizeSkinWeights();
    } else {
      const carrier = (info.joint < 0 ? this.figure.root : boneOf(info.joint)).matrixWorld;
      this.rigid.push({ mesh, carrier, offset: matrices[0] });
    }
    this.meshes.push(Object.assign(mesh, { frustumCulled: false, matrixAutoUpdate: false, castShadow: true }));
    if (info.curves.length > 0) this.morphed.push({ mesh, curves: info.curves });
  }
}
