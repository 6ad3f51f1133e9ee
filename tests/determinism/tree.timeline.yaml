fps: 37
duration: 4
curves:
  add/add_amount: [[0, -0.6], [4, 2.3]]
  rate/scale: [[0, 0.7], [4, 1.4]]
  states/move/blend_position: [[0, [-0.2, 0.1]], [4, [1.1, 0.8]]]
requests:
  shot/request: [[0.5, fire]]
  states/playback: [[1.7, jump]]
