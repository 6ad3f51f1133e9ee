jobs:
  - {name: jump, graph: hero.tscn, timeline: jump.yaml}
