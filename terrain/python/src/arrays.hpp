// NumPy arrays whose elements are the library's own types.
#pragma once

#include <nanobind/nanobind.h>

#include <algorithm>
#include <cstddef>
#include <span>

namespace terrain::python {

namespace nb = nanobind;

/// A flag as an argument. Unlike `bool`, it takes NumPy's bools and any other truth value.
struct Flag {
  operator bool() const { return value; }

  bool value = false;
};

/// The dtype with the bytes of a `T`, which records.cpp sets. That of a vector has a shape, which
/// becomes an array's last axis.
template <class T>
inline nb::handle dtype_of;

/// Raises an `ArgumentError` that holds `value`, by which the package finds the argument's name.
[[noreturn]] void refuse_shape(nb::handle value, const nb::str& message);
/// The same, as one that is also a `TypeError`.
[[noreturn]] void refuse_type(nb::handle value, const nb::str& message);

/// The dtype of `count` elements in a row.
nb::object row_of(nb::handle dtype, std::size_t count);

/// Whether NumPy holds this as `float32`.
bool is_float32(nb::handle value);

/// Anything that is like an array, as one whose numbers or records can become `dtype`'s. Masked
/// numbers are NaN. It is copied only if it is not a plain array.
nb::object convertible_array(nb::handle value, nb::handle dtype);

/// An array of `dtype` without gaps, copied only if it is not one already.
nb::object packed_array(nb::handle value, nb::handle dtype, std::size_t alignment);

nb::object empty_array(std::span<const Py_ssize_t> shape, nb::handle dtype);

/// Whether an array's address and strides are all multiples of `alignment`.
bool is_aligned(nb::handle array, std::size_t alignment);

/// How many of an array's axes count elements of `dtype`. The rest must be that dtype's shape.
/// `given` is the argument that the array was made from, if it is not that itself.
int outer_axes(nb::handle array, nb::handle dtype, nb::handle given = {});

std::span<std::byte> bytes_of(nb::handle packed);

/// Keeps an array alive. `elements` may be used without the GIL.
template <class T>
struct Array {
  explicit Array(nb::object packed) : object(std::move(packed)) {
    const std::span<std::byte> bytes = bytes_of(object);
    elements = {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
  }

  static Array from(nb::handle value) {
    return Array(packed_array(value, dtype_of<T>, alignof(T)));
  }
  /// For a pattern or the like, which is not broadcast.
  static Array from_list(nb::handle value) {
    Array list = from(value);
    if (outer_axes(list.object, dtype_of<T>) > 1) {
      refuse_shape(value, nb::str("expected one list for the whole call, but got the shape {}")
                              .format(list.object.attr("shape")));
    }
    return list;
  }
  static Array empty(std::initializer_list<Py_ssize_t> shape) {
    return Array(empty_array({shape.begin(), shape.size()}, dtype_of<T>));
  }

  nb::object object;
  std::span<T> elements;
};

/// An argument that is a single vector or record.
template <class T>
T single(nb::handle value) {
  const auto array = Array<T>::from(value);
  if (array.elements.size() != 1) {
    refuse_type(value,
                nb::str("expected a single value, but got {}").format(array.elements.size()));
  }
  return array.elements.front();
}

template <class Range>
nb::object copy_to_array(const Range& values) {
  auto array = Array<typename Range::value_type>::empty({std::ssize(values)});
  std::copy(values.begin(), values.end(), array.elements.begin());
  return std::move(array.object);
}

}  // namespace terrain::python

template <>
struct nanobind::detail::type_caster<terrain::python::Flag> {
  NB_TYPE_CASTER(terrain::python::Flag, const_name("bool"))

  bool from_python(handle source, std::uint8_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    const int truth = PyObject_IsTrue(source.ptr());
    PyErr_Clear();
    value = {truth > 0};
    return truth >= 0;
  }
};
