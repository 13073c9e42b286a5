// Trigonometry from + − × ÷ √ alone, because libm's differs between platforms.
#pragma once

namespace terrain::detail {

/// For angles from −180° to 180°, to within 1e-15.
double cos_degrees(double angle);

/// The angle, from 0° to 90°, of a slope with this rise and run. Neither is negative.
double slope_degrees(double rise, double run);

}  // namespace terrain::detail
