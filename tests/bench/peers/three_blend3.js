// The blend3 workload in three.js's AnimationMixer. GLTF is Quaternius's AnimationLibrary_Godot_Standard.gltf.
//
//   node three_blend3.js GLTF dump FRAMES OUT.csv   model-space positions, for tests/peers/positions.py
//   node three_blend3.js GLTF time FRAMES           prints {"peer", "version", "frames", "ns_per_pose"}: local poses
//                                                   only, after the import and a warm-up
//   node three_blend3.js GLTF cold OUT.glb          imports, bakes ten seconds and writes them with the mesh; time
//                                                   the whole process
//
// The mixer slerps one clip in after another where posebake sums them, so check its positions to 0.02 m.
import { writeFileSync } from 'node:fs';
import { AnimationClip, AnimationMixer, QuaternionKeyframeTrack, REVISION, VectorKeyframeTrack } from 'three';
import { loadGltf, POSITIONS_HEADER, positionRows } from '../../peers/three_scene.js';

const FPS = 60;
const TAKES = ['Walk_Loop', 'Jog_Fwd_Loop', 'Crouch_Fwd_Loop'];
const COLD_FRAMES = 10 * FPS + 1;
const WARM_UP_FRAMES = 2000;

/** @typedef {Awaited<ReturnType<typeof loadGltf>>} Gltf */

/**
 * The workload's timeline, as the blend space's weights.
 * @param {number} frame
 */
function weightsAt(frame) {
  const progress = Math.min(1, frame / FPS / 36000);
  const pace = 0.1 + 0.5 * progress;
  const low = 0.3 - 0.2 * progress;
  return [1 - pace - low, pace, low];
}

/**
 * Returns a function that poses the scene on each frame in turn.
 * @param {Gltf} gltf
 */
function player({ scene, animations }) {
  const mixer = new AnimationMixer(scene);
  const clips = TAKES.map((name) => animations.filter((clip) => clip.name === name)[0]);
  const actions = clips.map((clip) => mixer.clipAction(clip).play());
  return (/** @type {number} */ frames, /** @type {(frame: number) => void} */ onPose = () => {}) => {
    let phase = 0;
    for (let frame = 0; frame < frames; frame++) {
      const weights = weightsAt(frame);
      const duration = weights.reduce((sum, weight, i) => sum + weight * clips[i].duration, 0);
      if (frame > 0) phase = (phase + 1 / FPS / duration) % 1;
      for (let i = 0; i < actions.length; i++) {
        actions[i].weight = weights[i];
        actions[i].time = phase * clips[i].duration;
      }
      mixer.update(0);
      onPose(frame);
    }
  };
}

/** @type {(gltf: Gltf, frames: string, output: string) => void} */
function dump(gltf, frames, output) {
  let rows = POSITIONS_HEADER;
  player(gltf)(Number(frames), (frame) => (rows += positionRows(gltf.scene, frame)));
  writeFileSync(output, rows);
}

/** @type {(gltf: Gltf, count: string) => void} */
function time(gltf, count) {
  const [play, frames] = [player(gltf), Number(count)];
  play(WARM_UP_FRAMES);
  const start = process.hrtime.bigint();
  play(frames);
  const elapsed = Number(process.hrtime.bigint() - start);
  console.log(JSON.stringify({ peer: 'three.js', version: `r${REVISION}`, frames, ns_per_pose: elapsed / frames }));
}

// As much of the browser's FileReader as the exporter uses.
class BlobReader {
  /** @type {ArrayBuffer | undefined} */
  result;
  onloadend = () => {};

  /** @param {Blob} blob */
  async readAsArrayBuffer(blob) {
    this.result = await blob.arrayBuffer();
    this.onloadend();
  }
}

/** @type {(gltf: Gltf, output: string) => Promise<void>} */
async function cold(gltf, output) {
  const times = Float32Array.from({ length: COLD_FRAMES }, (_, frame) => frame / FPS);
  const channels = gltf.scene.getObjectsByProperty('isBone', true).flatMap((bone) =>
    /** @type {const} */ (['position', 'quaternion', 'scale']).map((property) => {
      const [Track, width] = property === 'quaternion' ? [QuaternionKeyframeTrack, 4] : [VectorKeyframeTrack, 3];
      const track = new Track(`${bone.name}.${property}`, times, new Float32Array(COLD_FRAMES * width));
      return { value: bone[property], width, track };
    }));
  player(gltf)(COLD_FRAMES, (frame) => {
    for (const { value, width, track } of channels) value.toArray(track.values, frame * width);
  });

  Object.assign(globalThis, { FileReader: BlobReader });
  const { GLTFExporter } = await import('three/addons/exporters/GLTFExporter.js');
  const animations = [new AnimationClip('baked', -1, channels.map(({ track }) => track))];
  const glb = await new GLTFExporter().parseAsync(gltf.scene, { binary: true, animations });
  writeFileSync(output, new Uint8Array(/** @type {ArrayBuffer} */ (glb)));
}

/** @type {Record<string, (gltf: Gltf, ...words: string[]) => unknown>} */
const modes = { dump, time, cold };
const [file, mode, ...words] = process.argv.slice(2);
if (modes[mode]?.length !== words.length + 1) {
  console.error('usage: three_blend3.js GLTF (dump FRAMES OUT.csv | time FRAMES | cold OUT.glb)');
  process.exit(2);
}
await modes[mode](await loadGltf(file), ...words);
