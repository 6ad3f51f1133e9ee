#include "api/internals.h"

namespace posebake::v1 {
namespace {

const posebake::Event& event_at(const void* event) { return *static_cast<const posebake::Event*>(event); }

}  // namespace

void Frame::Data::show_pose(const PoseLayout& layout, const float* rows) {
  pose.resize(layout.joints);
  for (int joint = 0; joint < layout.joints; ++joint) pose[joint] = JointChannels(layout, joint).read(rows);
  curves.assign(rows + layout.curve(0), rows + layout.curve(layout.curves));
}

void Frame::Data::show_events(const std::vector<posebake::Event>& fired) {
  events.clear();
  for (const posebake::Event& event : fired) events.push_back(Event(&event));
}

std::string_view Event::type() const { return name_of(event_at(event_).type); }
std::string_view Event::node() const { return event_at(event_).node->name; }
std::string_view Event::name() const { return event_at(event_).name; }

std::int64_t Frame::index() const { return data_->index; }
double Frame::time() const { return data_->time; }
const std::vector<Transform>& Frame::pose() const { return data_->pose; }
const std::vector<float>& Frame::curves() const { return data_->curves; }
const std::vector<Event>& Frame::events() const { return data_->events; }

}  // namespace posebake::v1
