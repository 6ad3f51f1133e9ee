extends RefCounted
## The inputs that posebake makes of advance expressions: each member, call, and comparison with text or a constant.

const KEYWORDS = ["and", "or", "not", "in", "true", "false", "null", "PI", "TAU"]
const FUNCTIONS = ["abs", "sign", "floor", "ceil", "round", "sqrt", "min", "max", "clamp", "lerp", "is_zero_approx"]

var _expressions := {}  # by the input's name
var _numbers := {}  # the names of those that are used in arithmetic


func add(text: String) -> void:
	var at := 0
	while at < text.length():
		var end := _end_of_token(text, at)
		var word := text.substr(at, end - at)
		var is_function := _is_function(word) and text.substr(end, 1) == "("
		if not word.is_valid_identifier() or word in KEYWORDS or is_function:
			at = end
			continue
		end = _end_of_operand(text, at)
		var input := text.substr(at, end - at).trim_prefix("self.")
		var after := text.substr(end).strip_edges(true, false)
		var is_compared := after.begins_with("==") or after.begins_with("!=")
		var other := after.substr(2).strip_edges(true, false) if is_compared else ""
		var operand := other.left(_end_of_operand(other, 0))
		if _is_constant(operand):
			input += " == " + operand
			end = text.length() - other.length() + operand.length()
		elif operand not in ["true", "false"]:
			if is_compared or _is_in_arithmetic(text.left(at), after):
				_numbers[input] = true
		var expression := Expression.new()
		expression.parse(input)
		_expressions[input] = expression
		at = end


func names() -> PackedStringArray:
	var result := PackedStringArray()
	for input: String in _expressions:
		result.append("self." + input if input in ["time", "playback", "blend_position"] else input)
	return result


func cells(base: Node) -> PackedStringArray:
	var result := PackedStringArray()
	for input: String in _expressions:
		var value: Variant = _expressions[input].execute([], base, false) if base != null else null
		if input not in _numbers:
			result.append("true" if value else "false")
		else:
			result.append("%.9f" % value if value is float or value is int else "")
	return result


func _is_function(word: String) -> bool:
	return word in FUNCTIONS or word.trim_suffix("f") in FUNCTIONS or word.trim_suffix("i") in FUNCTIONS


func _is_constant(operand: String) -> bool:
	var last := operand.substr(operand.rfind(".") + 1)
	var is_text := operand.ends_with('"') or operand.ends_with("'")
	return is_text or operand == "null" or (last.is_valid_identifier() and last == last.to_upper())


func _is_in_arithmetic(before: String, after: String) -> bool:
	var left := before.rstrip(" \t\n(")
	var name_before := left.replace("(", " ").replace("!", " ").split(" ")[-1]
	return _is_function(name_before) or "-+*/<>=,".contains(left.right(1)) or "-+*/<>,".contains(after.left(1))


## Of a word, a quoted text, or else one character.
func _end_of_token(text: String, at: int) -> int:
	var end := at + 1
	if text[at] == '"' or text[at] == "'":
		return text.find(text[at], end) + 1 if text.find(text[at], end) >= 0 else text.length()
	while end < text.length() and ("_" + text.substr(at, end + 1 - at)).is_valid_identifier():
		end += 1
	return end


## Of a token with all the members, calls and indices that follow it.
func _end_of_operand(text: String, at: int) -> int:
	var depth := 0
	var joins := true
	while at < text.length():
		var letter := text[at]
		if not joins and depth == 0 and letter not in [".", "(", "["]:
			break
		depth += int(letter in ["(", "["]) - int(letter in [")", "]"])
		joins = letter in [".", "&"]
		at = _end_of_token(text, at)
	return at
