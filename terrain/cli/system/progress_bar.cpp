#include "system/progress_bar.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "system/file.hpp"

namespace terrain::cli {

ProgressBar::ProgressBar(std::string label, bool wanted)
    : label_(std::move(label)), enabled_(wanted && File::standard_error().is_terminal()) {}

ProgressBar::~ProgressBar() {
  if (width_ > 0) {
    std::fprintf(stderr, "\r%*s\r", static_cast<int>(width_), "");
  }
}

void ProgressBar::show_fraction(double fraction) {
  if (!is_due()) {
    return;
  }
  constexpr std::size_t cells = 30;
  const double done = std::clamp(fraction, 0.0, 1.0);
  const auto filled = static_cast<std::size_t>(done * cells);
  std::string text = fmt::format("[{:-<{}}] {:.0f}%", std::string(filled, '#'), cells, 100 * done);
  if (done >= 0.01) {
    const double spent = std::chrono::duration<double>(Clock::now() - start_).count();
    text += fmt::format(", {:.0f} s left", spent * (1 - done) / done);
  }
  draw(text);
}

void ProgressBar::show_rows(std::uint64_t rows) {
  if (is_due()) {
    draw(std::to_string(rows) + " rows");
  }
}

bool ProgressBar::is_due() {
  if (!enabled_ || Clock::now() < next_draw_) {
    return false;
  }
  next_draw_ = Clock::now() + std::chrono::milliseconds(100);
  return true;
}

void ProgressBar::draw(const std::string& text) {
  const std::string line = label_ + " " + text;
  width_ = std::max(width_, line.size());
  std::fprintf(stderr, "\r%-*s", static_cast<int>(width_), line.c_str());
}

}  // namespace terrain::cli
