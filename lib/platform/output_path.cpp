#include "platform/output_path.h"

#include <fmt/core.h>

#include "base/path_text.h"
#include "base/text.h"

namespace posebake {

size_t format_by_extension(const std::filesystem::path& output, const std::vector<std::string>& formats,
                           std::string_view advice) {
  const std::string name = path_text(output), extension = output.extension().string();
  if (extension.size() > 1) return Value::scalar(extension.substr(1), Place::of_file(name)).choice(formats, "formats");
  throw Error({}, fmt::format("\"{}\" has no extension to tell the format by", name),
              fmt::format("{} one of: {}", advice, listed(formats)));
}

}  // namespace posebake
