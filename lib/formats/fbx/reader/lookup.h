#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <vector>

namespace posebake::fbx {

// Finds the items of a list by a key that they hold, with one allocation. Of items with one key the first added counts.
template <class Item, class Key, Key (*key_of)(const Item&)>
class Lookup {
 public:
  Lookup() = default;
  explicit Lookup(size_t most_items) : slots_(std::bit_ceil(2 * most_items + 1)) {}

  bool has_room() const { return !slots_.empty(); }

  void add(const Item& item) {
    const Item*& slot = slots_[slot_of(key_of(item))];
    if (!slot) slot = &item;
  }

  const Item* find(Key key) const { return slots_[slot_of(key)]; }

 private:
  size_t slot_of(Key key) const {
    // Ids are often addresses, whose low bits are all alike.
    constexpr uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    const uint64_t hash = std::hash<Key>()(key);
    const size_t mask = slots_.size() - 1;
    size_t slot = ((hash ^ hash >> 32) * golden_ratio >> 32) & mask;
    while (slots_[slot] && key_of(*slots_[slot]) != key) slot = (slot + 1) & mask;
    return slot;
  }

  std::vector<const Item*> slots_;
};

}  // namespace posebake::fbx
