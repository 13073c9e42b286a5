#include "batch.hpp"

#include <atomic>
#include <future>
#include <memory>
#include <thread>

#include "numpy.hpp"

namespace terrain::python {
namespace {

constexpr std::size_t most_operands = 6;
/// For each operand that has to be converted: small enough to stay in the first-level cache.
constexpr npy_intp buffer_bytes = 16384;
/// Some queries cost far more than others, so threads take several turns each.
constexpr std::size_t turns_per_thread = 8;

struct BatchKeywords {
  std::size_t threads = 1;
  nb::handle out = nb::none();
  nb::handle statuses = nb::none();
};

std::size_t thread_count(nb::handle value) {
  int count = 0;
  if (!nb::try_cast(value, count) || (count < 1 && count != -1)) {
    refuse("threads must be a whole number from 1, or -1 for one on each core");
  }
  return count == -1 ? std::max(std::thread::hardware_concurrency(), 1U) : count;
}

BatchKeywords keywords_in(const nb::dict& options, bool has_statuses) {
  BatchKeywords keywords;
  for (const auto [key, value] : options) {
    const std::string_view name = nb::borrow<nb::str>(key).c_str();
    if (name == "threads") {
      keywords.threads = thread_count(value);
    } else if (name == "out") {
      keywords.out = value;
    } else if (name == "statuses" && has_statuses) {
      keywords.statuses = value;
    } else {
      refuse_type(key, nb::str("this query has no option '{}'").format(key));
    }
  }
  return keywords;
}

/// Whether each of an array's vectors or records lies in memory as C++ has it.
bool has_whole_elements(nb::handle array, nb::handle dtype, std::size_t alignment) {
  const PyArray_ArrayDescr* const row = PyDataType_SUBARRAY(as_descr(dtype));
  PyArrayObject* const given = as_array(array);
  if (!PyArray_EquivTypes(PyArray_DESCR(given), row == nullptr ? as_descr(dtype) : row->base)) {
    return false;
  }
  const int outer = outer_axes(array, dtype);
  npy_intp stride = PyArray_ITEMSIZE(given);
  for (int axis = PyArray_NDIM(given) - 1; axis >= outer; --axis) {
    if (PyArray_DIM(given, axis) > 1 && PyArray_STRIDE(given, axis) != stride) {
      return PyArray_SIZE(given) == 0;
    }
    stride *= PyArray_DIM(given, axis);
  }
  return is_aligned(array, alignment);
}

/// A view in which each vector or record is one element of `opaque`, as the iterator needs.
nb::object opaque_view(nb::handle array, int axes, nb::object opaque) {
  PyArrayObject* const given = as_array(array);
  nb::object view = owned(PyArray_NewFromDescr(
      &PyArray_Type, as_descr(opaque.release()), axes, PyArray_DIMS(given), PyArray_STRIDES(given),
      PyArray_DATA(given), PyArray_FLAGS(given) & NPY_ARRAY_WRITEABLE, nullptr));
  if (PyArray_SetBaseObject(as_array(view), array.inc_ref().ptr()) < 0) {
    throw nb::python_error();
  }
  return view;
}

bool is_number(nb::handle dtype) { return as_descr(dtype)->type_num != NPY_VOID; }

/// The arrays of one call, in the order of the kernel's parameters.
class Operands {
 public:
  void add_input(nb::handle value, nb::handle dtype, std::size_t alignment) {
    nb::object array = convertible_array(value, dtype);
    if (!is_number(dtype) && !has_whole_elements(array, dtype, alignment)) {
      array = packed_array(array, dtype, alignment);
    }
    add(array, dtype, NPY_ITER_READONLY);
    broadcast_with(as_array(arrays_[count_ - 1]), value);
  }

  /// Returns the array that will be written: `given`, or a new one if that is None.
  nb::object add_output(nb::handle given, nb::handle dtype, std::size_t alignment) {
    if (given.is_none()) {
      nb::object array = empty_array(shape_, dtype);
      add(array, dtype, NPY_ITER_WRITEONLY);
      return array;
    }
    check_output(given, dtype, alignment);
    // Reading it too is what leaves it as it was after a refusal, if it has to be copied.
    add(given, dtype, NPY_ITER_READWRITE);
    may_overlap_ = true;
    return nb::borrow(given);
  }

  std::size_t elements() const { return PyArray_SIZE(as_array(arrays_[count_ - 1])); }

  NpyIter* new_iterator() {
    std::array<PyArrayObject*, most_operands> arrays = {};
    std::transform(arrays_.begin(), arrays_.end(), arrays.begin(), as_array);
    const npy_uint32 flags = NPY_ITER_EXTERNAL_LOOP | NPY_ITER_BUFFERED | NPY_ITER_GROWINNER |
                             NPY_ITER_DELAY_BUFALLOC | NPY_ITER_RANGED |
                             (may_overlap_ ? NPY_ITER_COPY_IF_OVERLAP : 0);
    return NpyIter_AdvancedNew(static_cast<int>(count_), arrays.data(), flags, NPY_CORDER,
                               NPY_UNSAFE_CASTING, flags_.data(), dtypes_.data(), -1, nullptr,
                               nullptr, std::max<npy_intp>(buffer_bytes / widest_, 1));
  }

 private:
  /// Operands of one size share it, or the iterator would copy a state that is stepped in place.
  nb::object opaque_dtype(npy_intp size) const {
    for (std::size_t index = 0; index < count_; ++index) {
      PyArray_Descr* const earlier = PyArray_DESCR(as_array(arrays_[index]));
      if (earlier->type_num == NPY_VOID && PyDataType_ELSIZE(earlier) == size) {
        return nb::borrow(reinterpret_cast<PyObject*>(earlier));
      }
    }
    nb::object made = owned(PyArray_DescrNewFromType(NPY_VOID));
    PyDataType_SET_ELSIZE(as_descr(made), size);
    return made;
  }

  void add(nb::handle array, nb::handle dtype, npy_uint32 access) {
    arrays_.at(count_) = is_number(dtype)
                             ? nb::borrow(array)
                             : opaque_view(array, outer_axes(array, dtype),
                                           opaque_dtype(PyDataType_ELSIZE(as_descr(dtype))));
    dtypes_[count_] = is_number(dtype) ? as_descr(dtype) : nullptr;
    PyArrayObject* const added = as_array(arrays_[count_]);
    // The library's views cannot run backwards.
    const bool is_reversed =
        std::any_of(PyArray_STRIDES(added), PyArray_STRIDES(added) + PyArray_NDIM(added),
                    [](npy_intp stride) { return stride < 0; });
    // A state may be stepped in place.
    const bool is_record = PyDataType_HASFIELDS(as_descr(dtype));
    flags_[count_++] = access | NPY_ITER_ALIGNED | (is_reversed ? NPY_ITER_CONTIG : 0) |
                       (is_record ? NPY_ITER_OVERLAP_ASSUME_ELEMENTWISE : 0);
    widest_ = std::max(widest_, PyDataType_ELSIZE(as_descr(dtype)));
  }

  nb::object shape() const {
    return owned(PyArray_IntTupleFromIntp(static_cast<int>(shape_.size()), shape_.data()));
  }

  void broadcast_with(PyArrayObject* array, nb::handle given) {
    const std::span<const npy_intp> sizes(PyArray_DIMS(array), PyArray_NDIM(array));
    if (sizes.size() > shape_.size()) {
      shape_.insert(shape_.begin(), sizes.size() - shape_.size(), 1);
    }
    auto common = shape_.end() - std::ssize(sizes);
    for (const npy_intp size : sizes) {
      if (size != 1 && *common != 1 && size != *common) {
        const nb::str message =
            nb::str("the shapes {} and {} cannot be broadcast together")
                .format(shape(), nb::handle(reinterpret_cast<PyObject*>(array)).attr("shape"));
        refuse_shape(given, message);
      }
      *common = size == 1 ? *common : size;
      ++common;
    }
  }

  void check_output(nb::handle given, nb::handle dtype, std::size_t alignment) const {
    const auto has_shape = [&] {
      const npy_intp* const sizes = PyArray_DIMS(as_array(given));
      return std::equal(shape_.begin(), shape_.end(), sizes, sizes + outer_axes(given, dtype));
    };
    if (!PyArray_Check(given.ptr()) || !PyArray_ISWRITEABLE(as_array(given)) || !has_shape() ||
        !has_whole_elements(given, dtype, alignment) ||
        (!PyArray_CheckExact(given.ptr()) && nb::hasattr(given, "mask"))) {
      const nb::str message =
          nb::str(
              "an output must be a writable, aligned {} array of shape {}, with no mask and "
              "no gaps inside its vectors")
              .format(dtype.attr("base"), shape() + dtype.attr("shape"));
      refuse_shape(given, message);
    }
  }

  std::size_t count_ = 0;
  std::array<nb::object, most_operands> arrays_;
  std::array<PyArray_Descr*, most_operands> dtypes_ = {};
  std::array<npy_uint32, most_operands> flags_ = {};
  std::vector<npy_intp> shape_;
  npy_intp widest_ = sizeof(double);
  bool may_overlap_ = false;
};

/// One thread's iterator. Only `answer` may be called without the GIL.
class Cursor {
 public:
  explicit Cursor(NpyIter* iterator) : iterator_(iterator, NpyIter_Deallocate) {
    if (iterator == nullptr) {
      throw nb::python_error();
    }
  }

  Cursor copy() const { return Cursor(NpyIter_Copy(iterator_.get())); }

  void answer(std::size_t first, std::size_t end, const Kernel& kernel) const {
    NpyIter* const iterator = iterator_.get();
    char* error = nullptr;
    if (NpyIter_ResetToIterIndexRange(iterator, static_cast<npy_intp>(first),
                                      static_cast<npy_intp>(end), &error) != NPY_SUCCEED) {
      throw std::bad_alloc();  // For the buffers. The range is valid.
    }
    NpyIter_IterNextFunc* const next = NpyIter_GetIterNext(iterator, &error);
    char* const* const firsts = NpyIter_GetDataPtrArray(iterator);
    const npy_intp* const strides = NpyIter_GetInnerStrideArray(iterator);
    const int operands = NpyIter_GetNOp(iterator);
    std::array<Run, most_operands> runs;
    do {
      for (int index = 0; index < operands; ++index) {
        runs[index] = {firsts[index], static_cast<std::size_t>(strides[index])};
      }
      kernel(runs.data(), *NpyIter_GetInnerLoopSizePtr(iterator));
    } while (next(iterator) != 0);
  }

 private:
  std::unique_ptr<NpyIter, int (*)(NpyIter*)> iterator_;
};

void share_out(std::span<const Cursor> cursors, std::size_t elements, const Kernel& kernel) {
  if (cursors.size() <= 1) {
    // An empty batch still has its settings checked.
    return cursors.empty() ? kernel(std::array<Run, most_operands>().data(), 0)
                           : cursors.front().answer(0, elements, kernel);
  }
  const std::size_t turn = elements / (cursors.size() * turns_per_thread) + 1;
  std::atomic<std::size_t> taken = 0;
  const auto work = [&](const Cursor& cursor) {
    for (std::size_t first = 0; (first = taken.fetch_add(turn)) < elements;) {
      cursor.answer(first, std::min(first + turn, elements), kernel);
    }
  };
  std::vector<std::future<void>> helpers;
  for (const Cursor& cursor : cursors.subspan(1)) {
    helpers.push_back(std::async(std::launch::async, work, std::cref(cursor)));
  }
  work(cursors.front());
  for (std::future<void>& helper : helpers) {
    helper.get();
  }
}

/// The caller's array for one of `count` outputs, or None.
nb::handle given_output(nb::handle out, std::size_t index, std::size_t count) {
  if (count == 1 || out.is_none()) {
    return out;
  }
  if (!nb::isinstance<nb::tuple>(out) || nb::len(out) != count) {
    refuse_type(out, nb::str("expected a tuple of {} arrays").format(count));
  }
  return nb::borrow<nb::tuple>(out)[index];
}

/// An array of no axes becomes a scalar, as NumPy's own functions have it.
nb::object as_returned(nb::object array, bool is_the_callers) {
  return is_the_callers ? array : owned(PyArray_Return(as_array(array.release())));
}

}  // namespace

nb::object Batch::run_columns(std::span<const nb::handle> inputs, std::span<const Column> columns,
                              const Kernel& kernel) const {
  import_numpy();
  const bool has_statuses = columns.back().role == Column::Role::statuses;
  const BatchKeywords keywords = keywords_in(options, has_statuses);
  const std::size_t output_count = columns.size() - inputs.size() - (has_statuses ? 1 : 0);

  Operands operands;
  std::array<nb::object, most_operands> outputs;
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const Column& column = columns[index];
    if (column.has_rows && width == 0) {
      refuse("a pattern needs at least one point");
    }
    const nb::object dtype =
        column.has_rows ? row_of(column.dtype, width) : nb::borrow(column.dtype);
    if (column.role == Column::Role::input) {
      operands.add_input(inputs[index], dtype, column.alignment);
    } else if (column.role == Column::Role::output) {
      const std::size_t output = index - inputs.size();
      outputs[output] = operands.add_output(given_output(keywords.out, output, output_count), dtype,
                                            column.alignment);
    } else if (!keywords.statuses.is_none()) {
      // There is a status for each value of the first output.
      const bool has_rows = columns[inputs.size()].has_rows;
      operands.add_output(keywords.statuses, has_rows ? row_of(dtype, width) : dtype, 1);
    }
  }

  const std::size_t elements = operands.elements();
  const std::size_t threads = std::min(keywords.threads, (elements + grain - 1) / grain);
  std::vector<Cursor> cursors;
  while (cursors.size() < threads) {
    cursors.push_back(cursors.empty() ? Cursor(operands.new_iterator()) : cursors.front().copy());
  }
  const auto answer = [&] { share_out(cursors, elements, kernel); };
  if (world == nullptr) {
    without_gil(answer);
  } else {
    world->check(needs);
    world->read(answer);
  }
  cursors.clear();  // Writes back any output that had to be copied.

  const auto returned = [&](std::size_t output) {
    return as_returned(outputs[output], !keywords.out.is_none());
  };
  return output_count == 1 ? returned(0) : nb::make_tuple(returned(0), returned(1));
}

}  // namespace terrain::python
