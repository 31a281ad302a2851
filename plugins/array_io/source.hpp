// A file whose header has been read. array.read opens one to plan, and another to run.
#pragma once

#include <onepath/sdk/call.hpp>

#include "files/file.hpp"
#include "numeric/view.hpp"

namespace onepath::array {

inline constexpr double seconds_a_letter = 6e-9;  // to parse text, on one thread

class Source {
 public:
  Source() = default;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  // Describes the output, and counts its items, scratch memory and time.
  virtual void plan(const Plan& plan) const = 0;
  virtual void load(const Run& run) const = 0;
};

std::unique_ptr<Source> open_npy(const Call& call, const codec::InputFile& file);
std::unique_ptr<Source> open_npz(const Call& call, const codec::InputFile& file);
std::unique_ptr<Source> open_mtx(const Call& call, const codec::InputFile& file);
std::unique_ptr<Source> open_csv(const Call& call, const codec::InputFile& file);

// The `dtype` parameter, or else the stored type.
onepath_dtype wanted_dtype(const Call& call, onepath_dtype stored);

// Adds a buffer whose first `reversed` axes lie in memory in the opposite order, as in Fortran.
void add_buffer(const Plan& plan, const std::string& name, onepath_dtype dtype, const Shape& shape,
                std::size_t reversed = 0);

// The dense memory of such a buffer, whose base is null if no step reads it. Throws unless the
// plan saw the same.
numeric::View planned_buffer(const Run& run, const std::string& name, onepath_dtype dtype,
                             const Shape& shape, std::size_t reversed = 0);

[[noreturn]] void fail_as_changed();

}  // namespace onepath::array
