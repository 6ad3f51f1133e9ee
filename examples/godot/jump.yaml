fps: 60
duration: 4
curves:
  ground/blend_position: [[0, 0], [2, 4]]
  grounded: [[0, true], [2, false], [3, true]]
requests:
  playback: [[2, jump]]
