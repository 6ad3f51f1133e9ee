#pragma once

namespace posebake {

// From now on the first Ctrl-C or termination request only makes `stop_was_requested` true. A second ends the program.
void catch_stop_requests();
bool stop_was_requested();

}  // namespace posebake
