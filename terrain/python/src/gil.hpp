// Letting go of the GIL, and getting it back.
#pragma once

#include <nanobind/nanobind.h>

#include <chrono>
#include <thread>

namespace terrain::python {

/// Calls a C function of Python's or NumPy's that may wait for the GIL. At exit, Python before 3.14
/// ends a daemon thread that waits for it by unwinding its stack, which would abort the process in
/// our frames. So the thread sleeps here instead, as it does in later versions.
template <class Function, class... Arguments>
auto call_or_sleep_at_exit(Function* function, Arguments... arguments) noexcept {
  try {
    return function(arguments...);
  } catch (...) {
    for (;;) {
      std::this_thread::sleep_for(std::chrono::hours(1));
    }
  }
}

template <class Work>
auto without_gil(const Work& work) {
  struct Release {
    ~Release() { call_or_sleep_at_exit(PyEval_RestoreThread, state); }

    PyThreadState* state;
  };
  const Release release = {PyEval_SaveThread()};
  return work();
}

}  // namespace terrain::python
