// The limit of a GPU's link, from a folder that is laid out as sysfs is.
#include "cuda/link.hpp"

#include <doctest/doctest.h>

#include "support/scratch_folder.hpp"

namespace onepath::test {

TEST_CASE("the link's limit is that of the slowest port on the way to the host") {
  const ScratchFolder sysfs;
  const auto add_port = [&](const std::string& port, const char* speed, const char* width) {
    sysfs.write(port + "/max_link_speed", speed);
    return sysfs.write(port + "/current_link_width", width).parent_path();
  };
  CHECK(cuda::link_gbps(add_port("a", "32.0 GT/s PCIe\n", "16\n")) == 63.0);
  CHECK(cuda::link_gbps(add_port("b", "5.0 GT/s PCIe\n", "8\n")) == 4.0);
  add_port("bridge", "8.0 GT/s PCIe\n", "16\n");
  CHECK(cuda::link_gbps(add_port("bridge/gpu", "16.0 GT/s PCIe\n", "16\n")) == 15.8);
  CHECK_FALSE(cuda::link_gbps(add_port("c", "Unknown\n", "255\n")));
  CHECK_FALSE(cuda::link_gbps(sysfs / "missing"));
}

}  // namespace onepath::test
