#include "picture/legend.hpp"

#include <fmt/format.h>
#include <stb_easy_font.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>

#include "terrain/georeference.hpp"

namespace terrain::cli {
namespace {

// Lengths here are in *dots*, the font's pixels. A dot is one or more of the picture's.
constexpr int margin = 5;
constexpr int line_height = 12;
constexpr int letter_height = 7;
constexpr int swatch_width = 24;
constexpr int longest_bar = 80;

constexpr Colour paper = {252, 251, 247};
constexpr Colour ink = {40, 44, 52};

int width_of(std::string text) { return stb_easy_font_width(text.data()); }

/// Draws in dots, from a corner of the picture.
class Pen {
 public:
  Pen(Picture& picture, int dot, int left, int top)
      : picture_(picture), dot_(dot), left_(left), top_(top) {}

  /// `colour_at(x, y)` takes shares of the box, and its alpha is how much it covers.
  void paint(int left, int top, int width, int height, auto colour_at) {
    for (int y = 0; y < height * dot_; ++y) {
      for (int x = 0; x < width * dot_; ++x) {
        Colour colour =
            colour_at((static_cast<float>(x) + 0.5F) / static_cast<float>(width * dot_),
                      (static_cast<float>(y) + 0.5F) / static_cast<float>(height * dot_));
        const float cover = std::exchange(colour.alpha, 255.0F) / 255;
        Colour& pixel = picture_(left_ + left * dot_ + x, top_ + top * dot_ + y);
        pixel = pixel.alpha == 0 && cover > 0 ? colour : mix(pixel, colour, cover);
      }
    }
  }

  void fill(int left, int top, int width, int height, const Colour& colour) {
    paint(left, top, width, height, [&](float /*x*/, float /*y*/) { return colour; });
  }

  void write(int left, int top, std::string text) {
    // The font gives each stroke as four corners of x, y, z and a colour.
    using Stroke = std::array<std::array<float, 4>, 4>;
    constexpr std::size_t most_strokes_a_letter = 16;
    std::vector<Stroke> strokes(text.size() * most_strokes_a_letter);
    strokes.resize(stb_easy_font_print(0, 0, text.data(), nullptr, strokes.data(),
                                       static_cast<int>(strokes.size() * sizeof(Stroke))));
    for (const Stroke& stroke : strokes) {
      const auto x = static_cast<int>(stroke[0][0]);
      const auto y = static_cast<int>(stroke[0][1]);
      fill(left + x, top + y, static_cast<int>(stroke[2][0]) - x,
           static_cast<int>(stroke[2][1]) - y, ink);
    }
  }

  void swatch(int top, const LegendEntry& entry) {
    const std::vector<Colour>& colours = entry.colours;
    switch (entry.mark) {
      case LegendEntry::Mark::line:
        fill(margin, top + letter_height / 2, swatch_width, 2, colours.front());
        break;
      case LegendEntry::Mark::dot:
        paint(margin + (swatch_width - letter_height) / 2, top, letter_height, letter_height,
              [&](float x, float y) {
                const float inside = (0.4F - std::hypot(x - 0.5F, y - 0.5F)) *
                                     static_cast<float>(letter_height * dot_);
                Colour colour = colours.front();
                colour.alpha = 255 * std::clamp(inside + 0.5F, 0.0F, 1.0F);
                return colour;
              });
        break;
      case LegendEntry::Mark::area:
        paint(margin, top - 1, swatch_width, letter_height + 2, [&](float x, float /*y*/) {
          const float place = x * static_cast<float>(colours.size() - 1);
          const auto before = static_cast<std::size_t>(place);
          return mix(colours[before], colours[std::min(before + 1, colours.size() - 1)],
                     place - static_cast<float>(before));
        });
        break;
    }
  }

 private:
  Picture& picture_;
  int dot_;
  int left_;
  int top_;
};

/// The greatest of 1, 2, 5, 10, 20 and so on, or of their tenths, up to `limit`.
double round_length(double limit) {
  const double power = std::pow(10, std::floor(std::log10(limit)));
  const double factor = limit / power;
  return power * (factor >= 5 ? 5 : (factor >= 2 ? 2 : 1));
}

/// False if there is no room.
bool draw_panel(std::span<const LegendEntry> entries, const Frame& frame, const LengthUnit& unit,
                int dot, Picture& picture) {
  const double length = round_length(longest_bar * dot * frame.pixel_size());
  const auto bar_pixels = static_cast<int>(std::lround(length / frame.pixel_size()));
  const int bar = bar_pixels / dot + 1;
  int width = bar + margin + width_of(unit.distance(length));
  for (const LegendEntry& entry : entries) {
    width = std::max(width, swatch_width + margin + width_of(entry.label));
  }
  width += 2 * margin;
  const int height = static_cast<int>(entries.size()) * line_height + letter_height + 2 * margin;
  if (2 * (width + margin) * dot > picture.width() ||
      2 * (height + margin) * dot > picture.height()) {
    return false;
  }

  const int panel_top = picture.height() - (height + margin) * dot;
  Pen pen(picture, dot, margin * dot, panel_top);
  pen.fill(0, 0, width, height, {paper.red, paper.green, paper.blue, 225});
  int top = margin;
  for (const LegendEntry& entry : entries) {
    pen.swatch(top, entry);
    pen.write(2 * margin + swatch_width, top, entry.label);
    top += line_height;
  }
  pen.write(2 * margin + bar, top, unit.distance(length));
  // The bar is true to the pixel.
  Pen fine(picture, 1, 2 * margin * dot, panel_top + (top + 2) * dot);
  fine.fill(0, 3 * dot, bar_pixels, 2 * dot, ink);
  fine.fill(0, 0, dot, 3 * dot, ink);
  fine.fill(bar_pixels - dot, 0, dot, 3 * dot, ink);
  return true;
}

}  // namespace

LengthUnit::LengthUnit(const Layout& layout) {
  const Georeference* const place = layout.georeference.get();
  const bool is_stated =
      layout.units == Units::degrees ||
      (place != nullptr && !(place->height_unit.name + place->ground_unit.name).empty());
  const double metres = place != nullptr ? place->height_unit.metres : 1;
  for (const auto& [length, suffix] :
       {std::pair(1.0, " m"), {0.3048, " ft"}, {1000, " km"}, {0.01, " cm"}}) {
    // Both kinds of foot pass.
    if (is_stated && std::abs(metres / length - 1) < 1e-3) {
      suffix_ = suffix;
    }
  }
}

std::string LengthUnit::distance(double length) const {
  return suffix_ == " m" && length >= 1000 ? fmt::format("{:g} km", length / 1000)
                                           : fmt::format("{:g}{}", length, suffix_);
}

std::string LengthUnit::heights(double lowest, double highest) const {
  const double range = highest - lowest;
  const int decimals =
      range > 0 ? std::clamp(1 - static_cast<int>(std::floor(std::log10(range))), 0, 6) : 0;
  const double steps = std::pow(10, decimals);
  // Adding 0 takes the sign off a zero.
  const auto rounded = [&](double height) { return std::round(height * steps) / steps + 0.0; };
  return fmt::format("{:.{}f} to {:.{}f}{}", rounded(lowest), decimals, rounded(highest), decimals,
                     suffix_);
}

void draw_legend(const std::vector<LegendEntry>& entries, const Frame& frame,
                 const LengthUnit& unit, Picture& picture) {
  constexpr int pixels_for_a_dot = 512;
  for (int dot = std::max(1, std::max(picture.width(), picture.height()) / pixels_for_a_dot);
       dot > 0; --dot) {
    if (draw_panel(entries, frame, unit, dot, picture)) {
      return;
    }
  }
  draw_panel({}, frame, unit, 1, picture);
}

}  // namespace terrain::cli
