// The limit of the PCIe link between a GPU and the host.
#pragma once

#include <filesystem>
#include <optional>

namespace onepath::cuda {

// In 10^9 bytes a second each way, before the packets' overhead. `folder` is the device's in sysfs.
// Nothing if that does not tell, as under some hypervisors.
std::optional<double> link_gbps(const std::filesystem::path& folder);

}  // namespace onepath::cuda
