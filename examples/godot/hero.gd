extends Node3D
## Stands in for a player: speeds up, jumps after two seconds, and lands a second later.

var grounded := true
var _time := 0.0

@onready var _tree: AnimationTree = $AnimationTree
@onready var _playback: AnimationNodeStateMachinePlayback = _tree["parameters/playback"]


func _physics_process(delta: float) -> void:
	_time += delta
	_tree["parameters/ground/blend_position"] = minf(_time * 2.0, 4.0)
	if grounded and _time > 2.0 and _time < 3.0:
		_playback.travel("jump")
	grounded = _time <= 2.0 or _time >= 3.0
