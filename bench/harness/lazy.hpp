#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

namespace terrain::bench {

/// A value that is made when first used, and that copies share. Scenes and queries are lazy, so
/// a run pays only for the rows that it selects.
template <class T>
class Lazy {
 public:
  explicit Lazy(std::function<T()> make)
      : state_(std::make_shared<State>(State{std::move(make), std::nullopt})) {}

  const T& operator*() const {
    if (!state_->value) {
      state_->value.emplace(state_->make());
    }
    return *state_->value;
  }
  const T* operator->() const { return &**this; }

 private:
  struct State {
    std::function<T()> make;
    std::optional<T> value;
  };
  std::shared_ptr<State> state_;
};

template <class Make>
Lazy(Make) -> Lazy<std::invoke_result_t<Make>>;

}  // namespace terrain::bench
