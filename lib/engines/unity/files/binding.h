#pragma once

#include "engines/unity/files/figure.h"

// Generic clips on a figure, by path. These give takes with the times of their sources, and add to `unbound` what the
// clip animates and the figure lacks.
namespace posebake::unity {

Take still_take(const Skeleton& skeleton, double duration);

Take bind_text_curves(const Property& clip, const Figure& figure, std::vector<std::string>& unbound);

// `take` is on the skeleton of the source's model.
Take bind_model_take(Take take, const ClipSource& source, const Figure& figure, const Place& place,
                     std::vector<std::string>& unbound);

}  // namespace posebake::unity
