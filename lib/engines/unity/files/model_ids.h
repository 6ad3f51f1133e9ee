#pragma once

#include <map>

#include "engines/unity/files/asset_file.h"

// How Unity numbers the objects that it makes of a model.
namespace posebake::unity {

// Since Unity 2019.1. `name` is a clip's name or a node's path, and `earlier_twins` counts the others of that name.
int64_t hashed_id(std::string_view type, std::string_view name, int earlier_twins = 0);

// The names that a model's import settings store for the ids of one class, in any of Unity's forms.
std::map<int64_t, std::string> stored_names(const Property& settings, int64_t class_id);

}  // namespace posebake::unity
