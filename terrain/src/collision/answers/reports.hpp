// Contacts as the interface reports them: in the caller's scalar type and up axis.
#pragma once

#include <new>
#include <optional>

#include "base/batch_errors.hpp"
#include "base/up_axis.hpp"
#include "collision/search/contact.hpp"
#include "collision/search/prefetch.hpp"
#include "terrain/casts.hpp"
#include "terrain/result.hpp"
#include "terrain/strided.hpp"

namespace terrain::detail {

/// A `GroundPoint` from a `Closest`, or an `Overlap` from a `Penetration`.
template <template <class> class Report, class Scalar, class Kind>
Answer<Report<Scalar>> report(const Answer<Kind>& contact, double Kind::*length, UpAxis up) {
  if (!contact) {
    return contact.status();
  }
  return Report<Scalar>{to_world<Scalar>(contact->point, up), to_world<float>(contact->normal, up),
                        static_cast<Scalar>((*contact).*length), contact->triangle,
                        contact->material};
}

template <class Scalar>
HWY_INLINE Answer<Hit<Scalar>> report_hit(const Answer<Impact>& contact, UpAxis up) {
  if (!contact) {
    return contact.status();
  }
  return Hit<Scalar>{static_cast<Scalar>(contact->fraction),
                     to_world<Scalar>(contact->point, up),
                     to_world<float>(contact->normal, up),
                     contact->triangle,
                     contact->material,
                     contact->started_inside};
}

template <class T>
Status status_of(const Answer<T>& answer) {
  return answer.status();
}

inline Status status_of(const Sight& sight) { return sight.status; }

/// Asks for the ground at each of a batch's points.
template <class Scalar>
struct GroundUnder {
  HWY_INLINE void operator()(std::size_t index) const {
    const Point<double> point = to_z_up(points[index], grid.layout.up);
    prefetch_ground(grid, point.x, point.y);
  }

  const Grid& grid;
  const Strided<const Vector3<Scalar>>& points;
};

inline bool is_radius(float radius) { return radius >= 0 && radius <= greatest_length; }
inline constexpr BatchError bad_radius = {"the radius must be from 0 to 1e9"};

/// Why a batch with these views cannot be answered, if it cannot.
template <class First, class... Others>
std::optional<BatchError> refusal_of(const Grid& grid, const First& first,
                                     const Others&... others) {
  if (((others.size() != first.size()) || ...)) {
    return unequal_lengths;
  }
  if (grid.layout.units != Units::uniform) {
    return BatchError{"the map is in degrees, and shape queries need one unit on every axis"};
  }
  return std::nullopt;
}

/// Stores `answer(i)` for each element, having called `prepare(i)` a few turns earlier to ask for
/// its memory. Counts the misses.
template <class Output, class Prepare, class Query>
std::size_t answer_singly(const Grid& grid, const Strided<Output>& outputs, Prepare prepare,
                          Query answer) {
  constexpr std::size_t turns_ahead = 4;
  std::size_t misses = 0;
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    if (index + turns_ahead < outputs.size() && grid.outgrows_caches()) {
      prepare(index + turns_ahead);
    }
    // Built in place, since a copy would stall on the fresh stores.
    misses += status_of(*new (&outputs[index]) Output(answer(index))) == Status::ok ? 0 : 1;
  }
  return misses;
}

/// The same, unless the batch is refused. `inputs` are its other views.
template <class Output, class Prepare, class Query, class... Inputs>
BatchResult answer_each(const Grid& grid, const Strided<Output>& outputs, Prepare prepare,
                        Query answer, const Inputs&... inputs) {
  if (const std::optional<BatchError> refusal = refusal_of(grid, outputs, inputs...)) {
    return *refusal;
  }
  return answer_singly(grid, outputs, prepare, answer);
}

}  // namespace terrain::detail
