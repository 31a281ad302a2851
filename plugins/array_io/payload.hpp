// What array.write is given, as named views, and the writers of each format.
#pragma once

#include <onepath/sdk/call.hpp>

#include "numeric/view.hpp"

namespace onepath::array {

struct NamedView {
  std::string name;
  numeric::View view;
};

struct SparseView {
  bool by_column;
  Shape shape;
  numeric::View indptr;
  numeric::View indices;
  numeric::View values;
};

// A sparse matrix, or else any number of dense arrays.
struct Payload {
  std::size_t bytes() const;

  std::optional<SparseView> sparse;
  std::vector<NamedView> arrays;
  bool has_records = false;  // the arrays are their fields
  std::vector<std::string> columns;
};

// In a plan, this also asks for the buffers.
Payload payload_of(const Call& call, bool is_plan);

// Each `check` throws if the format cannot hold the payload.
void check_npy(const Call& call, const Payload& payload);
void write_npy(const Run& run, const Payload& payload);
void write_npz(const Run& run, const Payload& payload);
void check_mtx(const Call& call, const Payload& payload);
void write_mtx(const Run& run, const Payload& payload);
void check_csv(const Call& call, const Payload& payload);
void write_csv(const Run& run, const Payload& payload);

void require_dense(const Payload& payload, const char* format);
void require_one_array(const Payload& payload, const char* format);

// A vector is a column. Throws for more than two axes.
numeric::View as_matrix(numeric::View view, const char* format);

}  // namespace onepath::array
