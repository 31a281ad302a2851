// For LD_PRELOAD. It counts a process's writes, flushes and renames, and lists them in the file
// FAULTY_DISK_LOG. At the call that FAULTY_DISK_KILL numbers, the process gets SIGKILL. From the
// one that FAULTY_DISK_FULL numbers, they fail as on a full disk.
#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier)
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static long setting(const char* name) {
  const char* text = getenv(name);
  return text == NULL ? 0 : strtol(text, NULL, 10);
}

static int fails(const char* call, const char* path) {
  static long calls;
  const long number = __atomic_add_fetch(&calls, 1, __ATOMIC_SEQ_CST);
  if (number == setting("FAULTY_DISK_KILL")) kill(getpid(), SIGKILL);
  const char* log = getenv("FAULTY_DISK_LOG");
  if (log != NULL) {
    const int file = open(log, O_WRONLY | O_CREAT | O_APPEND, 0666);
    dprintf(file, "%s %s\n", call, path);
    close(file);
  }
  const long full_from = setting("FAULTY_DISK_FULL");
  errno = ENOSPC;
  return full_from > 0 && number >= full_from;
}

static int fails_on(const char* call, int descriptor) {
  char path[32];
  char target[4096] = "";
  // NOLINTNEXTLINE(clang-analyzer-security.insecureAPI.*): glibc has no snprintf_s
  snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
  if (readlink(path, target, sizeof target - 1) < 0) abort();
  return fails(call, target);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved
#pragma GCC visibility push(default)

ssize_t pwrite(int descriptor, const void* bytes, size_t count, off_t offset) {
  return fails_on("write", descriptor) ? -1
                                       : syscall(SYS_pwrite64, descriptor, bytes, count, offset);
}

int fdatasync(int descriptor) {
  return fails_on("flush", descriptor) ? -1 : (int)syscall(SYS_fdatasync, descriptor);
}

int renameat2(int old_folder, const char* old, int new_folder, const char* new, unsigned flags) {
  if (fails("rename", old)) return -1;
  return (int)syscall(SYS_renameat2, old_folder, old, new_folder, new, flags);
}

int rename(const char* old, const char* new) { return renameat2(AT_FDCWD, old, AT_FDCWD, new, 0); }

#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
