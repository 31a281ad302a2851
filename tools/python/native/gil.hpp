// Lets go of the GIL, and takes it. Once Python is ending, a daemon thread that asks for it is
// unwound, which aborts the process in any destructor. Here it sleeps until the process has gone.
#pragma once

#include <Python.h>
#include <cxxabi.h>
#include <unistd.h>

namespace onepath::python {

template <class Take>
auto take_gil_or_sleep(Take take) {
  try {
    return take();
  } catch (const abi::__forced_unwind&) {
    while (true) pause();
  }
}

class WithoutGil {
 public:
  WithoutGil() = default;
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil() {
    take_gil_or_sleep([this] { PyEval_RestoreThread(thread_); });
  }

 private:
  PyThreadState* thread_ = PyEval_SaveThread();
};

class WithGil {
 public:
  WithGil() {
    while (Py_IsInitialized() == 0) pause();
    state_ = take_gil_or_sleep(PyGILState_Ensure);
  }
  WithGil(const WithGil&) = delete;
  WithGil& operator=(const WithGil&) = delete;
  ~WithGil() { PyGILState_Release(state_); }

 private:
  PyGILState_STATE state_{};
};

}  // namespace onepath::python
