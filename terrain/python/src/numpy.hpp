// NumPy's C interface. Each file that includes this has a table of its own to import.
#pragma once

#include <nanobind/nanobind.h>

#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#include <numpy/arrayobject.h>

namespace terrain::python {

static inline void import_numpy() {
  if (PyArray_ImportNumPyAPI() < 0) {
    throw nanobind::python_error();
  }
}

inline PyArrayObject* as_array(nanobind::handle array) {
  return reinterpret_cast<PyArrayObject*>(array.ptr());
}

inline PyArray_Descr* as_descr(nanobind::handle dtype) {
  return reinterpret_cast<PyArray_Descr*>(dtype.ptr());
}

/// Owns what a call of the C interface returned, or passes its error on.
inline nanobind::object owned(void* result) {
  if (result == nullptr) {
    throw nanobind::python_error();
  }
  return nanobind::steal(static_cast<PyObject*>(result));
}

}  // namespace terrain::python
