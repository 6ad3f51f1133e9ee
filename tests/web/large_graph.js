// A graph of production size on the mannequin: 30 states whose names differ only at their ends, and 17 samples.
import { source } from './program.js';

const stances = ['Standing', 'Crouched', 'Injured'];
const moves = [
  'Idle',
  'Start',
  'Loop',
  'Stop',
  'PivotLeft',
  'PivotRight',
  'JumpStart',
  'JumpFall',
  'JumpLand',
  'Turn180',
];
export const states = stances.flatMap((stance) => moves.map((move) => `Locomotion_Rifle_${stance}_${move}`));

/** Within a stance, from each move to these. */
const ways = [[1, 6, 9], [2, 3], [3, 4, 5, 6], [0, 1], [2], [2], [7], [8], [0, 2], [0]];
const headings = [
  'Forward',
  'ForwardRight',
  'Right',
  'BackwardRight',
  'Backward',
  'BackwardLeft',
  'Left',
  'ForwardLeft',
];
const samples = [1.5, 4].flatMap((speed) =>
  headings.map((heading, index) => ({
    clip: `${speed > 2 ? 'Jog' : 'Walk'}_${heading}`,
    at: [Math.sin, Math.cos].map((part) => Math.round(100 * speed * part((index * Math.PI) / 4)) / 100),
  })),
);

/** @param {number} index */
function stateAt(index) {
  const move = index % moves.length;
  const targets = [
    ...ways[move].map((to) => index - move + to),
    ...(move < 3 ? [(index + moves.length) % states.length] : []),
  ];
  const transitions = targets.map((to) => ({ to: states[to], when: `wanted == ${to}` }));
  // Three ways join the first two states.
  if (index === 0) transitions.unshift({ to: states[1], when: 'x > 9' }, { to: states[1], when: 'y > 9' });
  return { pose: move === 2 ? 'ground' : 'idle', transitions };
}

export const graph = {
  include: source('../../examples/mannequin.yaml'),
  clips: Object.fromEntries(samples.map(({ clip }) => [clip, `${source('../../examples/mannequin.glb')}#walk`])),
  inputs: { wanted: 'int', x: 'float', y: 'float' },
  nodes: {
    ground: {
      type: 'blend_space',
      cached: true,
      axes: [{ value: 'x' }, { value: 'y' }],
      samples: [{ clip: 'idle', at: [0, 0] }, ...samples],
    },
    body: { type: 'state_machine', states: Object.fromEntries(states.map((name, index) => [name, stateAt(index)])) },
  },
  output: 'body',
};

export const timeline = {
  duration: 3,
  curves: {
    wanted: [
      [0, 0],
      [1, 1],
      [2, 2],
    ],
    x: 0.9,
    y: 1.6,
  },
};
