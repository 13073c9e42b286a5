// Which axis of the caller's vectors points up.
#pragma once

#include <cstdint>

namespace terrain {

enum class UpAxis : std::uint8_t {
  z,  ///< Columns run along x, and rows along y.
  y,  ///< Columns run along x, and rows along z.
};

}  // namespace terrain
