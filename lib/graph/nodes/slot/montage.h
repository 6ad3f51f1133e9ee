#pragma once

#include "graph/fades/fade_style.h"
#include "graph/nodes/reference.h"
#include "graph/playback/clock_number.h"

namespace posebake {

struct Section {
  struct Jump {
    int to;
    Expression when;
    bool waits;        // for the section's end
    FadeStyle fade;    // if it does not
    std::string name;  // "charge -> release"
  };

  std::string name;
  double start = 0;
  double end = 0;
  int next = -1;  // none: the montage ends with it
  std::vector<Jump> jumps;
  double after = 0;  // the clip's seconds that follow it by way of `next`; infinite if that loops
};

// A clip or a pose that a slot plays on demand.
struct Montage {
  enum class Root { blend, override, keep };

  static const Keys keys;

  Montage(const Value::Entry& entry, NodeLoader& from);

  bool has_sections() const { return sections.size() > 1 || !sections[0].name.empty(); }

  // Its own seconds that it plays in one second.
  double speed(const Values& values) const { return (clip != nullptr ? clip->rate : 1) * clock_number(rate, values); }

  std::string name;
  Place place;
  const GraphClip* clip = nullptr;  // or else a `pose`
  const Node* pose = nullptr;
  int source = 0;  // its index among the slot's clips, or among its children
  Expression play;
  Expression stop;
  Expression rate;
  FadeStyle blend_in;
  FadeStyle blend_out;
  Root root = Root::blend;

  // At least one; without `sections` it is the whole clip, and has no name. It starts in the first.
  std::vector<Section> sections;

  // For one that is added on top.
  std::optional<Reference> reference;
  std::optional<ClipDifference> difference;  // of a clip
};

}  // namespace posebake
