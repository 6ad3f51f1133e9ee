#include "formats/scene/scene_folder.h"

#include <fmt/core.h>

#include "base/limits.h"
#include "base/path_text.h"
#include "platform/file_system.h"
#include "platform/system.h"

namespace posebake {
namespace {

// A scheme and "//". A drive letter is too short to be a scheme.
bool names_a_url(std::string_view reference) {
  const size_t colon = reference.find("://");
  return colon != std::string_view::npos && colon > 1 && reference.find('/') > colon;
}

}  // namespace

SceneFolder::SceneFolder(const std::filesystem::path& scene, const ImportOptions& options)
    : place_(Place::of_file(scene.string())),
      folder_(scene.parent_path()),
      allow_outside_(options.allow_outside_files) {}

std::filesystem::path SceneFolder::locate(std::string_view reference) const {
  if (names_a_url(reference)) {
    throw Error(place_, fmt::format("\"{}\" is a URL, and URLs are never read", reference),
                "put the file beside the scene and refer to it by a relative path");
  }
  std::filesystem::path path = joined_path(folder_, written_path(reference));
  if (!allow_outside_ && !is_within(real_path(path), real_path(folder_))) {
    throw Error(place_, fmt::format("\"{}\" is outside the scene's folder", reference),
                "move it into that folder, or pass --allow-outside-files if you trust the scene");
  }
  const bool is_name = reference.find('\0') == std::string_view::npos;
  if (!is_name || !is_regular(path)) {
    if (is_name) note_missing_file(path);
    throw Error(place_, fmt::format("the file \"{}\" that it refers to is missing", reference),
                "copy it along with the scene, and check its letter case");
  }
  return path;
}

bool SceneFolder::has(std::string_view reference) const {
  try {
    locate(reference);
    return true;
  } catch (const Error&) {
    return false;
  }
}

std::string read_scene_file(const std::filesystem::path& path) {
  std::string bytes = read_file(path, limits::scene_file_bytes);
  if (bytes.starts_with("version https://git-lfs")) {
    throw Error(Place::of_file(path.string()), "this is a Git LFS pointer, not the file it stands for",
                "run `git lfs install` and `git lfs pull` in its repository");
  }
  return bytes;
}

std::string image_mime_type(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG\r\n")) return "image/png";
  if (bytes.starts_with("\xFF\xD8\xFF")) return "image/jpeg";
  if (bytes.starts_with("\xABKTX 20")) return "image/ktx2";
  if (bytes.size() > 12 && bytes.starts_with("RIFF") && bytes.substr(8, 4) == "WEBP") return "image/webp";
  return {};
}

std::optional<Image> read_image(std::string name, const Place& place, Warnings& warnings,
                                const std::function<std::string()>& fetch) {
  Diagnostic cause{bad_input_code, place, "it is not a PNG, JPEG, WebP or KTX2 image", "convert it to PNG"};
  try {
    std::string bytes = fetch();
    std::string mime_type = image_mime_type(bytes);
    if (!mime_type.empty()) return Image{std::move(name), std::move(mime_type), std::move(bytes)};
  } catch (const Error& error) {
    if (error.fault() == Fault::system) throw;
    cause = error.diagnostic();
  }
  warnings.push_back({"texture-left-out", cause.place,
                      fmt::format("texture \"{}\" is left out: {}", name, cause.message), cause.remedy});
  return std::nullopt;
}

void MemoryBudget::spend(uint64_t count, uint64_t bytes_each) {
  if (bytes_each != 0 && count > (limits::decompressed_bytes - spent_) / bytes_each) {
    throw Error(place_, fmt::format("{} would expand past the limit of {} MB", what_, limits::decompressed_bytes >> 20),
                "split the file, or export it again if it is damaged");
  }
  spent_ += count * bytes_each;
}

}  // namespace posebake
