skeleton: ruler
forward: -z
libraries: [ruler]
clips: {other: {file: ruler, take: wave, mirror: true}}
mirror_pairs: {g0: g1}
inputs: {control: rotator, at: {type: vector, default: [1, 2, 3]}}
masks: {top: [{joint: spine1, depth: 2}, {joint: "arm_?", exclude: true}]}
actor: {position: at, rotation: control}
sockets: {eye: {joint: head, offset: [0, 0, 1], aim: control}}
nodes:
  aimed:
    type: aim_offset
    base: {type: mirror, pose: {type: lerp, poses: [lean, other, {type: clip, clip: run2, time: time * 3}], value: time}}
    reference: {clip: p0, time: 0.5}
    axes: [{value: control.yaw, range: [-180, 180], wrap: true}, {value: control.pitch}]
    samples: [{clip: p0, at: [all, 0]}, {clip: shake, at: [90, 30]}, {clip: wave, at: [-90, 30]}, {clip: nod, at: [0, -45]}]
  layers:
    type: layered
    base: {type: additive, base: aimed, pose: grin, reference: identity, weight: 0.5}
    layers: [{pose: ones, mask: top, space: mesh, curves: {smile: 1}}, {pose: {like: aimed, base: rest}, mask: {leg: 0.5}}]
  looking: {type: look_at, base: layers, socket: eye, target: [0, 1, 5], chain: [{joint: spine1, limit: 10}, head]}
  arm: {type: two_bone_ik, base: looking, chain: [spine2, arm_l, hand_l], target: {joint: leg}, pole: at}
output: {type: fabrik, base: arm, chain: [hips, spine1, spine2, hand_r], target: at, space: model, iterations: 5}
%%
fps: 30000/1001
curves: {control: [[0, [0, 170, 0]], [2, [40, -100, 0]]], at.x: [[0, 0], [1, 9]]}
