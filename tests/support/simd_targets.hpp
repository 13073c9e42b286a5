#pragma once

#include <functional>
#include <string_view>

namespace terrain::test {

/// Calls `action` with each SIMD target that this processor has in use, then restores the target.
void on_every_simd_target(const std::function<void(std::string_view target)>& action);

}  // namespace terrain::test
