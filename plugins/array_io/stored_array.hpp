// One .npy array, which is a whole file or a member of an archive.
#pragma once

#include <onepath/sdk/call.hpp>

#include "npy/header.hpp"
#include "npz/reader.hpp"
#include "numeric/view.hpp"

namespace onepath::array {

class StoredArray {
 public:
  // Dense memory of any type, for all values of one field in the file's order.
  struct Target {
    std::size_t field;
    numeric::View view;
  };

  // Reads the header, and checks that the data are there.
  explicit StoredArray(const codec::InputFile& file, std::optional<codec::npz::Member> member = {});

  const codec::npy::Header& header() const { return header_; }
  onepath_dtype dtype(std::size_t field = 0) const;
  Shape shape(std::size_t field = 0) const;
  std::size_t size() const { return numeric::size_of_shape(shape()); }
  double seconds() const;  // to load it, on one thread

  void load(const Run& run, const std::vector<Target>& targets) const;
  codec::Bytes bytes() const;  // as they are stored

 private:
  std::unique_ptr<codec::Stream> open() const;
  void convert_in_rounds(const Run& run, codec::Stream& stream,
                         const std::vector<Target>& targets) const;
  template <class Body>
  auto naming_member(Body body) const;

  const codec::InputFile* file_;
  std::optional<codec::npz::Member> member_;
  codec::npy::Header header_;
};

}  // namespace onepath::array
