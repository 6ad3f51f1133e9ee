# What a drop of clips must meet: posebake audit examples/mannequin.glb --limits examples/limits.yaml
skeleton: mannequin.glb
seam_millimetres: 2
loops: [idle, walk, run, "strafe_*"]
