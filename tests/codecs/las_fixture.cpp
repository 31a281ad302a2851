// Passes bytes through scratch files.
#include "las_fixture.hpp"

#include <atomic>
#include <future>
#include <stdexcept>

#include "support/scratch_folder.hpp"

namespace onepath::test {

las::ParallelFor on_threads(int threads) {
  return [threads](std::size_t count, const std::function<void(std::size_t)>& body) {
    std::atomic<std::size_t> started = 0;
    std::vector<std::future<void>> workers(threads);
    for (std::future<void>& worker : workers) {
      worker = std::async(std::launch::async, [&] {
        for (std::size_t i = started++; i < count; i = started++) body(count - 1 - i);
      });
    }
    for (std::future<void>& worker : workers) worker.get();
  };
}

las::Field Cloud::field(std::string_view name) const {
  for (const las::Field& candidate : envelope.fields()) {
    if (candidate.name == name) return candidate;
  }
  throw std::out_of_range(std::string(name));
}

std::string Cloud::column(std::string_view name) const {
  const las::Field found = field(name);
  std::string values(envelope.point_count * found.size(), '\0');
  las::extract(found, reinterpret_cast<const std::byte*>(records.data()), envelope.record_length,
               envelope.point_count, values.data());
  return values;
}

std::vector<std::string> Cloud::extra_names() const {
  std::vector<std::string> names;
  for (const las::Field& candidate : envelope.fields()) {
    if (candidate.extra) names.push_back(candidate.name);
  }
  return names;
}

Cloud decode(const std::string& file) {
  const ScratchFolder folder;
  const las::Reader reader(folder.write("in", file));
  Cloud cloud{reader.load_envelope()};
  cloud.records.resize(cloud.envelope.point_count * cloud.envelope.record_length);
  cloud.coded = reader.read(reinterpret_cast<std::byte*>(cloud.records.data()), on_threads(2));
  return cloud;
}

std::string encode(const Cloud& cloud, bool compressed, const std::vector<las::Column>& columns,
                   int threads) {
  const ScratchFolder folder;
  las::write(folder / "out", compressed, cloud.envelope,
             reinterpret_cast<const std::byte*>(cloud.records.data()),
             cloud.records.size() / cloud.envelope.record_length, columns, on_threads(threads),
             cloud.coded);
  return read_file(folder / "out");
}

void check_refused(const std::function<void()>& action, std::string_view cause) {
  std::string message = "nothing was thrown";
  try {
    action();
  } catch (const las::Error& error) {
    message = error.what();
  }
  CHECK_MESSAGE(message.find(cause) != std::string::npos, message,
                "; expected: ", std::string(cause));
}

void check_unreadable(const std::string& file, std::string_view cause) {
  check_refused([&] { decode(file); }, cause);
}

}  // namespace onepath::test
