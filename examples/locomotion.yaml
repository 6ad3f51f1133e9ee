# Idle, walk and run in one blend space, and a state machine for jumps.
include: [mannequin.yaml]

clips:
  # With no markers of its own, idle follows the gaits' cycle evenly.
  idle: {file: mannequin.glb, take: idle, markers: []}

inputs:
  speed: float  # metres a second
  in_air: bool

nodes:
  ground:
    type: blend_space
    sync: markers
    axes: [{value: speed, smoothing: 0.1}]
    samples:
      - {clip: idle, at: 0}
      - {clip: walk, at: 1.4}
      - {clip: run, at: 4}

  legs:
    type: state_machine
    states:
      grounded:
        pose: ground
        transitions:
          - {to: jumping, when: in_air, duration: 0.1}
      jumping:
        pose: jump
        transitions:
          - {to: landing, when: not in_air, duration: 0.1}
          - {to: falling, when: time_remaining <= 0.1, duration: 0.1}
      falling:
        pose: fall
        transitions:
          - {to: landing, when: not in_air, duration: 0.1}
      landing:
        pose: land
        transitions:
          - {to: grounded, when: time_remaining <= 0.3, duration: 0.3, curve: smoothstep}

output: legs
