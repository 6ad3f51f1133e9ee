#include "platform/listening_socket.h"

#include <sys/socket.h>

namespace posebake {

void keep_port_exclusive(intptr_t socket) {
  const int yes = 1;
  setsockopt(static_cast<int>(socket), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
}

}  // namespace posebake
