// Plays the first animation of each glb in three.js, and writes its nodes' positions to FILE.three.csv.
//   node tests/peers/three_positions.js FPS FILE...
import { writeFileSync } from 'node:fs';
import { loadGltf, POSITIONS_HEADER, positionRows, showFrame } from './three_scene.js';

const fps = Number(process.argv[2]);

for (const file of process.argv.slice(3)) {
  const { scene, animations: [clip] } = await loadGltf(file);
  let rows = POSITIONS_HEADER;
  for (let frame = 0; frame <= Math.round(clip.duration * fps); frame++) {
    showFrame(scene, clip, frame / fps);
    rows += positionRows(scene, frame);
  }
  writeFileSync(`${file}.three.csv`, rows);
}
