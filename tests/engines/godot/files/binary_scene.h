#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <vector>

// The bytes of a binary scene, field by field.
namespace posebake::godot {

inline std::string words(const std::vector<uint32_t>& numbers) {
  std::string bytes;
  for (const uint32_t number : numbers) {
    for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(number >> shift);
  }
  return bytes;
}

inline std::string counted(const std::string& text) {
  return words({static_cast<uint32_t>(text.size() + 1)}) + text + '\0';
}

// It has no magic number. It inherits from uid://bc, sets `speed` in its node Arm/Hand, and adds Arm/Hand/Tree, whose
// `speed` is a resource with a vector and a node path.
inline std::string binary_scene(size_t magic_size) {
  constexpr uint32_t none = 0x7FFFFFFF, minus_one = 0xFFFFFFFF, by_path = 1 << 30;
  const auto key = [](const char* name) { return words({5}) + counted(name); };
  const std::string header = words({0, 0, 4, 4, 6}) + counted("PackedScene") + words({0, 0, 3, minus_one, minus_one}) +
                             std::string(44, '\0') + words({3}) + counted("_bundled") + counted("Arm") + counted("at") +
                             words({1}) + counted("PackedScene") + counted("res://gone.tscn") + words({36, 0, 2});
  const std::string resource = counted("Thing") +
                               words({2, 2, 10, std::bit_cast<uint32_t>(0.5F), std::bit_cast<uint32_t>(-2.F)}) +
                               words({1, 22, 1 | 1 << 16, 1, 0x80000004}) + std::string("hip", 4);
  const std::string scene = counted("PackedScene") + words({1, 0, 26, 6}) +                                        //
                            key("names") + words({34, 5}) + counted("Hero") + counted("Hand") + counted("Tree") +  //
                            counted("AnimationTree") + counted("speed") +                                          //
                            key("variants") + words({30, 3, 24, 3, 0, 3, 7, 24, 2, 0}) +                           //
                            key("node_paths") + words({30, 1, 22, 1, 1}) + key("base_scene") + words({3, 0}) +     //
                            key("node_count") + words({3, 3}) + key("nodes") + words({32, 26}) +                   //
                            words({minus_one, minus_one, none, 0, minus_one, 0, 0}) +                              //
                            words({by_path, minus_one, none, 1 | 1 << 18, minus_one, 1, 4, 1, 1, 0}) +             //
                            words({1, 0, 3, 2, minus_one, 1, 4, 2, 0});
  const auto first = static_cast<uint32_t>(magic_size + header.size() + 26);
  return header + counted("") + words({first, 0}) + counted("") +
         words({first + static_cast<uint32_t>(resource.size()), 0}) + resource + scene;
}

}  // namespace posebake::godot
