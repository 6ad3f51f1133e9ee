# Makes the project's model from the mannequin: posebake batch model.yaml --into Assets/Hero/Hero.fbx
defaults: {graph: ../mannequin.yaml, cycles: 1, events: true}
jobs:
  - {name: Idle, output: idle}
  - {name: Walk, output: walk}
  - {name: Run, output: run}
  - {name: Jump, output: jump}
