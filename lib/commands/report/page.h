#pragma once

#include "analysis/findings.h"
#include "base/time.h"
#include "commands/report/payload.h"
#include "commands/report/table.h"
#include "math/facing.h"
#include "platform/system.h"
#include "rig/model.h"
#include "rig/skeleton.h"

namespace posebake::page {

// The page's HTML, styles and script, with a mark where its data goes. Empty if the build could not bundle it.
std::string_view bundled_html();

// Throws an Error that says how to get the page, if this build lacks it.
void require_bundle();

// The bundled HTML before its data, and after.
std::string_view html_before_data();
std::string_view html_after_data();

// An element that holds the bytes, which `unpackBlock` in web/report.ts reads.
std::string data_block(std::string_view id, std::string_view bytes);

struct Heading {
  std::string title;
  std::string subtitle;
  FrameRate frame_rate;
  int64_t first_frame = 0;
  int64_t frames = 0;
  Facing facing;
};

// Where a skeleton's channels lie among a page's poses.
struct Figure {
  int first_joint = 0;  // ten columns a joint: translation, rotation, scale
  int first_curve = 0;
  int placement = 0;  // position and rotation in the world
};

// All that a page's script reads.
struct PageData {
  JsonObject description;
  std::string payload;

  void write(OutputFile& out) const;  // as a page
  std::string blocks(
      std::string_view suffix) const;  // for a page that has those of many clips; their ids end in `suffix`
};

// What a run's page and a comparison's share. Columns are declared first, then rows are added frame by frame.
class Page {
 public:
  // The model, which may be nullptr, is bound to the first figure's joints unless the details name a `wearer`.
  Page(Heading heading, const Model* model);

  Figure add_figure(std::string_view name, const Skeleton& skeleton);
  void set_joint(const Figure& figure, int joint, const Transform& local);
  void set_placement(const Figure& figure, const Placement& placement);
  void set_vector(int pose_column, const Vec3& vector);

  // A row of the timeline, with a line for each part or one if there is none. Returns the first one's signal.
  int add_plot(std::string_view group, std::string_view name, std::string_view kind, const Table::Column& column,
               const std::vector<std::string>& parts = {});

  // The page lists these, and jumps to those that have frames.
  void add_finding(const Finding& finding);

  void end_frame();

  // The shape of the description is declared in web/description.ts. `details` has the members that only one kind of
  // page has.
  PageData finish(JsonObject details);
  void write(JsonObject details, OutputFile& out) { finish(std::move(details)).write(out); }

  static constexpr double metre_step = 5e-5;
  static constexpr double unit_step = 1.0 / 16384;  // of a quaternion's or a direction's parts

  std::vector<std::string> notes;  // on what the page leaves out

 private:
  void set_rotation(int column, const Quat& rotation);

  Heading heading_;
  Payload payload_;
  JsonValue model_;
  JsonList figures_, plots_, findings_;

 public:
  Table poses;
  Table signals;
};

}  // namespace posebake::page
