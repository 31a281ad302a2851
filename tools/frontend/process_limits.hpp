// Settings of a whole process, for one that exists to run batches.
#pragma once

namespace onepath::frontend {

// Codecs allocate and free a few megabytes for each chunk. By default glibc would hand those back
// to the kernel each time, and fault them in again.
void keep_freed_memory();

// A sweep keeps each of its outputs open until the job ends.
void allow_many_open_files();

}  // namespace onepath::frontend
