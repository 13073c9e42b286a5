#pragma once

#include <string>

#include "picture/canvas.hpp"

namespace terrain::cli {

/// The bytes of an 8-bit RGBA PNG file.
std::string png_of(const Picture& picture);

}  // namespace terrain::cli
