// For how long the devices ran kernels, and for how long only copies.
#pragma once

#include <cmath>
#include <map>

namespace onepath::core {

// The length of a union of intervals, which come in any order. Only the latest thousands are kept
// apart, and an interval that reaches back before those is cut there. A device has only a few
// passes in flight, so none of its spans is that late.
class Cover {
 public:
  void add(double start, double end);
  double length() const { return length_; }

 private:
  std::map<double, double> ends_;  // by start; no two touch
  double forgotten_until_ = -HUGE_VAL;
  double length_ = 0;
};

class Occupancy {
 public:
  // Each is summed over the devices that had any work.
  struct Times {
    double span_ms = 0;  // from the first work on any device to the last
    double kernels_ms = 0;
    double copies_alone_ms = 0;
  };

  void add(int device, bool is_kernel, double start_ms, double end_ms);
  Times times() const;

 private:
  struct Covers {
    Cover anything;
    Cover kernels;
  };

  std::map<int, Covers> devices_;
  double first_ms_ = HUGE_VAL;
  double last_ms_ = -HUGE_VAL;
};

}  // namespace onepath::core
