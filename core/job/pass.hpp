// Takes one job, one chunk or a group of small jobs through a device: upload, compute, download.
#pragma once

#include "job/demand.hpp"

namespace onepath::core {

class ChainCache;

// One job's, or one chunk's, part in a pass.
struct Share {
  // What `pass` asks of a whole job. The first pass uploads for all of them.
  static Share of_job(JobPlan& plan, Workspace& workspace, const Pass& pass);

  JobPlan& plan;
  Workspace& workspace;
  StorageList uploads;
  std::function<StorageList()> downloads;  // asked once the steps have been planned again
};

// Queues all of it, with the kernels on the lease's stream, and waits, however it ends. The shares
// make one upload and one download. A fault retires the device. With `chains`, the steps run as
// they are planned now, and may be replayed.
void run_pass(Lease& lease, Steps computes, std::span<const Share> shares,
              ChainCache* chains = nullptr);

}  // namespace onepath::core
