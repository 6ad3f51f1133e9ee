# One cycle of each clip, on the spot, for crowd.js.
defaults: {graph: ../mannequin.yaml, cycles: 1}
jobs:
  - {name: idle, output: idle}
  - {name: "{output}", in_place: true, sweep: {output: [walk, run, melee]}}
