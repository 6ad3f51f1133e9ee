  # Fades to the pose that `action` picks, counting from 0.
  body:
    type: switch
    index: action
    poses: [<poses>]
    duration: 0.2
    restart: true
