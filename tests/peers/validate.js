// Runs Khronos's validator on glb and gltf files, prints their errors, and fails if there is one.
//   node tests/peers/validate.js FILE...
import { readFileSync } from 'node:fs';
import validator from 'gltf-validator';

const ERROR = 0;

for (const file of process.argv.slice(2)) {
  const { issues } = await validator.validateBytes(new Uint8Array(readFileSync(file)), { uri: file, maxIssues: 0 });
  for (const issue of issues.messages.filter(({ severity }) => severity === ERROR).slice(0, 20)) {
    console.error(`${file}: ${issue.code} at ${issue.pointer ?? issue.offset}: ${issue.message}`);
  }
  if (issues.numErrors > 0) process.exitCode = 1;
}
