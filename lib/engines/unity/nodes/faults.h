#pragma once

#include "base/fields.h"

// What the reader found wrong with a controller, on its way through the document to `check`.
namespace posebake::unity {

extern const Keys fault_keys;

std::vector<Diagnostic> read_faults(const Value& list);

}  // namespace posebake::unity
