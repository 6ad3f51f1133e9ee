#pragma once

#include <exception>

#include "base/fields.h"
#include "io/scenario.h"

namespace posebake {

constexpr int manifest_version = 1;
constexpr size_t most_jobs = 1'000'000;

extern const Keys manifest_keys;
extern const Keys job_keys;
extern const Keys tolerance_keys;
extern const Keys joint_tolerance_keys;

}  // namespace posebake
