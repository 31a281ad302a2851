// Runs the LAS codec on files given as bytes.
#pragma once

#include <doctest/doctest.h>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "las/reader.hpp"
#include "las/writer.hpp"
#include "las_image.hpp"

namespace onepath::test {

// Runs the indices from last to first, which the codec must not mind.
las::ParallelFor on_threads(int threads);

struct Cloud {
  las::Field field(std::string_view name) const;
  std::string column(std::string_view name) const;
  std::vector<std::string> extra_names() const;

  las::Envelope envelope;
  std::string records;
  las::StoredPoints stored{};
};

Cloud decode(const std::string& file);
std::string encode(const Cloud& cloud, bool compressed,
                   const std::vector<las::Column>& columns = {}, int threads = 2,
                   las::LayerCounts* layers = nullptr);

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

// Checks that `action` throws a las::Error whose message contains `cause`.
void check_refused(const std::function<void()>& action, std::string_view cause);
void check_unreadable(const std::string& file, std::string_view cause);

}  // namespace onepath::test
