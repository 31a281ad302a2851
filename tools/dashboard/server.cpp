#include "server.hpp"

#include <fmt/core.h>
#include <httplib.h>

#include <future>

#include "assets.hpp"
#include "errors.hpp"
#include "run_list.hpp"

namespace onepath::dashboard {
namespace {

using httplib::Request;
using httplib::Response;

constexpr const char* loopback = "127.0.0.1";

// A hostile page can point a name of its own at loopback, and would then send that name. Any port
// will do, since a tunnel may have another at its near end.
bool is_addressed_to_loopback(const Request& request) {
  if (request.get_header_value_count("Host") != 1) return false;
  std::string name = request.get_header_value("Host");
  const std::size_t colon = name.find_last_not_of("0123456789");
  if (colon != std::string::npos && name[colon] == ':') name.erase(colon);
  return name == loopback || name == "[::1]" || strcasecmp(name.c_str(), "localhost") == 0;
}

void refuse(Response& response, int status, const std::string& cause) {
  response.status = status;
  response.set_content(cause + "\n", "text/plain; charset=utf-8");
}

void add_guards(httplib::Server& server) {
  using Verdict = httplib::Server::HandlerResponse;
  server.set_default_headers({{"Content-Security-Policy",
                               "default-src 'none'; script-src 'self'; style-src 'self'; "
                               "connect-src 'self'; img-src data:; "
                               "frame-ancestors 'none'"},
                              {"Cross-Origin-Resource-Policy", "same-origin"},
                              {"X-Content-Type-Options", "nosniff"},
                              {"Cache-Control", "no-store"}});
  server.set_pre_routing_handler([](const Request& request, Response& response) {
    if (!is_addressed_to_loopback(request)) {
      refuse(response, 403, "the dashboard answers only to 127.0.0.1 and localhost");
    } else if (request.method != "GET" && request.method != "HEAD") {
      response.set_header("Allow", "GET, HEAD");
      refuse(response, 405, "the dashboard changes nothing");
    } else {
      return Verdict::Unhandled;
    }
    return Verdict::Handled;
  });
  server.set_payload_max_length(0);
  // One request a connection: the body of one that was refused is never taken for the next.
  server.set_keep_alive_max_count(1);
  server.set_keep_alive_timeout(2);
  // The library's default would let a second server share the port.
  server.set_socket_options([](int socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
}

void add_routes(httplib::Server& server, RunList& runs) {
  const auto add_asset = [&server](const char* path, std::string_view text, std::string type) {
    server.Get(path, [text, type = std::move(type)](const Request&, Response& response) {
      response.set_content(text.data(), text.size(), type + "; charset=utf-8");
    });
  };
  add_asset("/", assets::dashboard_html, "text/html");
  add_asset(R"(/style\.css)", assets::style, "text/css");
  add_asset(R"(/dashboard\.js)", assets::dashboard_script, "text/javascript");
  server.Get("/api/runs", [&runs](const Request&, Response& response) {
    response.set_content(runs.overview(), "application/json");
  });
  server.Get("/api/runs/:name", [&runs](const Request& request, Response& response) {
    try {
      const std::optional<std::string> entry = runs.entry(request.path_params.at("name"));
      entry ? response.set_content(*entry, "application/json")
            : refuse(response, 404, "there is no such run");
    } catch (const core::UsageError& error) {
      refuse(response, 422, error.what());
    }
  });
}

}  // namespace

void serve(const std::filesystem::path& history, int port,
           const std::function<void(int)>& on_listening,
           const std::function<bool()>& wants_to_stop) {
  RunList runs(history);
  httplib::Server server;
  add_guards(server);
  add_routes(server, runs);
  const int bound = port == 0 ? server.bind_to_any_port(loopback) : port;
  if (bound < 0 || (port != 0 && !server.bind_to_port(loopback, port))) {
    throw core::UsageError(fmt::format("cannot listen on port {}: {}; choose another with --port",
                                       port, std::generic_category().message(errno)));
  }
  std::future<bool> listening =
      std::async(std::launch::async, [&] { return server.listen_after_bind(); });
  on_listening(bound);
  while (listening.wait_for(std::chrono::milliseconds(100)) == std::future_status::timeout) {
    if (wants_to_stop()) server.stop();
  }
  if (!wants_to_stop()) throw Error("the server cannot accept connections any more");
}

}  // namespace onepath::dashboard
