fps: 30000/1001
tick_rate: 50
duration: 16
curves:
  velocity: [[0, [0, 0]], [2, [0, 3]], [4, [0.3, 0.3]], [6, [-1, -0.5]], [13, [0, 1]], [16, [1, 0]]]
  pace: [[0, 1], [4, 1.6], [8, 0.7], [16, 1.2]]
triggers:
  strike: [2.1, 14]
  hit: [5, 15.2]
requests:
  posture: [[7, airborne], [12, moving]]
