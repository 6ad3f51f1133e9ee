// Plays every take of each glb or FBX in three.js, and writes what it sees to FILE.three.json: the bones, and for each
// frame of each take the nodes' positions and the meshes' bounds, in metres.
//   node tests/peers/three_takes.js FPS FRAMES FILE...
import { writeFileSync } from 'node:fs';
import { Bone, Box3, Vector3 } from 'three';
import { loadFbx, loadGltf, showFrame } from './three_scene.js';

const [fps, frames] = process.argv.slice(2, 4).map(Number);

/** @param {import('three').Object3D} node */
const nameOf = ({ userData }) => userData.originalName ?? userData.name;

for (const file of process.argv.slice(4)) {
  const { scene, animations } = file.endsWith('.fbx') ? loadFbx(file) : await loadGltf(file);
  /** @type {import('three').Object3D[]} */
  const nodes = [];
  scene.traverse((node) => nameOf(node) !== undefined && nodes.push(node));
  const takes = animations.map((clip) => [
    clip.name,
    Array.from({ length: frames }, (_, frame) => {
      showFrame(scene, clip, frame / fps);
      const { min, max } = new Box3().setFromObject(scene, true);
      const joints = nodes.map((node) => [nameOf(node), node.getWorldPosition(new Vector3()).toArray()]);
      return { joints: Object.fromEntries(joints), bounds: [...min, ...max] };
    }),
  ]);
  const bones = [...new Set(nodes.filter((node) => node instanceof Bone).map(nameOf))];
  writeFileSync(`${file}.three.json`, JSON.stringify({ bones, takes: Object.fromEntries(takes) }));
}
