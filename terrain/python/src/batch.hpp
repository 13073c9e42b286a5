// The one way in which queries are run over arrays.
//
// A query is a kernel whose parameters are views: first `In`s, then `Out`s, and perhaps `Statuses`.
// Their types say what arrays to take and to make. NumPy's iterator broadcasts the inputs and cuts
// them into runs, in place where it can and through small buffers where it must convert, and the
// threads share those runs out.
#pragma once

#include <array>
#include <functional>
#include <utility>

#include "arrays.hpp"
#include "terrain/strided.hpp"
#include "world.hpp"

namespace terrain::python {

/// An argument that is anything like an array.
using Value = nb::handle;

template <class T>
using In = Strided<const T>;
template <class T>
using Out = Strided<T>;

/// Why each plain number is NaN. It is empty unless the caller passed `statuses=`.
struct Statuses : Strided<Status> {
  using Strided::Strided;

  void set(std::size_t index, Status status) const {
    if (!empty()) {
      (*this)[index] = status;
    }
  }
};

/// A view in which each element is `Batch::width` values of `T`, along one more axis.
template <class T>
struct Rows : Strided<T> {
  using Strided<T>::Strided;

  Strided<T> row(std::size_t index, std::size_t width) const {
    return {&(*this)[index], width, sizeof(T)};
  }
};

/// What a kernel's parameter asks for.
struct Column {
  enum class Role : std::uint8_t { input, output, statuses };

  Role role;
  nb::handle dtype;
  std::size_t alignment;
  bool has_rows;
};

/// Where one operand's elements lie for one run. Null for statuses that nobody asked for.
struct Run {
  char* first = nullptr;
  std::size_t stride = 0;
};

using Kernel = std::function<void(const Run* runs, std::size_t count)>;

struct Batch {
  const World* world;  ///< It is locked for reading meanwhile. Null for none.
  Needs needs;
  nb::dict options;  ///< The caller's `threads`, `out` and `statuses`.
  /// The fewest elements that are worth starting a thread for: some 30 µs of work.
  std::size_t grain = 512;
  std::size_t width = 0;  ///< Of any `Rows`.

  /// Returns the output, or a pair of them.
  template <class Function>
  nb::object run(std::initializer_list<nb::handle> inputs, const Function& kernel) const {
    return run_call(inputs, kernel, &Function::operator());
  }

  /// For a kernel that is a template of its scalar: `float` if all the inputs are `float32`.
  template <class Function>
  nb::object run_in_their_precision(std::initializer_list<nb::handle> inputs,
                                    const Function& kernel) const {
    return std::all_of(inputs.begin(), inputs.end(), is_float32)
               ? run_call(inputs, kernel, &Function::template operator()<float>)
               : run_call(inputs, kernel, &Function::template operator()<double>);
  }

  /// For a function of one element of each input. An `Answer` is a record, with its status.
  template <class Function>
  nb::object each(std::initializer_list<nb::handle> inputs, const Function& function) const {
    return run(inputs, whole_answers(function, &Function::operator()));
  }

  /// Likewise, but the output holds only each `Answer`'s value, which is NaN for a miss.
  template <class Function>
  nb::object each_value(std::initializer_list<nb::handle> inputs, const Function& function) const {
    return run(inputs, plain_values(function, &Function::operator()));
  }

 private:
  nb::object run_columns(std::span<const nb::handle> inputs, std::span<const Column> columns,
                         const Kernel& kernel) const;

  template <class View>
  static Column column_of() {
    using Element = std::remove_reference_t<decltype(View()[0])>;
    constexpr Column::Role role = std::is_same_v<View, Statuses> ? Column::Role::statuses
                                  : std::is_const_v<Element>     ? Column::Role::input
                                                                 : Column::Role::output;
    return {role, dtype_of<std::remove_const_t<Element>>, alignof(Element),
            std::is_same_v<View, Rows<Element>>};
  }

  template <class Function, class Returned, class... Views>
  nb::object run_call(std::initializer_list<nb::handle> inputs, const Function& kernel,
                      Returned (Function::*call)(Views...) const) const {
    const std::array columns = {column_of<Views>()...};
    return run_columns({inputs.begin(), inputs.size()}, columns,
                       [&kernel, &call](const Run* runs, std::size_t count) {
                         call_with(kernel, call, runs, count, std::index_sequence_for<Views...>());
                       });
  }

  template <class Function, class Returned, class... Views, std::size_t... index>
  static void call_with(const Function& kernel, Returned (Function::*call)(Views...) const,
                        const Run* runs, std::size_t count, std::index_sequence<index...>) {
    const auto answer = [&] {
      return (kernel.*
              call)(Views(runs[index].first, runs[index].first ? count : 0, runs[index].stride)...);
    };
    if constexpr (std::is_void_v<Returned>) {
      answer();
    } else {
      value_of(answer());
    }
  }

  template <class Function, class Output, class... Arguments>
  static auto whole_answers(const Function& function, Output (Function::*)(Arguments...) const) {
    return [&function](In<std::decay_t<Arguments>>... inputs, Out<Output> values) {
      for (std::size_t index = 0; index < values.size(); ++index) {
        values[index] = function(inputs[index]...);
      }
    };
  }

  template <class Function, class Output, class... Arguments>
  static auto plain_values(const Function& function,
                           Answer<Output> (Function::*)(Arguments...) const) {
    return
        [&function](In<std::decay_t<Arguments>>... inputs, Out<Output> values, Statuses statuses) {
          for (std::size_t index = 0; index < values.size(); ++index) {
            const Answer<Output> answer = function(inputs[index]...);
            values[index] = answer.value_or_nan();
            statuses.set(index, answer.status());
          }
        };
  }
};

inline Batch shape_batch(const World& world, const nb::dict& options) {
  return {&world, Needs::shapes, options};
}

/// Calls `visit(first, count)` for blocks of up to `block` elements, and once even for none.
template <class Visit>
void for_each_block(std::size_t total, std::size_t block, const Visit& visit) {
  std::size_t first = 0;
  do {
    visit(first, std::min(block, total - first));
    first += block;
  } while (first < total);
}

/// A part of a view, or an empty view if it is empty.
template <class T>
Strided<T> part_of(const Strided<T>& view, std::size_t first, std::size_t count) {
  return view.empty() ? view : Strided<T>(&view[first], count, view.stride());
}

}  // namespace terrain::python
