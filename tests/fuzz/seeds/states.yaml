skeleton: ruler
libraries: [ruler]
clips:
  walk: &walk {file: ruler, take: run1, root_motion: {joint: clock, yaw: true}, markers: [{name: l, time: 0}, {name: r, time: 0.5}]}
  run: {<<: *walk, take: short, rate: -2, range: [0, 0.6], notifies: [{name: step, time: 0}, {name: air, time: 0.1, end: 0.4}]}
inputs: {a: float, go: bool, fire: trigger}
variables:
  w: weight_of("move") + if(fired("notify", "step"), 1, 0)
nodes:
  gait: {type: blend_space, cached: true, sync: markers, sync_group: g, weight_speed: 2, axes: [{value: a, smoothing: 0.1}], samples: [{clip: walk, at: 0}, {clip: run, at: 2}]}
  body:
    type: state_machine
    max_transitions_per_frame: 2
    any: [{to: gate, when: fire, from: [move]}]
    conduits: {gate: {when: a > 0, transitions: [{to: stand, blend: inertial, duration: 0.3}]}}
    states:
      stand: {pose: {type: clip, clip: walk, sync_group: g}, reset: false, transitions: [{to: move, when: go, bidirectional: true, joint_durations: {leg: 0.1}}]}
      move: {pose: {type: switch, index: a, restart: true, curve: [[0.5, 0.8]], poses: [gait, rest, run]}}
output:
  type: slot
  source: body
  montages:
    load: {clip: run4, play: go, stop: w > 1, rate: 3, root_motion: override, sections: {s: {start: 0, loop: true, jumps: [{to: t, when: fire, wait: false, duration: 0.1}]}, t: {start: 1, next: s}}}
    kick: {clip: nod, play: fire, reference: rest, space: mesh, blend_in: 0}
%%
curves: {a: {interpolation: cubic, keys: [[0, 0], [1, 2], [2, 0.5]]}, go: [[0, false], [0.3, true], [1.5, false]]}
triggers: {fire: [0.8, 1.2]}
