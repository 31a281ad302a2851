// What a planned job will load, copy and hold. Each list has a storage once.
#pragma once

#include "job/job_plan.hpp"

namespace onepath::core {

using Steps = std::span<const std::size_t>;

// What the steps `makers` write and the steps `users` read.
StorageList passed_between(const JobPlan& plan, Steps makers, Steps users);

StorageList without_shared(StorageList storages);

StorageList needed_from_readers(const JobPlan& plan);
StorageList uploads_for(const JobPlan& plan, Steps computes);
StorageList all_uploads(const JobPlan& plan);
StorageList all_downloads(const JobPlan& plan);

// The steps of a pass use one arena in turn.
std::size_t scratch_bytes(const JobPlan& plan, Steps computes);

// The most that is held at once, in the pools' block sizes.
std::size_t device_bytes(const JobPlan& plan, std::span<const Pass> passes);
std::size_t device_bytes(const JobPlan& plan);
std::size_t shared_device_bytes(const JobPlan& plan);  // the shared inputs' part of that

// Without the shared inputs. `room` is that of the job's device, or nothing on the CPU.
std::size_t host_bytes(const JobPlan& plan, std::optional<std::size_t> room);

}  // namespace onepath::core
