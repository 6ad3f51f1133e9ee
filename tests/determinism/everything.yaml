# Every node type and every function, on the mannequin. Each variable feeds the pose, so that its bits count.
include: [../../examples/mannequin.yaml]

clips:
  idle: {file: ../../examples/mannequin.glb, take: idle, markers: []}
  lean_left: {file: ../../examples/mannequin.glb, take: aim_level_right, mirror: true}

inputs: {speed: float, stance: int, in_air: bool, fire: trigger, velocity: vector, control: rotator}

actor: {position: velocity * 0.1, rotation: [0, 10 * time, 0]}

variables:
  seen: replicate(quantize_angle(control, 8), 10, 0.08)
  delta: delta_rotator(seen, rotator(0, 10 * time, 0))
  yaw: interp_angle_to(normalize_angle(delta.yaw + 360), 9)
  pitch: interp_to(clamp(delta.pitch, -60, 60), 12)
  waves: sin(70 * time) * cos(31 * time) + atan2(speed, 2) / 90 + sqrt(abs(speed - 2)) * sign(speed - 2) + time % 0.7
  steps: floor(speed) + ceil(speed * 3) - round(speed * 2) + min(speed, 1) - max(speed, 3) + dt
  spot: lerp(vector(0.3, 1.2, 0.4), normalize(cross(velocity, vector(0.1, 1, 0))), 0.2) + forward(control) * 0.1
  mixed: map_range(waves + steps + dot(spot, velocity) / (1 + length(velocity)), -3, 5, 0, 1)
  glance: look_at(spot, velocity)

nodes:
  ground:
    type: blend_space
    cached: true
    sync: markers
    sync_group: feet
    weight_speed: 4
    axes:
      - {value: "direction(velocity, control)", range: [-180, 180], wrap: true, smoothing: 0.1}
      - {value: size2d(velocity)}
    samples:
      - {clip: idle, at: [all, 0]}
      - {clip: walk, at: [0, 1]}
      - {clip: strafe_right, at: [90, 1]}
      - {clip: walk_back, at: [180, 1]}
      - {clip: strafe_left, at: [-90, 1]}
  legs:
    type: state_machine
    any: [{to: gate, when: in_air}]
    conduits: {gate: {when: speed >= 0, transitions: [{to: air, duration: 0.3, blend: inertial}]}}
    states:
      moving: {pose: ground, transitions: [{to: running, when: speed > 3, bidirectional: true, curve: sine}]}
      running:
        pose: {type: lerp, value: mixed, poses: [ground, {type: clip, clip: run, sync_group: feet, rate: speed / 3}]}
      air:
        pose: {type: switch, index: stance, restart: true, curve: ease_out, poses: [fall, turn_right, rest]}
        transitions: [{to: moving, when: not in_air and state_time > 0.2, duration: 0.4, joint_durations: {"thigh_*": 0.1}}]
  arms:
    type: slot
    source: {type: blend_space, axes: [{value: mixed}], samples: [{clip: idle, at: 0}, {clip: stunned, at: 2}]}
    montages:
      reloading:
        clip: reload
        play: fired("state_fully_blended", "running")
        sections: {open: {start: 0}, load: {start: 0.5, loop: true, jumps: [{to: close, when: fire}]}, close: {start: 1.2}}
      kick: {clip: recoil, play: fire, reference: recoil, space: mesh, blend_in: 0.05, curve: smoothstep}
  body:
    type: layered
    base: {type: mirror, pose: legs, when: stance == 2 or time > 11}
    layers:
      - {pose: arms, space: mesh, branches: [{joint: spine1, depth: 3}], weight: 0.5 + mixed}
      - {pose: melee, mask: {head: 0.5, neck: 0.3}}
  aimed:
    type: aim_offset
    base: {type: additive, base: body, pose: stunned, reference: {clip: idle, time: 0.3}, weight: mixed / 2}
    reference: aim_level_centre
    weight: 1 - weight_of("reloading") / 2
    axes: [{value: yaw}, {value: pitch}]
    samples:
      - {clip: lean_left, at: [-90, 0]}
      - {clip: aim_level_centre, at: [0, 0]}
      - {clip: aim_level_right, at: [90, 0]}
      - {clip: aim_up_centre, at: [0, 60]}
      - {clip: recoil, at: [0, -60]}
  looking: {type: look_at, base: aimed, aim: glance, weight: 0.3, chain: [{joint: neck, limit: 20}, head]}
  holding: {type: two_bone_ik, base: looking, chain: [upper_arm_l, forearm_l, hand_l], target: {socket: muzzle}, pole: [1, 0, 0]}

output:
  type: fabrik
  base: holding
  space: model
  chain: [shoulder_r, upper_arm_r, forearm_r, hand_r]
  target: if(in_air, spot, spot + vector(-0.5, 0, 0))
