  # Mixes the two gaits nearest to `speed`, in step. <speeds>
  ground:
    type: blend_space
    axes: [{value: speed, smoothing: 0.1}]
    samples:
<samples>
