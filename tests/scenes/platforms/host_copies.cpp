// Inline functions that the library may share with its host, compiled with the host's flags. This
// file is linked first, so wherever the library calls one of them, it gets this copy.
#include <algorithm>
#include <cmath>
#include <tuple>

#include "terrain/vector.hpp"

namespace {

template <class Scalar>
auto shared_functions() {
  using Vector = terrain::Vector3<Scalar>;
  using Test = bool (*)(Scalar);
  using Unary = Scalar (*)(Scalar);
  using Binary = Scalar (*)(Scalar, Scalar);
  using Choice = const Scalar& (*)(const Scalar&, const Scalar&);
  return std::tuple(Test{std::isnan}, Test{std::isinf}, Test{std::isfinite}, Test{std::signbit},
                    Unary{std::abs}, Unary{std::sqrt}, Unary{std::floor}, Unary{std::ceil},
                    Unary{std::round}, Binary{std::copysign}, Choice{std::min}, Choice{std::max},
                    &std::clamp<Scalar>, &Vector::norm, &Vector::normalized,
                    &Vector::template dot<Vector>, &Vector::allFinite);
}

}  // namespace

// Being volatile, these survive link-time optimisation.
const void* volatile float_copies = new auto(shared_functions<float>());
const void* volatile double_copies = new auto(shared_functions<double>());
