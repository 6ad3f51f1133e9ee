extends RefCounted
## Tells which request a state machine had on a frame. Godot does not say, so unless the game went through the
## recorder, it is the simplest request that explains what the machine did.

const AUTO = AnimationNodeStateMachineTransition.ADVANCE_MODE_AUTO
const DISABLED = AnimationNodeStateMachineTransition.ADVANCE_MODE_DISABLED

var _tree: AnimationTree
var _machine: AnimationNodeStateMachine
var _prefix: String
var _told := PackedStringArray(["", ""])  # to travel, and to start
var _infers := true  # until it is first told, since a request may wait for frames in a machine that is not running

# As they were before the step.
var _state: StringName
var _path: Array[StringName]
var _position := 0.0
var _open: Array[bool] = []  # for each transition, whether it may be taken unasked


func _init(tree: AnimationTree, machine: AnimationNodeStateMachine, path: String) -> void:
	_tree = tree
	_machine = machine
	_prefix = "parameters/" + path


func travel(state: StringName) -> void:
	_playback().travel(state)
	_told[0] = String(state)
	_infers = false


func start(state: StringName) -> void:
	_playback().start(state)
	_told = ["", state]
	_infers = false


func before_step(expression_base: Node) -> void:
	_state = _playback().get_current_node()
	_path = _playback().get_travel_path()
	_position = _playback().get_current_play_position()
	_open.clear()
	for i in _machine.get_transition_count():
		_open.append(_holds(_machine.get_transition(i), expression_base))


## The cells of `playback` and `playback.start`.
func after_step(delta: float) -> PackedStringArray:
	var cells := _inferred(delta) if _infers else _told
	_told = ["", ""]
	return cells


func _playback() -> AnimationNodeStateMachinePlayback:
	return _tree.get(_prefix + "playback")


func _holds(transition: AnimationNodeStateMachineTransition, base: Node) -> bool:
	var condition := String(transition.advance_condition)
	if transition.advance_mode != AUTO or (condition != "" and not _tree.get(_prefix + "conditions/" + condition)):
		return false
	var expression := Expression.new()
	if transition.advance_expression == "" or base == null:
		return true
	if expression.parse(transition.advance_expression) != OK:
		return false
	return true if expression.execute([], base, false) else false


## Whether one frame can lead from one state to the other: by cuts, and then by a fade if one runs now.
func _leads(from: StringName, to: StringName, unasked: bool) -> bool:
	var fading_from := _playback().get_fading_from_node()
	var reached: Array[StringName] = [from]
	for state in reached:
		for i in _machine.get_transition_count():
			var transition := _machine.get_transition(i)
			var usable := _open[i] if unasked else transition.advance_mode != DISABLED
			if _machine.get_transition_from(i) != state or not usable:
				continue
			var next := _machine.get_transition_to(i)
			if next == to and (transition.xfade_time == 0.0 or fading_from == state):
				return true
			if transition.xfade_time == 0.0 and next not in reached:
				reached.append(next)
	return false


## Only a clip shows it, by going back to its start before its end.
func _restarted(state: StringName, delta: float) -> bool:
	var is_clip := _machine.has_node(state) and _machine.get_node(state) is AnimationNodeAnimation
	var wraps := absf(_position + delta - _playback().get_current_length()) < 0.0001
	return is_clip and _position > 0.0 and _playback().get_current_play_position() == 0.0 and not wraps


func _inferred(delta: float) -> PackedStringArray:
	var state := _playback().get_current_node()
	var path := _playback().get_travel_path()
	if not path.is_empty():
		return [path.back() if _path.is_empty() or _path.back() != path.back() else "", ""]
	if state == _state and _prefix == "parameters/" and _restarted(state, delta):
		return ["", state]
	if state == _state:
		return [state if not _path.is_empty() else "", ""]
	var from: StringName = _path.back() if not _path.is_empty() else _state
	if state in [from, &"Start", &""] or _leads(from, state, true):
		return ["", ""]
	var may_restart := _state == &"" or _prefix != "parameters/"
	if _state != &"" and _leads(_state, state, false):
		return [state, ""]
	return ["", "" if may_restart and _leads(&"Start", state, true) else state]
