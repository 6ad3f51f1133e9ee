#pragma once

#include "text/text_buffer.h"

namespace posebake {

// Rounded to six decimals, less the zeros at the end: "1.5", "-0.000001", "2". What rounds to zero is "0".
void add_six_decimals(TextBuffer& text, double number);

}  // namespace posebake
