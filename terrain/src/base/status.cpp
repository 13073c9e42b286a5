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
    case Status::in_prop:
      return "in_prop";
    case Status::too_steep:
      return "too_steep";
    case Status::too_deep:
      return "too_deep";
    case Status::forbidden:
      return "forbidden";
    case Status::obstructed:
      return "obstructed";
    case Status::unreachable:
      return "unreachable";
    case Status::unfinished:
      return "unfinished";
    case Status::outdated:
      return "outdated";
    case Status::out_of_memory:
      return "out_of_memory";
    case Status::invalid:
      break;
  }
  return "invalid";
}

}  // namespace terrain
