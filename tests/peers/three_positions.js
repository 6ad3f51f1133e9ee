// Plays the first animation of each glb in three.js, and writes its nodes' positions to FILE.three.csv.
//   node tests/peers/three_positions.js FPS FILE...
import { writeFileSync } from 'node:fs';
import { AnimationMixer, LoopOnce } from 'three';
import { loadGltf, POSITIONS_HEADER, positionRows } from './three_scene.js';

const fps = Number(process.argv[2]);

for (const file of process.argv.slice(3)) {
  const { scene, animations: [clip] } = await loadGltf(file);
  const mixer = new AnimationMixer(scene);
  const action = mixer.clipAction(clip).setLoop(LoopOnce, 1).play();
  let rows = POSITIONS_HEADER;
  for (let frame = 0; frame <= Math.round(clip.duration * fps); frame++) {
    action.time = frame / fps;
    mixer.update(0);
    rows += positionRows(scene, frame);
  }
  writeFileSync(`${file}.three.csv`, rows);
}
