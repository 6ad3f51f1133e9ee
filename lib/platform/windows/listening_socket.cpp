#include "platform/listening_socket.h"

#include <winsock2.h>

namespace posebake {

// SO_REUSEADDR would here let two programs listen on one port.
void keep_port_exclusive(intptr_t socket) {
  const int yes = 1;
  setsockopt(static_cast<SOCKET>(socket), SOL_SOCKET, SO_EXCLUSIVEADDRUSE, reinterpret_cast<const char*>(&yes),
             sizeof yes);
}

}  // namespace posebake
