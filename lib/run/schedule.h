#pragma once

#include "timeline/timeline.h"

namespace posebake {

// Which frames a run writes.
struct Schedule {
  FrameRate frame_rate;
  FrameRate tick_rate;
  int64_t first_frame = 0;
  int64_t last_frame = 0;
  double stretch = 1;  // the graph's seconds in each second of the output; other than 1 for a retimed loop

  int64_t frames() const { return last_frame - first_frame + 1; }
  FrameRate clock_rate() const { return {tick_rate.frames, tick_rate.seconds * stretch}; }  // as the graph sees it
  double end_time() const { return frame_rate.time_of(last_frame); }

  // Seconds, or a frame's number followed by f. A null value leaves that end as it is.
  void keep_part(const Value& from, const Value& to);
};

// A frame's number, with or without the f that tells it from seconds.
int read_frame_number(const Value& written);

// Throws an Error if the run is past the limit on frames.
Schedule schedule_of(const Timeline& timeline);

}  // namespace posebake
