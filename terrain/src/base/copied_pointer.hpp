// An owning pointer that copies what it points to, so that its owner needs no copy constructor.
#pragma once

#include <memory>

namespace terrain::detail {

template <class T>
struct CopiedPointer {
  CopiedPointer() = default;
  CopiedPointer(const CopiedPointer& other)
      : owned(other.owned ? std::make_unique<T>(*other.owned) : nullptr) {}
  CopiedPointer(CopiedPointer&&) noexcept = default;
  CopiedPointer& operator=(const CopiedPointer&) = delete;
  CopiedPointer& operator=(CopiedPointer&&) noexcept = default;
  ~CopiedPointer() = default;

  T* get() const { return owned.get(); }
  T* operator->() const { return owned.get(); }
  T& operator*() const { return *owned; }

  std::unique_ptr<T> owned;
};

}  // namespace terrain::detail
