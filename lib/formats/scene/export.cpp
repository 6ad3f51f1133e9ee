#include "formats/scene/export.h"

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

}  // namespace posebake
