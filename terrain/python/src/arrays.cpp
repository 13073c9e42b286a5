#include "arrays.hpp"

#include <cstdint>

#include "gil.hpp"
#include "numpy.hpp"

namespace terrain::python {
namespace {

bool can_become(PyArrayObject* array, PyArray_Descr* wanted) {
  PyArray_Descr* const given = PyArray_DESCR(array);
  if (PyDataType_HASFIELDS(wanted)) {
    // NumPy would convert records by the order of their fields, whatever their names.
    return PyDataType_HASFIELDS(given) &&
           nb::handle(PyDataType_NAMES(given)).equal(nb::handle(PyDataType_NAMES(wanted)));
  }
  const bool may_be_float = PyDataType_ISFLOAT(wanted) || PyArray_SIZE(array) == 0;
  return PyDataType_ISINTEGER(given) || PyDataType_ISBOOL(given) ||
         (PyDataType_ISFLOAT(given) && may_be_float);
}

PyArray_Descr* base_of(nb::handle dtype) {
  const PyArray_ArrayDescr* const row = PyDataType_SUBARRAY(as_descr(dtype));
  return row == nullptr ? as_descr(dtype) : row->base;
}

[[noreturn]] void raise_about(nb::handle value, const char* kind, const nb::str& message) {
  const nb::object error = nb::module_::import_("terrain._errors").attr(kind)(message);
  error.attr("_culprit") = nb::make_tuple(value);
  PyErr_SetObject(error.type().ptr(), error.ptr());
  throw nb::python_error();
}

}  // namespace

void refuse_shape(nb::handle value, const nb::str& message) {
  raise_about(value, "ArgumentError", message);
}

void refuse_type(nb::handle value, const nb::str& message) {
  raise_about(value, "ArgumentTypeError", message);
}

nb::object row_of(nb::handle dtype, std::size_t count) {
  const nb::object shape = nb::make_tuple(count) + dtype.attr("shape");
  return nb::module_::import_("numpy").attr("dtype")(nb::make_tuple(dtype.attr("base"), shape));
}

bool is_float32(nb::handle value) {
  import_numpy();
  return PyArray_Check(value.ptr()) ? PyArray_TYPE(as_array(value)) == NPY_FLOAT
                                    : PyArray_IsScalar(value.ptr(), Float);
}

nb::object convertible_array(nb::handle value, nb::handle dtype) {
  import_numpy();
  nb::object array =
      owned(call_or_sleep_at_exit(PyArray_FromAny, value.ptr(), nullptr, 0, 0, 0, nullptr));
  if (!can_become(as_array(array), base_of(dtype))) {
    const nb::str message = nb::str("expected values of the type {}, but got {}")
                                .format(dtype.attr("base"), array.attr("dtype"));
    refuse_type(value, message);
  }
  outer_axes(array, dtype, value);
  const bool is_list_of_rows = PyArray_NDIM(as_array(array)) > 1 && !PyArray_Check(value.ptr());
  if (is_list_of_rows || !PyArray_CheckExact(array.ptr())) {
    const nb::object unmasked = nb::module_::import_("terrain._arguments").attr("unmasked");
    const nb::tuple arguments = nb::make_tuple(value, dtype);
    return owned(call_or_sleep_at_exit(PyObject_CallObject, unmasked.ptr(), arguments.ptr()));
  }
  return array;
}

nb::object packed_array(nb::handle value, nb::handle dtype, std::size_t alignment) {
  const nb::object array = convertible_array(value, dtype);
  Py_INCREF(base_of(dtype));
  const int copy = is_aligned(array, alignment) ? 0 : NPY_ARRAY_ENSURECOPY;
  return owned(call_or_sleep_at_exit(PyArray_FromArray, as_array(array), base_of(dtype),
                                     NPY_ARRAY_CARRAY_RO | NPY_ARRAY_FORCECAST | copy));
}

nb::object empty_array(std::span<const Py_ssize_t> shape, nb::handle dtype) {
  import_numpy();
  return owned(PyArray_NewFromDescr(&PyArray_Type, as_descr(dtype.inc_ref()),
                                    static_cast<int>(shape.size()), shape.data(), nullptr, nullptr,
                                    0, nullptr));
}

bool is_aligned(nb::handle array, std::size_t alignment) {
  auto bits = reinterpret_cast<std::uintptr_t>(PyArray_DATA(as_array(array)));
  for (int axis = 0; axis < PyArray_NDIM(as_array(array)); ++axis) {
    bits |= PyArray_STRIDE(as_array(array), axis);
  }
  return bits % alignment == 0;
}

int outer_axes(nb::handle array, nb::handle dtype, nb::handle given) {
  const int axes = PyArray_NDIM(as_array(array));
  const PyArray_ArrayDescr* const row = PyDataType_SUBARRAY(as_descr(dtype));
  if (row == nullptr) {
    return axes;
  }
  const auto inner = nb::borrow<nb::tuple>(row->shape);
  const int outer = axes - static_cast<int>(inner.size());
  bool fits = outer >= 0;
  for (int axis = outer; fits && axis < axes; ++axis) {
    fits = PyArray_DIM(as_array(array), axis) == nb::cast<npy_intp>(inner[axis - outer]);
  }
  if (!fits) {
    const nb::str message = nb::str("expected an array whose shape ends in {}, but got {}")
                                .format(inner, array.attr("shape"));
    refuse_shape(given.is_valid() ? given : array, message);
  }
  return outer;
}

std::span<std::byte> bytes_of(nb::handle packed) {
  return {static_cast<std::byte*>(PyArray_DATA(as_array(packed))),
          static_cast<std::size_t>(PyArray_NBYTES(as_array(packed)))};
}

}  // namespace terrain::python
