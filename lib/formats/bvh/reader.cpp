#include "formats/bvh/reader.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/path_text.h"
#include "base/text.h"
#include "formats/bvh/parser.h"
#include "text/encoding.h"

namespace posebake::via_assimp {
namespace {

// As parts of the offset's length: positions that are 0 but for rounding, and ones that look like additions to it.
constexpr double no_position = 1e-4, small_position = 0.25;

std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

void append_number(std::string_view word, std::string& text) {
  const size_t start = text.size();
  text.append(word).push_back(' ');
  std::replace(text.begin() + static_cast<ptrdiff_t>(start), text.end(), ',', '.');
}

bool has_positions(const bvh::Node& node) {
  return std::any_of(node.channels.begin(), node.channels.end(), bvh::is_position);
}

// A root has no bone to keep: its positions are where it is.
bool positions_within(const bvh::Node& node, double share_of_offset) {
  if (node.depth == 0 || !has_positions(node)) return false;
  Vec3 replaced;
  for (const size_t channel : node.channels) {
    if (bvh::is_position(channel)) replaced[static_cast<int>(channel)] = node.offset[static_cast<int>(channel)];
  }
  return length(node.farthest) < share_of_offset * length(replaced);
}

// Writes the file again with one root, plain names, and on each joint either no position channel or all six channels.
class BvhRewriter {
 public:
  BvhRewriter(const bvh::File& file, Source& source) : file_(file), source_(source) {}

  std::string rewritten() {
    const auto is_root = [](const bvh::Node& node) { return node.depth == 0; };
    source_.root_is_made_up = std::count_if(file_.nodes.begin(), file_.nodes.end(), is_root) > 1;
    text_ = source_.root_is_made_up ? "HIERARCHY\nROOT all\n{\nOFFSET 0 0 0\n" : "HIERARCHY\n";
    int open = 0;
    for (const bvh::Node& node : file_.nodes) {
      for (; open > node.depth; --open) text_ += "}\n";
      add_node(node);
      ++open;
    }
    for (open += source_.root_is_made_up ? 1 : 0; open > 0; --open) text_ += "}\n";
    text_ += fmt::format("MOTION\nFrames: {}\nFrame Time: ", file_.frames);
    append_number(file_.frame_time, text_);
    add_rows();
    return std::move(text_);
  }

 private:
  // A column of the file, or else a number that every row gets.
  struct Column {
    size_t own = 0;
    std::string_view filler;
  };

  void add_node(const bvh::Node& node) {
    const std::string known_as = fmt::format("joint{}", source_.names.size());
    if (!node.name.empty()) source_.names[known_as] = node.name;
    text_ += node.name.empty()                             ? "End Site"
             : node.depth == 0 && !source_.root_is_made_up ? "ROOT " + known_as
                                                           : "JOINT " + known_as;
    text_ += "\n{\nOFFSET ";
    for (const std::string_view word : node.offset_words) append_number(word, text_);
    text_ += '\n';
    if (!node.name.empty()) add_channels(node);
  }

  void add_channels(const bvh::Node& node) {
    const bool idle_positions = positions_within(node, no_position);
    if (idle_positions) source_.corrections.insert(Correction::bvh_zero_positions);
    std::vector<size_t> channels;
    for (size_t i = 0; i < node.channels.size(); ++i) {
      if (idle_positions && bvh::is_position(node.channels[i])) continue;
      channels.push_back(node.channels[i]);
      columns_.push_back({node.first_column + i});
    }
    for (size_t channel = 0; has_positions(node) && !idle_positions && channel < bvh::channel_names.size(); ++channel) {
      if (std::count(channels.begin(), channels.end(), channel) > 0) continue;
      channels.push_back(channel);
      columns_.push_back({0, bvh::is_position(channel) ? node.offset_words[channel] : "0"});
    }
    text_ += fmt::format("CHANNELS {}", channels.size());
    for (const size_t channel : channels) text_.append(" ").append(bvh::channel_names[channel]);
    text_ += '\n';
  }

  void add_rows() {
    text_.reserve(text_.size() + file_.rows.size() + 2 * file_.frames);
    bvh::Words words({}, file_.rows);
    std::vector<std::string_view> row(file_.columns);
    for (size_t frame = 0; frame < file_.frames && !row.empty(); ++frame) {
      for (std::string_view& word : row) word = words.next();
      text_ += '\n';
      for (const Column& column : columns_)
        append_number(column.filler.empty() ? row[column.own] : column.filler, text_);
    }
    text_ += '\n';
  }

  const bvh::File& file_;
  Source& source_;
  std::vector<Column> columns_;
  std::string text_;
};

void warn_of_doubts(const bvh::File& file, Source& source) {
  const Place place = Place::of_file(source.path.string());
  if (file.has_more_frames) {
    source.warnings.push_back(
        {"extra-numbers", place,
         fmt::format("the numbers after the stated {} frames of {} channels are left out", file.frames, file.columns),
         "correct the count after \"Frames:\" if they belong to the take"});
  }
  std::vector<std::string> shrunk;
  for (const bvh::Node& node : file.nodes) {
    if (positions_within(node, small_position) && !positions_within(node, no_position))
      shrunk.push_back(valid_utf8(node.name));
  }
  if (shrunk.empty()) return;
  source.warnings.push_back(
      {"bvh-positions", place,
       fmt::format("position channels leave these bones under a quarter of their OFFSET: {}", listed(shrunk, 6)),
       "positions replace the offset, and these look meant to be added to it; export with positions on the root only"});
}

}  // namespace

bool looks_like_bvh(std::string_view bytes) {
  std::string start(bytes.substr(0, 1 << 14));
  if (encoding_of(bytes) != Encoding::utf8_or_latin1) std::erase(start, '\0');
  const size_t first = std::min(start.size(), start.find_first_not_of("\xEF\xBB\xBF\xFE\xFF \t\r\n"));
  return same_letters(start.substr(first, 9), "HIERARCHY");
}

void vet_bvh(Source& source) {
  const Encoding encoding = encoding_of(source.bytes);
  const std::string text = encoding == Encoding::utf8_or_latin1
                               ? std::move(source.bytes)
                               : to_utf8(path_text(source.path), source.bytes, encoding);
  bvh::Words words(path_text(source.path), without_byte_order_mark(text));
  const bvh::File file = bvh::parse(words, deepest_node);
  source.description = "BVH";
  if (file.frames == 0) source.takes = Source::Takes::none;
  warn_of_doubts(file, source);
  source.bytes = BvhRewriter(file, source).rewritten();
}

}  // namespace posebake::via_assimp
