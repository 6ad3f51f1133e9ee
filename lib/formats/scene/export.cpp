#include "formats/scene/export.h"

#include <tbb/parallel_for.h>

namespace posebake {

JsonList events_json(const Recording& take) {
  return json_list(take.events, [&](const RecordedEvent& event) {
    return JsonObject{{"frame", event.frame},
                      {"time", take.frame_rate.time_of(event.frame)},
                      {"type", event.type},
                      {"node", event.node},
                      {"name", event.name}};
  });
}

Reduction reduce_keys_in_parallel(const Skeleton& skeleton, const Recording& recording, double tolerance,
                                  const RotationBetweenKeys& rotation_between) {
  return reduce_keys(skeleton, recording, tolerance, rotation_between,
                     [](int joints, const std::function<void(int)>& work) { tbb::parallel_for(0, joints, work); });
}

}  // namespace posebake
