// Contacts as the interface reports them: in the caller's scalar type and up axis.
#pragma once

#include "collision/contact.hpp"
#include "surface/up_axis.hpp"
#include "terrain/casts.hpp"
#include "terrain/result.hpp"
#include "terrain/strided.hpp"

namespace terrain::detail {

/// A `GroundPoint` or an `Overlap`, which differ only in what they call the measure.
template <template <class> class Report, class Scalar>
Answer<Report<Scalar>> report(const Answer<Contact>& contact, UpAxis up) {
  if (!contact) {
    return contact.status();
  }
  return Report<Scalar>{to_world<Scalar>(contact->point, up), to_world<float>(contact->normal, up),
                        static_cast<Scalar>(contact->measure), contact->triangle,
                        contact->material};
}

template <class T>
Status status_of(const Answer<T>& answer) {
  return answer.status();
}

inline Status status_of(const Sight& sight) { return sight.status; }

/// Stores `answer(i)` for each element, having asked for the ground at `starts[i]` a few turns
/// earlier. `inputs` are the batch's other views.
template <class Scalar, class Output, class Query, class... Inputs>
BatchResult answer_each(const Grid& grid, Strided<const Vector3<Scalar>> starts,
                        Strided<Output> outputs, Query answer, const Inputs&... inputs) {
  if (outputs.size() != starts.size() || ((inputs.size() != starts.size()) || ...)) {
    return BatchError{"the views of a batch have unequal lengths"};
  }
  constexpr std::size_t turns_ahead = 4;
  std::size_t misses = 0;
  for (std::size_t index = 0; index < starts.size(); ++index) {
    if (index + turns_ahead < starts.size()) {
      const Point<double> ahead = to_z_up(starts[index + turns_ahead], grid.layout.up);
      prefetch_ground(grid, ahead.x, ahead.y);
    }
    outputs[index] = answer(index);
    misses += status_of(outputs[index]) == Status::ok ? 0 : 1;
  }
  return misses;
}

}  // namespace terrain::detail
