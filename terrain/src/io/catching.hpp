#pragma once

#include "io/refusal.hpp"

namespace terrain::detail {

/// Returns a `Refusal` as an error. Unlike `reporting`, it has no file's name to add.
template <class Work>
auto catching(Work&& work) noexcept -> decltype(work()) {
  return guarded([&]() -> decltype(work()) {
    try {
      return work();
    } catch (const Refusal& refusal) {
      return refusal.error();
    }
  });
}

}  // namespace terrain::detail
