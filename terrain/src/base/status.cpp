#include "terrain/answer.hpp"

namespace terrain {

std::string_view name_of(Status status) noexcept {
  switch (status) {
    case Status::ok:
      return "ok";
    case Status::outside:
      return "outside";
    case Status::hole:
      return "hole";
    case Status::not_loaded:
      return "not_loaded";
    case Status::clear:
      return "clear";
    case Status::too_far:
      return "too_far";
    case Status::invalid:
      break;
  }
  return "invalid";
}

}  // namespace terrain
