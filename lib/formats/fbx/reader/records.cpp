#include "formats/fbx/reader/records.h"

#include <fmt/core.h>

#include <cmath>

#include "base/limits.h"
#include "base/text.h"
#include "text/encoding.h"

namespace posebake::fbx {

const Record Record::none{};

int64_t Record::integer(size_t index, int64_t fallback) const {
  if (index >= values.size() || !values[index].is_number()) return fallback;
  const Value& value = values[index];
  if (value.kind() == Value::Kind::integer) return value.integer();
  return std::abs(value.real()) < 9e18 ? static_cast<int64_t>(value.real()) : fallback;
}

File::File(std::string bytes, std::string name) : bytes_(std::move(bytes)), place_(Place::of_file(std::move(name))) {
  binary_ = bytes_.starts_with(binary_magic.substr(0, 18));
  if (binary_) {
    parse_binary();
  } else {
    parse_ascii();
  }
  written_by_sdk_ = root_["FBXHeaderExtension"]["Creator"].text(0).starts_with("FBX SDK");
  // An ASCII file has no end mark, but these sections come last.
  const Record& objects = root_["Objects"];
  if (!objects || (!binary_ && !objects.children.empty() && !root_["Connections"])) truncated();
}

void File::accept_version(int64_t version) {
  const std::string stated = fmt::format("this is FBX {}.{} (version {}), and only FBX 6 and 7 are read",
                                         version / 1000, version % 1000 / 100, version);
  // Assimp reads nothing older than we do, so only a newer file is one to offer it for.
  if (version < 6000) {
    throw Error(Diagnostic{"too-old", place_, stated,
                           "export it again as FBX 2011 to 2020, or convert it with Autodesk's FBX Converter"});
  }
  if (version >= 8000) throw Error(Diagnostic{"unsupported", place_, stated, "export it again as FBX 2011 to 2020"});
  version_ = static_cast<int>(version);
}

void File::too_large() const {
  throw Error(place_,
              fmt::format("the file's decompressed size is over the limit of {} MB", limits::decompressed_bytes >> 20),
              "export fewer takes or meshes to a file");
}

void File::too_deep(int line) const {
  damaged({.line = line}, fmt::format("nesting is deeper than the limit of {}", limits::nesting));
}

void File::truncated(int line) const {
  throw Error(Diagnostic{"damaged", place({.line = line}), "the FBX file is truncated: it ends before its last record",
                         "copy or export it again"});
}

void File::damaged(const Record& record, const std::string& fault) const {
  throw Error(Diagnostic{"damaged", place(record), "damaged FBX file: " + printable(fault), "export it again"});
}

Diagnostic File::sign_of_damage(const Record& record, const std::string& fault) const {
  return {"damaged", place(record), "the FBX file looks damaged, so its poses may be wrong: " + printable(fault),
          "copy or export it again"};
}

std::vector<double> File::numbers(const Record& record) const {
  if (const Array* array = record.array()) {
    return binary_ ? binary_numbers(record, *array) : ascii_numbers(record, *array);
  }
  std::vector<double> listed_numbers;
  listed_numbers.reserve(record.values.size());
  for (const Value& value : record.values) {
    if (!value.is_number()) damaged(record, fmt::format("{} is not a list of numbers", record.name));
    listed_numbers.push_back(value.real());
  }
  return listed_numbers;
}

std::vector<int32_t> File::integers(const Record& record) const {
  const std::vector<double> wide = numbers(record);
  std::vector<int32_t> narrow(wide.size());
  for (size_t i = 0; i < wide.size(); ++i) {
    if (!(wide[i] >= INT32_MIN && wide[i] <= UINT32_MAX)) {
      damaged(record, fmt::format("{} holds {}, which is no 32-bit integer", record.name, wide[i]));
    }
    narrow[i] = static_cast<int32_t>(static_cast<int64_t>(wide[i]));
  }
  return narrow;
}

std::string File::decoded(std::string_view text) const {
  if (binary_ || text.find('&') == std::string_view::npos) return valid_utf8(text);
  constexpr std::pair<std::string_view, char> escapes[] = {{"&quot;", '"'}, {"&cr;", '\r'}, {"&lf;", '\n'}};
  std::string plain;
  while (!text.empty()) {
    std::pair<std::string_view, char> next{text.substr(0, 1), text[0]};
    for (const auto& escape : escapes) {
      if (text.starts_with(escape.first)) next = escape;
    }
    plain += next.second;
    text.remove_prefix(next.first.size());
  }
  return valid_utf8(plain);
}

std::string File::content(const Record& record) const {
  std::string bytes;
  for (size_t i = 0; i < record.values.size(); ++i) {
    if (binary_) {
      bytes += record.text(i);
    } else {
      bytes += from_base64(record.text(i)).value_or("");
    }
  }
  return bytes;
}

}  // namespace posebake::fbx
