#pragma once

#include <memory>
#include <string>

#include "commands/play/answers.h"

namespace posebake::play {

// Serves the page and its answers on 127.0.0.1, from threads of its own, for as long as it lives. It answers only to
// its own Host and under a random path, so that no other user of the machine and no web site can reach it.
class Server {
 public:
  // Port 0 is any free one.
  Server(Answers& answers, int port);
  ~Server();
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  std::string address() const;

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace posebake::play
