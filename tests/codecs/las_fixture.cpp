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
  const std::vector<las::Field> fields = cloud.envelope.fields();
  std::vector<las::Bytes> columns;
  std::vector<las::Target> targets;
  targets.reserve(fields.size());
  for (const las::Field& field : fields)
    targets.push_back(
        {field, columns.emplace_back(cloud.envelope.point_count * field.size()).data()});
  cloud.stored = reader.load(targets, on_threads(2));
  for (const auto& [field, data] : targets) {
    las::insert(field, data, cloud.envelope.point_count,
                reinterpret_cast<std::byte*>(cloud.records.data()), cloud.envelope.record_length);
  }
  return cloud;
}

std::string encode(const Cloud& cloud, bool compressed, const std::vector<las::Column>& columns,
                   int threads, las::LayerCounts* layers) {
  const ScratchFolder folder;
  const las::LayerCounts counts =
      las::write(folder / "out", cloud.envelope,
                 {.count = cloud.stored.count(), .source = &cloud.stored, .columns = columns},
                 {compressed ? las::Storage::laz : las::Storage::las}, on_threads(threads));
  if (layers != nullptr) *layers = counts;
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
