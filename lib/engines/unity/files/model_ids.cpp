#include "engines/unity/files/model_ids.h"

#include <fmt/core.h>

#include <charconv>

#define XXH_INLINE_ALL
#define XXH_NO_XXH3
#include <xxhash.h>

namespace posebake::unity {

int64_t hashed_id(std::string_view type, std::string_view name, int earlier_twins) {
  const std::string text = fmt::format("Type:{}->{}{}", type, name, earlier_twins);
  return static_cast<int64_t>(XXH64(text.data(), text.size(), 0));
}

std::map<int64_t, std::string> stored_names(const Property& settings, int64_t class_id) {
  constexpr int64_t old_ids_per_class = 100'000;
  const auto key_of = [](const Property& entry) {
    int64_t number = 0;
    std::from_chars(entry.key().data(), entry.key().data() + entry.key().size(), number);
    return number;
  };
  std::map<int64_t, std::string> names;
  for (const Property& entry : settings["fileIDToRecycleName"].items()) {
    if (key_of(entry) / old_ids_per_class == class_id) names.try_emplace(key_of(entry), entry.text());
  }
  for (const Property& pair : settings["internalIDToNameTable"].items()) {
    for (const Property& id : pair["first"].items()) {
      if (key_of(id) == class_id) names.try_emplace(id.integer(), pair["second"].text());
    }
  }
  return names;
}

}  // namespace posebake::unity
