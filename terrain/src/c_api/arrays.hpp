// The arrays of a batch, checked and viewed in place.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include "c_api/conversions.hpp"

namespace terrain::detail {

/// Makes views of a call's arrays, and remembers what is wrong with any of them.
class BatchArrays {
 public:
  BatchArrays(const TerrainMap* map, std::size_t count, TerrainType input_type)
      : count_(count), input_type_(input_type) {
    if (map == nullptr) {
      status_ = TERRAIN_ERROR_NULL;
    } else if (input_type != TERRAIN_F32 && input_type != TERRAIN_F64) {
      status_ = TERRAIN_ERROR_ARRAY;
    }
  }

  TerrainStatus status() const { return status_; }

  template <class T>
  Strided<const T> input(const TerrainInput& array) {
    if (array.type != input_type_) {
      status_ = TERRAIN_ERROR_ARRAY;
    }
    return view<const T>(array.data, array.stride);
  }

  template <class T>
  Strided<T> output(const TerrainOutput& array) {
    return view<T>(array.data, array.stride);
  }

  template <class T, class Pointer>
  Strided<T> view(Pointer data, std::size_t stride) {
    stride = stride == 0 ? sizeof(T) : stride;
    if (count_ == 0) {
      return {};
    }
    // The last test also catches a negative stride, which has become a huge one.
    if (data == nullptr) {
      status_ = TERRAIN_ERROR_NULL;
    } else if ((reinterpret_cast<std::uintptr_t>(data) | stride) % alignof(T) != 0 ||
               stride < sizeof(T) || stride > PTRDIFF_MAX / count_) {
      status_ = TERRAIN_ERROR_ARRAY;
    }
    return {data, count_, stride};
  }

 private:
  std::size_t count_;
  TerrainType input_type_;
  TerrainStatus status_ = TERRAIN_OK;
};

/// Calls `run` with a float or a double, whose type it needs.
template <class Run>
TerrainMisses with_scalar(TerrainType type, Run run) {
  return type == TERRAIN_F32 ? run(float{}) : run(double{});
}

inline TerrainMisses to_c(const BatchResult& result) {
  return result ? static_cast<TerrainMisses>(*result) : TerrainMisses{TERRAIN_ERROR_INVALID};
}

/// A part of a batch, whose answers fit on the stack.
struct Chunk {
  static constexpr std::size_t capacity = 128;

  std::size_t first;
  std::size_t count;

  template <class T>
  Strided<T> of(Strided<T> whole) const {
    return count == 0 ? whole : Strided<T>(&whole[first], count, whole.stride());
  }
};

/// Room for a chunk. It is left unconstructed, or a batch of one would pay for all of it.
template <class Value>
class ChunkBuffer {
 public:
  Strided<Value> view(std::size_t count) { return {bytes_.data(), count, sizeof(Value)}; }

 private:
  alignas(Value) std::array<std::byte, Chunk::capacity * sizeof(Value)> bytes_;
};

/// For a call that cannot be cut into chunks, and must not allocate: the caller's array has first
/// received C++'s smaller values, `stride` bytes apart, and now gets C's.
template <class Value, class Out, class Convert>
void convert_in_place(Out* out, std::size_t count, std::size_t stride, Convert convert) {
  static_assert(sizeof(Value) <= sizeof(Out));
  static_assert(alignof(Value) <= alignof(Out));  // NOLINT(misc-redundant-expression)
  const Strided<const Value> values(out, count, stride);
  for (std::size_t index = count; index-- > 0;) {
    const Out converted = convert(values[index]);
    std::memcpy(&out[index], &converted, sizeof converted);
  }
}

/// For a batch whose answers differ in form between the languages: `ask(chunk, answers)` fills
/// C++'s, and `take(answer, result)` turns each into C's.
template <class Value, class Out, class Ask, class Take>
TerrainMisses answer_in_chunks(BatchArrays& arrays, Out* out, Ask ask, Take take) {
  const Strided<Out> results = arrays.view<Out>(out, 0);
  if (arrays.status() != TERRAIN_OK) {
    return arrays.status();
  }
  ChunkBuffer<Value> buffer;
  TerrainMisses misses = 0;
  // An empty batch is asked too, since it refuses what any other would.
  for (std::size_t first = 0; first == 0 || first < results.size(); first += Chunk::capacity) {
    const Chunk chunk{first, std::min(Chunk::capacity, results.size() - first)};
    const Strided<Value> answers = buffer.view(chunk.count);
    const TerrainMisses missed = to_c(ask(chunk, answers));
    if (missed < 0) {
      return missed;
    }
    misses += missed;
    for (std::size_t index = 0; index < chunk.count; ++index) {
      take(answers[index], out[first + index]);
    }
  }
  return misses;
}

}  // namespace terrain::detail
