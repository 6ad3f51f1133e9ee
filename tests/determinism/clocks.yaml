# Pauses, rates, ping-pong, travel, exit times, waiting triggers, gradient bands, and poses as samples and montages.
include: [../../examples/mannequin.yaml]

inputs:
  velocity: vector2
  pace: {type: float, default: 1}
  strike: {type: trigger, waits: 1.5}
  hit: trigger
  posture: {type: request, options: [moving, dazed, airborne]}

nodes:
  gait:
    type: blend_space
    sync_group: feet
    axes: [{value: length(velocity)}]
    samples: [{clip: walk, at: 1.4}, {clip: run, at: 4}]
  move:
    type: blend_space
    weights: directional
    sync_group: feet
    pause: true
    axes: [{value: velocity.x, range: [-4, 4], smoothing: 0.1}, {value: velocity.y, range: [-4, 4], smoothing: 0.1}]
    samples:
      - {pose: idle, at: [0, 0]}
      - {pose: gait, at: [0, 1.4]}
      - {clip: strafe_left, at: [1, 0]}
      - {clip: walk_back, at: [0, -1]}
      - {clip: strafe_right, at: [-1, 0]}
  body:
    type: state_machine
    travel: posture
    states:
      moving:
        pose: move
        transitions:
          - {to: striking, when: strike, exit_time: 0.5, offset: 0.1, interruptible: false, travel: false}
          - {to: dazed, travel: only, bidirectional: true, duration: 0.3, blend: inertial}
      striking: {pose: melee, transitions: [{to: moving, exit_time: 0.8}]}
      dazed:
        pose: {type: clip, clip: stunned, loop: ping_pong, rate: 1.3}
        transitions: [{to: airborne, travel: only, exit_time: 0.5}]
      airborne: fall
  flinch:
    type: blend_space
    weights: cartesian
    loop: false
    axes: [{value: pace - 1}, {value: velocity.x}]
    samples: [{clip: recoil, at: [0, 0]}, {clip: land, at: [1, 0]}, {clip: jump, at: [0, 1]}, {clip: reload, at: [-1, -1]}]

output:
  type: slot
  pause: true
  source: {type: time_scale, pose: body, rate: pace}
  montages:
    flinching: {pose: flinch, play: hit, rate: 0.7, blend_in: 0.1}
