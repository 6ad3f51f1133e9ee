#pragma once

#include "engines/godot/files/variant.h"
#include "math/transform.h"

// Godot's ways with transforms, where they are not ours.
namespace posebake::godot {

// A Transform3D has its basis by rows, and then its origin.
Affine read_affine(const Variant& value);
Variant affine_variant(const Affine& matrix, const Place& place);

Vec3 read_vector(const Variant& value);
Quat read_rotation(const Variant& value);

// The axes made square from x on. A reflection negates all three scales, and the rotation has the engine's sign.
Transform take_apart(const Affine& matrix);

// Within a hundred-thousandth, of `a` if that is over 1.
bool nearly_equal(double a, double b);

}  // namespace posebake::godot
