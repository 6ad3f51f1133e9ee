  # Mixes the gaits nearest to `<input>`, in step. <speeds>
  ground:
    type: blend_space
    sync: <sync>
    axes: [<axes>]
    samples:
<samples>
