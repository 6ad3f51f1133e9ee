#pragma once

#include <array>
#include <vector>

#include "platform/output_file.h"

namespace posebake::crowd {

// Red, green, blue and alpha as 32-bit floats, each by rows from the top.
struct FloatImage {
  FloatImage(int columns, int rows);

  int width, height;
  std::array<std::vector<float>, 4> channels;
};

// Uncompressed, since zlib's bytes vary with its version.
void write_exr(const FloatImage& image, OutputFile& out);

}  // namespace posebake::crowd
