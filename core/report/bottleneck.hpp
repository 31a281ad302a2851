// Which part of the work a run's time hangs on.
#pragma once

#include <algorithm>

#include "report/tally.hpp"

namespace onepath::core {

// What each kind of work asks of the wall clock. Jobs overlap, so the host's times are divided by
// the number of jobs that worked side by side, and the devices' by the number of devices.
struct Load {
  Load(const Summary& summary, const Tally& tally);

  double on_host(double jobs_ms) const { return jobs_ms / host_lanes; }
  double on_devices(double jobs_ms) const { return jobs_ms / devices; }

  double host() const { return read + host_compute + cutting + write; }
  double one_after_another() const { return host() + upload + device_compute + download; }
  double all_at_once() const { return std::max({host(), upload, device_compute, download}); }

  double host_lanes;
  double devices;
  double read, host_compute, cutting, write;
  double upload, device_compute, download;
};

std::optional<Bottleneck> bottleneck_of(const Summary& summary, const Load& load);

}  // namespace onepath::core
