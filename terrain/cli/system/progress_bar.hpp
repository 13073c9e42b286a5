// One line on standard error that shows how far long work has come.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>

namespace terrain::cli {

/// Appears after half a second, and only if standard error is a terminal. For one thread at a time.
class ProgressBar {
 public:
  /// `wanted` is false where the bar would get between lines that the user types or reads.
  explicit ProgressBar(std::string label, bool wanted = true);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  /// Wipes the line.
  ~ProgressBar();

  /// From 0 to 1.
  void show_fraction(double fraction);
  /// For work whose end is not known.
  void show_rows(std::uint64_t rows);

 private:
  using Clock = std::chrono::steady_clock;

  bool is_due();
  void draw(const std::string& text);

  std::string label_;
  bool enabled_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_draw_ = start_ + std::chrono::milliseconds(500);
  std::size_t width_ = 0;
};

}  // namespace terrain::cli
