// three.js's loaders under Node, and joint positions in the form that positions.py compares.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { AnimationMixer, Group, LoadingManager, LoopOnce, Texture, TextureLoader, Vector3 } from 'three';
import { FBXLoader } from 'three/addons/loaders/FBXLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

export const POSITIONS_HEADER = 'frame,joint,tx,ty,tz\n';

/** @param {string} file */
export function readBytes(file) {
  const bytes = readFileSync(file);
  return bytes.buffer.slice(bytes.byteOffset, bytes.byteOffset + bytes.byteLength);
}

/**
 * Node decodes no images and fetches no files, so textures are blank and buffers come from the disk.
 * @param {string} file
 */
export function loadGltf(file) {
  const loader = new GLTFLoader().register((parser) => {
    const loadEmbedded = parser.loadBuffer.bind(parser);
    parser.loadBuffer = async (index) => {
      const { uri } = parser.json.buffers[index];
      return uri && !uri.startsWith('data:') ? readBytes(join(dirname(file), uri)) : loadEmbedded(index);
    };
    return { name: 'node', loadTexture: async () => new Texture() };
  });
  return loader.parseAsync(readBytes(file), '');
}

/**
 * The same for FBX, in metres.
 * @param {string} file
 */
export function loadFbx(file) {
  Object.assign(globalThis, { window: { URL } });
  const blank = Object.assign(new TextureLoader(), { load: () => new Texture() });
  const model = new FBXLoader(new LoadingManager().addHandler(/./, blank)).parse(readBytes(file), '');
  const scene = new Group().add(model);
  scene.scale.setScalar(model.userData.unitScaleFactor / 100);
  return { scene, animations: model.animations };
}

/** @type {AnimationMixer | undefined} */
let lastMixer;

/**
 * Poses the scene by this clip alone.
 * @param {import('three').Object3D} scene
 * @param {import('three').AnimationClip} clip
 * @param {number} time
 */
export function showFrame(scene, clip, time) {
  lastMixer?.stopAllAction();
  lastMixer = new AnimationMixer(scene);
  lastMixer.clipAction(clip).setLoop(LoopOnce, 1).play().time = time;
  lastMixer.update(0);
  scene.updateMatrixWorld(true);
}

/**
 * A row for each named node, in model space.
 * @param {import('three').Object3D} scene
 * @param {number} frame
 */
export function positionRows(scene, frame) {
  let rows = '';
  scene.updateMatrixWorld(true);
  scene.traverse(({ userData: { name }, matrixWorld }) => {
    const position = new Vector3().setFromMatrixPosition(matrixWorld).toArray();
    if (name !== undefined) rows += `${frame},"${name.replaceAll('"', '""')}",${position}\n`;
  });
  return rows;
}
