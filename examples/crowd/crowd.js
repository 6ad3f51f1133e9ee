// Draws a thousand characters from a crowd texture of either kind, with one draw call for each primitive of the mesh.
// docs/crowds.md says how to run it.
import * as THREE from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { EXRLoader } from 'three/addons/loaders/EXRLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

const COUNT = Number(new URLSearchParams(location.search).get('count') ?? 1000);
const COLUMNS = Math.ceil(Math.sqrt(1.6 * COUNT));

const table = await (await fetch('crowd.json')).json();
const texture = await new EXRLoader().setDataType(THREE.FloatType).loadAsync(table.texture);
texture.minFilter = texture.magFilter = THREE.NearestFilter;
const character = (await new GLTFLoader().loadAsync(table.mesh)).scene;
const time = { value: 0 };

const sampling = `
  uniform highp sampler2D crowd;
  uniform float time;
  attribute vec4 clip;  // first frame, frames, fps, and how far in it starts

  vec4 texelOf(int frame, int item, int part) {
    int x = item % ${table.items_per_row} * ${table.texels_per_item} + part;
    int y = frame * ${table.rows_per_frame} + item / ${table.items_per_row};
    return texelFetch(crowd, ivec2(x, ${table.height - 1} - y), 0);  // EXRLoader puts the last row first
  }

  vec4 played(float item, int part) {
    float frame = fract(time * clip.z / max(clip.y - 1.0, 1.0) + clip.w) * (clip.y - 1.0);
    vec4 before = texelOf(int(clip.x + floor(frame)), int(item), part);
    return mix(before, texelOf(int(clip.x + ceil(frame)), int(item), part), fract(frame));
  }`;

const posing = {
  matrices: `
    attribute vec4 skinIndex, skinWeight;
    void pose(out vec3 posedPosition, out vec3 posedNormal) {
      mat3x4 rows = mat3x4(0.0);
      for (int i = 0; i < 4; i++) {
        if (skinWeight[i] == 0.0) continue;
        rows += skinWeight[i] * mat3x4(played(skinIndex[i], 0), played(skinIndex[i], 1), played(skinIndex[i], 2));
      }
      posedPosition = vec4(position, 1.0) * rows;
      posedNormal = vec4(normal, 0.0) * rows;
    }`,
  vertices: `
    attribute vec2 number;
    void pose(out vec3 posedPosition, out vec3 posedNormal) {
      posedPosition = played(number.x, 0).xyz;
      posedNormal = played(number.x, 1).xyz;
    }`,
};

function addPosing(shader) {
  Object.assign(shader.uniforms, { crowd: { value: texture }, time });
  const main = shader.vertexShader
    .replace('#include <beginnormal_vertex>', 'vec3 transformed, objectNormal; pose(transformed, objectNormal);')
    .replace('#include <begin_vertex>', '');
  shader.vertexShader = [sampling, posing[table.kind], main].join('\n');
}

// Each character has its own place, heading, clip and phase.
const height = new THREE.Box3().setFromObject(character, true).getSize(new THREE.Vector3()).y;
const random = THREE.MathUtils.seededRandom;
const places = new THREE.InstancedBufferAttribute(new Float32Array(16 * COUNT), 16);
const clips = new THREE.InstancedBufferAttribute(new Float32Array(4 * COUNT), 4);
for (let i = 0; i < COUNT; i++) {
  const x = (i % COLUMNS) - COLUMNS / 2 + random() / 2, z = -Math.floor(i / COLUMNS) + random() / 2;
  new THREE.Matrix4().makeRotationY(random() - 0.5).setPosition(x * height, 0, z * height).toArray(places.array, 16 * i);
  const clip = table.clips[Math.floor(random() * table.clips.length)];
  clips.setXYZW(i, clip.first_frame, clip.frames, clip.fps, random());
}

const scene = new THREE.Scene();
scene.background = new THREE.Color('slategray');
scene.add(new THREE.HemisphereLight('white', 'dimgray', 1.5), new THREE.DirectionalLight('white', 2).translateZ(1));
character.traverse(({ isMesh, geometry, material }) => {
  if (!isMesh) return;
  geometry.setAttribute('clip', clips);
  if (table.kind === 'vertices') geometry.setAttribute('number', geometry.getAttribute(`uv${table.number_uv_set}`));
  material.onBeforeCompile = addPosing;
  scene.add(Object.assign(new THREE.InstancedMesh(geometry, material, COUNT), { instanceMatrix: places, frustumCulled: false }));
});

const renderer = new THREE.WebGLRenderer({ antialias: true });
renderer.setSize(innerWidth, innerHeight);
document.body.append(renderer.domElement);
const camera = new THREE.PerspectiveCamera(45, innerWidth / innerHeight, height / 10, height * 200);
camera.position.set(0, 3 * height, 5 * height);
const controls = new OrbitControls(camera, renderer.domElement);
controls.target.set(0, 0, -4 * height);
controls.update();
renderer.setAnimationLoop((milliseconds) => {
  time.value = milliseconds / 1000;
  renderer.render(scene, camera);
});
