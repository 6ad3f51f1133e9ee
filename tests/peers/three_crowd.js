// Rebuilds every vertex of every frame of a crowd texture as docs/crowds.md says, and compares it with three.js's own
// skinning of a glb that has the same takes. Prints the largest distances as JSON.
//   node tests/peers/three_crowd.js TABLE.json TAKES.glb
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { FloatType, Matrix3, Mesh, SkinnedMesh, Vector3, Vector4 } from 'three';
import { EXRLoader } from 'three/addons/loaders/EXRLoader.js';
import { loadGltf, readBytes, showFrame } from './three_scene.js';

const [tableFile, takesFile] = process.argv.slice(2);
const table = JSON.parse(readFileSync(tableFile, 'utf8'));
const image = new EXRLoader().setDataType(FloatType).parse(readBytes(join(dirname(tableFile), table.texture)));

/** @type {(frame: number, item: number, part: number) => Vector4} */
function texel(frame, item, part) {
  const x = (item % table.items_per_row) * table.texels_per_item + part;
  const y = frame * table.rows_per_frame + Math.floor(item / table.items_per_row);
  // The loader puts the last row first.
  return new Vector4().fromArray(image.data ?? [], 4 * ((table.height - 1 - y) * table.width + x));
}

/** @type {(mesh: Mesh, vertex: number, frame: number) => {position: Vector3, normal?: Vector3}} */
function rebuilt({ geometry: { attributes } }, vertex, frame) {
  if (table.kind === 'vertices') {
    const number = attributes[`uv${table.number_uv_set}`].getX(vertex);
    const [position, normal] = [0, 1].map((part) => new Vector3().copy(texel(frame, number, part)));
    return { position, normal };
  }
  const { x, y, z } = new Vector3().fromBufferAttribute(attributes.position, vertex);
  const position = new Vector3();
  for (let i = 0; i < 4; i++) {
    const bone = attributes.skinIndex.getComponent(vertex, i);
    const moved = [0, 1, 2].map((row) => texel(frame, bone, row).dot(new Vector4(x, y, z, 1)));
    position.addScaledVector(new Vector3(...moved), attributes.skinWeight.getComponent(vertex, i));
  }
  return { position };
}

/** @type {(mesh: Mesh, vertex: number) => Vector3} */
function ownNormal(mesh, vertex) {
  const normal = new Vector3().fromBufferAttribute(mesh.geometry.attributes.normal, vertex);
  mesh.geometry.morphAttributes.normal?.forEach((offsets, target) => {
    normal.addScaledVector(new Vector3().fromBufferAttribute(offsets, vertex), mesh.morphTargetInfluences?.[target] ?? 0);
  });
  if (mesh instanceof SkinnedMesh) {
    normal.copy(mesh.applyBoneTransform(vertex, normal.clone()).sub(mesh.applyBoneTransform(vertex, new Vector3())));
  }
  return normal.applyNormalMatrix(new Matrix3().getNormalMatrix(mesh.matrixWorld));
}

/**
 * In the file's order.
 * @param {import('three/addons/loaders/GLTFLoader.js').GLTF} gltf
 */
function primitivesOf({ scene, parser }) {
  /** @type {Mesh[]} */
  const found = [];
  scene.traverse((node) => node instanceof Mesh && found.push(node));
  return found.sort((a, b) => (parser.associations.get(a)?.meshes ?? 0) - (parser.associations.get(b)?.meshes ?? 0));
}

const takes = await loadGltf(takesFile);
const [theirs, ours] = [takes, await loadGltf(join(dirname(tableFile), table.mesh))].map(primitivesOf);
const worst = { vertices: 0, position: 0, normal: 0 };
for (const [index, { first_frame: first, frames, fps }] of table.clips.entries()) {
  for (let frame = 0; frame < frames; frame++) {
    showFrame(takes.scene, takes.animations[index], frame / fps);
    theirs.forEach((mesh, part) => {
      for (let vertex = 0; vertex < mesh.geometry.attributes.position.count; vertex++, worst.vertices++) {
        const { position, normal } = rebuilt(ours[part], vertex, first + frame);
        const own = mesh.getVertexPosition(vertex, new Vector3()).applyMatrix4(mesh.matrixWorld);
        worst.position = Math.max(worst.position, position.distanceTo(own));
        if (normal) worst.normal = Math.max(worst.normal, normal.distanceTo(ownNormal(mesh, vertex)));
      }
    });
  }
}
console.log(JSON.stringify(worst));
