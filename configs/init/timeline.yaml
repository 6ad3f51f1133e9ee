# The graph's inputs over time. A key is [seconds, value].
fps: 30
duration: <duration>
curves:
<curves>
