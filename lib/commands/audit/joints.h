#pragma once

#include "commands/audit/subject.h"

namespace posebake::audit {

// Compares a file's joints with those of the skeleton that its clips are for: missing-joint, extra-joint, wrong-size.
void audit_joints(const Figure& own, const Figure& wanted, const Limits& limits, FileAudit& file);

}  // namespace posebake::audit
