#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

namespace posebake::fbx {

// Holds a file's many small lists, which all live as long as the file. Allocating and freeing them one by one takes
// longer than parsing them.
class Arena {
 public:
  explicit Arena(size_t file_bytes) : file_bytes_(file_bytes) {}

  template <class Item>
  std::span<Item> make(size_t count) {
    Item* const items = room_for<Item>(count);
    std::uninitialized_value_construct_n(items, count);
    return {items, count};
  }

  template <class Item>
  std::span<Item> keep(std::span<const Item> list) {
    Item* const items = room_for<Item>(list.size());
    std::uninitialized_copy(list.begin(), list.end(), items);
    return {items, list.size()};
  }

  template <class Item>
  std::span<Item> keep(std::initializer_list<Item> list) {
    return keep(std::span<const Item>(list));
  }

  // Moves the items from `first` on out of the stack.
  template <class Item>
  std::span<Item> keep_end(std::vector<Item>& stack, size_t first) {
    const std::span<Item> list = keep<Item>(std::span(stack).subspan(first));
    stack.resize(first);
    return list;
  }

 private:
  template <class Item>
  Item* room_for(size_t count) {
    static_assert(std::is_trivially_destructible_v<Item> && alignof(Item) <= alignment);
    const size_t bytes = (count * sizeof(Item) + alignment - 1) / alignment * alignment;
    if (bytes > free_.size()) add_block(bytes);
    void* const room = free_.data();
    free_ = free_.subspan(bytes);
    return static_cast<Item*>(room);
  }

  void add_block(size_t least_bytes);

  static constexpr size_t alignment = 8;

  size_t file_bytes_;
  std::vector<std::unique_ptr<std::byte[]>> blocks_;
  size_t bytes_in_blocks_ = 0;
  std::span<std::byte> free_;
};

}  // namespace posebake::fbx
