# The mannequin's skeleton, clips and sockets, for other graphs to `include`. It stands 1.8 m tall, faces +Z and holds
# a rifle. tools/mannequin generates mannequin.glb.
skeleton: mannequin.glb

clips:
  idle: mannequin.glb#idle

  # Gaits. The left foot lands at time 0 and the right one half-way through.
  walk:  # 1.4 m/s, 1 s
    file: mannequin.glb
    take: walk
    root_motion: {joint: root}
    markers: [{name: left, time: 0}, {name: right, time: 0.5}]
    notifies: [{name: footstep, time: 0}, {name: footstep, time: 0.5}]
  run:  # 4 m/s, 2/3 s
    file: mannequin.glb
    take: run
    root_motion: {joint: root}
    markers: [{name: left, time: 0}, {name: right, time: 0.333333}]
    notifies: [{name: footstep, time: 0}, {name: footstep, time: 0.333333}]
  walk_back:  # 1 m/s toward -Z, 0.9 s
    file: mannequin.glb
    take: walk_back
    root_motion: {joint: root}
    markers: [{name: left, time: 0}, {name: right, time: 0.45}]
    notifies: [{name: footstep, time: 0}, {name: footstep, time: 0.45}]
  strafe_left:  # 1 m/s toward +X, 0.6 s
    file: mannequin.glb
    take: strafe_left
    root_motion: {joint: root}
    markers: [{name: left, time: 0}, {name: right, time: 0.3}]
    notifies: [{name: footstep, time: 0}, {name: footstep, time: 0.3}]
  strafe_right:  # 1 m/s toward -X, 0.6 s
    file: mannequin.glb
    take: strafe_right
    root_motion: {joint: root}
    markers: [{name: left, time: 0}, {name: right, time: 0.3}]
    notifies: [{name: footstep, time: 0}, {name: footstep, time: 0.3}]
  turn_right: {file: mannequin.glb, take: turn_right, loop: false, root_motion: {joint: root, yaw: true}}  # 90 degrees, 1 s

  # jump ends in the pose that fall and land start from.
  jump: {file: mannequin.glb, take: jump, loop: false}  # 0.5 s
  fall: mannequin.glb#fall
  land: {file: mannequin.glb, take: land, loop: false}  # 0.6 s
  stunned: mannequin.glb#stunned

  # Single poses. The barrel has pitch 60, 0 or -60 and yaw -90, 0 or 90. aim_level_centre is idle at time 0.
  aim_up_left: mannequin.glb#aim_up_left
  aim_up_centre: mannequin.glb#aim_up_centre
  aim_up_right: mannequin.glb#aim_up_right
  aim_level_left: mannequin.glb#aim_level_left
  aim_level_centre: mannequin.glb#aim_level_centre
  aim_level_right: mannequin.glb#aim_level_right
  aim_down_left: mannequin.glb#aim_down_left
  aim_down_centre: mannequin.glb#aim_down_centre
  aim_down_right: mannequin.glb#aim_down_right

  # These start and end in aim_level_centre.
  reload: {file: mannequin.glb, take: reload, loop: false}  # 2 s
  recoil: {file: mannequin.glb, take: recoil, loop: false}  # 0.3 s
  melee: {file: mannequin.glb, take: melee, loop: false, root_motion: {joint: root}}  # lunges 0.7 m, 1 s

sockets:
  muzzle: {joint: weapon, offset: [0, 0, 0.6], direction: [0, 0, 1]}
