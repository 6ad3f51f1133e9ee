#include "commands/play/server.h"

#include <fmt/core.h>
#include <httplib.h>

#include <chrono>
#include <random>
#include <thread>

#include "platform/listening_socket.h"

namespace posebake::play {
namespace {

constexpr const char* loopback = "127.0.0.1";
constexpr size_t most_body_bytes = 256 << 10, most_head_bytes = 32 << 10;
constexpr int most_connections = 16;
constexpr std::chrono::seconds longest_request{5};

std::string random_token() {
  std::random_device source;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", source(), source(), source(), source());
}

// In a time that does not tell how much of a guess was right.
bool starts_with_secret(std::string_view text, std::string_view secret) {
  if (text.size() < secret.size()) return false;
  int difference = 0;
  for (size_t i = 0; i < secret.size(); ++i) difference |= text[i] ^ secret[i];
  return difference == 0;
}

// The library sets no bound on a request's head, nor on the time that all of it may take.
class BoundedStream : public httplib::Stream {
 public:
  explicit BoundedStream(httplib::Stream& inner) : inner_(inner) {}

  ssize_t read(char* into, size_t size) override {
    if (left_ == 0 || std::chrono::steady_clock::now() > deadline_) return -1;
    const ssize_t count = inner_.read(into, std::min(size, left_));
    left_ -= std::max<ssize_t>(count, 0);
    return count;
  }

  ssize_t write(const char* from, size_t size) override { return inner_.write(from, size); }
  bool is_readable() const override { return inner_.is_readable(); }
  bool is_writable() const override { return inner_.is_writable(); }
  void get_remote_ip_and_port(std::string& ip, int& port) const override { inner_.get_remote_ip_and_port(ip, port); }
  void get_local_ip_and_port(std::string& ip, int& port) const override { inner_.get_local_ip_and_port(ip, port); }
  socket_t socket() const override { return inner_.socket(); }

 private:
  httplib::Stream& inner_;
  size_t left_ = most_head_bytes + most_body_bytes;
  std::chrono::steady_clock::time_point deadline_ = std::chrono::steady_clock::now() + longest_request;
};

// Through a provider, since the library would compress a plain body, which takes longer than the run did.
void reply(httplib::Response& response, int status, std::string body, const char* type) {
  response.status = status;
  const size_t size = body.size();
  response.set_content_provider(size, type,
                                [body = std::move(body)](size_t offset, size_t length, httplib::DataSink& sink) {
                                  return sink.write(body.data() + offset, length);
                                });
}

void refuse_request(httplib::Response& response, int status, std::string why) {
  reply(response, status, std::move(why), "text/plain; charset=utf-8");
}

}  // namespace

class Server::Listener : public httplib::Server {
 public:
  Listener(Answers& answers, int port) : answers_(answers) {
    new_task_queue = [] { return new httplib::ThreadPool(most_connections); };
    // The library's own options would let another program listen on the same port.
    set_socket_options([](socket_t socket) { keep_port_exclusive(static_cast<intptr_t>(socket)); });
    set_tcp_nodelay(true).set_payload_max_length(most_body_bytes);
    set_default_headers({{"Cache-Control", "no-store"},
                         {"Referrer-Policy", "no-referrer"},
                         {"X-Content-Type-Options", "nosniff"},
                         {"X-Frame-Options", "DENY"}});
    set_pre_routing_handler([this](const httplib::Request& request, httplib::Response& response) {
      return admits(request, response) ? HandlerResponse::Unhandled : HandlerResponse::Handled;
    });
    Get(root_, [](const httplib::Request& /*request*/, httplib::Response& response) {
      reply(response, 200, Answers::html(), "text/html; charset=utf-8");
    });
    Post(root_ + "([a-z]{1,16})",
         [this](const httplib::Request& request, httplib::Response& response) { answer(request, response); });

    const int bound = port == 0 ? bind_to_any_port(loopback) : bind_to_port(loopback, port) ? port : -1;
    if (bound < 0) {
      throw Error({}, fmt::format("cannot listen on port {} of {}", port, loopback),
                  "choose another --port, or leave it out for a free one", Fault::system);
    }
    host_ = fmt::format("{}:{}", loopback, bound);
    thread_ = std::thread([this] { listen_after_bind(); });
    // Until then, `stop` would do nothing.
    while (!is_running()) std::this_thread::yield();
  }

  ~Listener() override {
    answers_.close();
    stop();
    thread_.join();
  }

  std::string address() const { return fmt::format("http://{}{}", host_, root_); }

 private:
  // One request a connection, so that the body of one that was refused is never read as the next.
  bool process_and_close_socket(socket_t socket) override {
    constexpr time_t idle_seconds = 1, write_seconds = 10;
    const bool served =
        is_running() &&
        httplib::detail::process_client_socket(socket, idle_seconds, 0, write_seconds, 0, [&](httplib::Stream& stream) {
          BoundedStream bounded(stream);
          bool closed = false;
          // Ranges could ask for one answer thousands of times over.
          return process_request(bounded, true, closed, [](httplib::Request& request) { request.ranges.clear(); });
        });
    httplib::detail::close_socket(socket);
    return served;
  }

  bool admits(const httplib::Request& request, httplib::Response& response) const {
    const bool is_own = request.get_header_value_count("Host") == 1 && request.get_header_value("Host") == host_;
    if (!is_own || !starts_with_secret(request.path, root_)) {
      refuse_request(response, 403, "Open the address that `posebake play` printed, just as it is.\n");
      return false;
    }
    // Either would get round the bound on a body's size.
    if (!request.has_header("Content-Encoding") && !request.has_header("Transfer-Encoding")) return true;
    refuse_request(response, 415, "Send the body as it is, with its length.\n");
    return false;
  }

  void answer(const httplib::Request& request, httplib::Response& response) {
    try {
      std::optional<std::string> message = answers_.answer(request.matches[1].str(), request.body);
      if (!message) return refuse_request(response, 404, "There is no such thing.\n");
      reply(response, 200, std::move(*message), "application/octet-stream");
    } catch (const Error& error) {
      const int status = error.diagnostic().code == Answers::controls_taken ? 409
                         : error.fault() == Fault::input                    ? 400
                                                                            : 500;
      refuse_request(response, status, error.diagnostic().render("error"));
    }
  }

  Answers& answers_;
  const std::string root_ = fmt::format("/{}/", random_token());
  std::string host_;
  std::thread thread_;
};

Server::Server(Answers& answers, int port) : listener_(std::make_unique<Listener>(answers, port)) {}
Server::~Server() = default;

std::string Server::address() const { return listener_->address(); }

}  // namespace posebake::play
