class_name PosebakeRecorder
extends Node
## Logs what an AnimationTree is told and the poses that it makes, so that posebake can replay the session.
##
## Add it as a child of the tree. It steps the tree itself, once a physics tick, since a replay needs even steps. If the
## tree's Callback Mode is Manual, call [method advance] here in place of the tree's.

const Machine = preload("machine.gd")
const Members = preload("members.gd")

const VALUES = ["blend_amount", "add_amount", "sub_amount", "scale", "blend_position"]
const SHOT_REQUESTS = ["", "fire", "abort", "fade_out"]

## Gets NAME.timeline.csv and NAME.poses.csv, where NAME is the scene's and the time.
@export var folder := "user://posebake"
## The skeleton whose poses are logged. By default, the first under the tree's root node.
@export var skeleton: Skeleton3D

## The path of both files, up to their endings.
var stem := ""

var _tree: AnimationTree
var _timeline: FileAccess
var _poses: FileAccess
var _parameters: Array[String] = []
var _machines := {}  # by the path of each one's playback, without "parameters/"
var _members := Members.new()
var _frame := 0
var _step := 0.0


func _ready() -> void:
	_tree = get_parent() as AnimationTree
	if _tree == null:
		push_error("posebake: the recorder must be a child of an AnimationTree")
		set_physics_process(false)
		return
	set_physics_process(_tree.callback_mode_process != AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL)
	_tree.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL
	process_physics_priority = _tree.process_physics_priority
	_find_machines(_tree.tree_root, "")


func _physics_process(delta: float) -> void:
	if _tree.active:
		advance(delta)


func _exit_tree() -> void:
	_close()


## Steps the tree, and logs that frame.
func advance(delta: float) -> void:
	if _step == 0.0 and delta > 0.0:
		_open(delta)
	if _timeline != null and not is_equal_approx(delta, _step):
		push_warning("posebake: the step changed from %f to %f s, so the log ends here" % [_step, delta])
		_close()
	if _timeline == null:
		_tree.advance(delta)
		return
	var time := "%.9f" % (_frame * _step)
	var row := PackedStringArray([time])
	for parameter in _parameters:
		row.append_array(_cells_of(parameter))
	row.append_array(_members.cells(_expression_base()))
	for machine: Machine in _machines.values():
		machine.before_step(_expression_base())
	_tree.advance(delta)
	for machine: Machine in _machines.values():
		row.append_array(machine.after_step(delta))
	_timeline.store_csv_line(row)
	_log_pose(time)
	_timeline.flush()  # the frames before a crash are those that matter
	_poses.flush()
	_frame += 1


## As the playback's own travel(), which the recorder can only infer from what the machine then does.
func travel(state: StringName, playback := "playback") -> void:
	_machines[playback].travel(state)


## As the playback's own start().
func start(state: StringName, playback := "playback") -> void:
	_machines[playback].start(state)


func _expression_base() -> Node:
	return _tree.get_node_or_null(_tree.advance_expression_base_node)


func _find_machines(node: AnimationNode, path: String) -> void:
	if node is AnimationNodeStateMachine:
		for i in node.get_transition_count():
			_members.add(node.get_transition(i).advance_expression)
		if node.state_machine_type != AnimationNodeStateMachine.STATE_MACHINE_TYPE_GROUPED:
			_machines[path + "playback"] = Machine.new(_tree, node, path)
	if node is AnimationNodeBlendSpace1D or node is AnimationNodeBlendSpace2D:
		for i in node.get_blend_point_count():
			_find_machines(node.get_blend_point_node(i), "%s%d/" % [path, i])
	elif node != null:
		for property in node.get_property_list():
			var parts: PackedStringArray = property.name.split("/")
			if parts.size() == 3 and parts[2] == "node":
				_find_machines(node.get(property.name), path + parts[1] + "/")


func _open(step: float) -> void:
	_step = step
	var scene := _tree.owner.scene_file_path if _tree.owner != null else ""
	var now := Time.get_datetime_string_from_system().replace(":", "")
	DirAccess.make_dir_recursive_absolute(folder)
	var first_choice := ProjectSettings.globalize_path(folder.path_join(scene.get_file().get_basename() + "-" + now))
	stem = first_choice
	var number := 1
	while FileAccess.file_exists(stem + ".timeline.csv"):
		number += 1
		stem = "%s-%d" % [first_choice, number]
	_timeline = FileAccess.open(stem + ".timeline.csv", FileAccess.WRITE)
	_poses = FileAccess.open(stem + ".poses.csv", FileAccess.WRITE)
	if _timeline == null or _poses == null:
		push_error("posebake: cannot write to " + folder)
		_timeline = null
		return
	if skeleton == null:
		var found := _tree.get_node(_tree.root_node).find_children("*", "Skeleton3D", true, false)
		skeleton = found[0] if not found.is_empty() else null
	_timeline.store_csv_line(_find_columns())
	_poses.store_line("frame,time,joint,tx,ty,tz,qx,qy,qz,qw,sx,sy,sz")
	var command := "posebake bake '%s' '%s.timeline.csv' --fps %s --in-place -o replay.glb"
	print(command % [ProjectSettings.globalize_path(scene), stem, String.num(1.0 / step, 6)])
	print("posebake diff replay.glb '%s.poses.csv' --position 0.001 --rotation 0.1 --shared" % stem)


func _close() -> void:
	_timeline = null
	_poses = null


func _find_columns() -> PackedStringArray:
	var columns := PackedStringArray(["time"])
	for property in _tree.get_property_list():
		if not property.name.begins_with("parameters/"):
			continue
		var path: String = property.name.trim_prefix("parameters/")
		var kind := path.get_file()
		if kind in VALUES or kind.ends_with("request") or path.get_base_dir().get_file() == "conditions":
			_parameters.append(property.name)
			columns.append_array([path + ".x", path + ".y"] if _tree.get(property.name) is Vector2 else [path])
	columns.append_array(_members.names())
	for playback: String in _machines:
		columns.append_array([playback, playback + ".start"])
	return columns


func _cells_of(parameter: String) -> PackedStringArray:
	var value: Variant = _tree.get(parameter)
	if parameter.get_base_dir().get_file() == "conditions":
		return ["true" if value else "false"]
	match parameter.get_file():
		"request":
			return [SHOT_REQUESTS[value]]
		"transition_request":
			return [str(value)]
		"seek_request":
			return ["%.9f" % value if value >= 0 else ""]
	if value is Vector2:
		return ["%.9f" % value.x, "%.9f" % value.y]
	return ["%.9f" % float(value)]


func _log_pose(time: String) -> void:
	if skeleton == null:
		return
	for bone in skeleton.get_bone_count():
		var t := skeleton.get_bone_pose_position(bone)
		var q := skeleton.get_bone_pose_rotation(bone)
		var s := skeleton.get_bone_pose_scale(bone)
		var row := PackedStringArray([str(_frame), time, skeleton.get_bone_name(bone)])
		for number: float in [t.x, t.y, t.z, q.x, q.y, q.z, q.w, s.x, s.y, s.z]:
			row.append("%.7f" % number)
		_poses.store_csv_line(row)
