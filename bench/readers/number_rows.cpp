// The tool's own reader and printers of numbers, against the library calls that they stand in for.
#include <fast_float/fast_float.h>
#include <fmt/compile.h>

#include <charconv>
#include <string>

#include "generator/random.hpp"
#include "harness/row.hpp"
#include "table/number_reading.hpp"
#include "table/number_writing.hpp"

namespace terrain::bench {
namespace {

using cli::FieldText;

constexpr std::size_t pool = 1 << 16;
/// As many as the tool prints at a time.
constexpr std::size_t group = 64;
/// Code of our own has to earn its lines.
constexpr double target = 1.5;
constexpr float tolerance = 1e-6F;

std::vector<double> coordinates() {
  generator::Random random(1);
  std::vector<double> values(pool);
  for (double& value : values) {
    value = random.uniform(0, 4096);
  }
  return values;
}

/// From `read(first, last, value)`, which returns the number's end.
template <class Read>
Entrant reader(const char* name, Read read) {
  return {name, [=] {
            std::string text;
            for (const double value : coordinates()) {
              text += fmt::format("{:.3f}\n", value);
            }
            const auto values = std::make_shared<std::vector<double>>(pool);
            const auto run = [=](std::size_t /*first*/) {
              const char* at = text.data();
              for (double& value : *values) {
                at = read(at, text.data() + text.size(), value) + 1;
              }
            };
            return Runner{pool, pool, run, [=](std::size_t index) {
                            return Outcome{static_cast<float>((*values)[index])};
                          }};
          }};
}

/// From `print(values, texts)`.
template <class Print>
Entrant printer(const char* name, Print print) {
  return {name, [=] {
            const auto texts = std::make_shared<std::array<FieldText, group>>();
            const auto run = [=, values = coordinates()](std::size_t first) {
              print(std::span(values).subspan(first, group), texts->data());
            };
            return Runner{pool, group, run, [=](std::size_t index) {
                            return Outcome{std::stof(std::string((*texts)[index].view()))};
                          }};
          }};
}

/// From `print(first, last, value)`, which returns the text's end.
template <class Print>
Entrant one_by_one(const char* name, Print print) {
  return printer(name, [=](std::span<const double> values, FieldText* texts) {
    for (const double value : values) {
      texts->end_at(print(texts->bytes.data(), &texts->bytes.back(), value));
      ++texts;
    }
  });
}

template <class Value>
std::vector<Entrant> shortest_printers() {
  return {one_by_one("fmt",
                     [](char* first, char* /*last*/, double value) {
                       return fmt::format_to(first, FMT_COMPILE("{}"), static_cast<Value>(value));
                     }),
          one_by_one("to_chars", [](char* first, char* last, double value) {
            return std::to_chars(first, last, static_cast<Value>(value)).ptr;
          })};
}

std::vector<Entrant> fixed_printers() {
  return {one_by_one("fmt",
                     [](char* first, char* /*last*/, double value) {
                       return fmt::format_to(first, FMT_COMPILE("{:.3f}"), value);
                     }),
          one_by_one("to_chars", [](char* first, char* last, double value) {
            return std::to_chars(first, last, value, std::chars_format::fixed, 3).ptr;
          })};
}

const Registration number_rows([](Rows& rows) {
  const auto add = [&](const char* scene, const Entrant& ours, const std::vector<Entrant>& peers) {
    rows.push_back({.work = "numbers",
                    .scene = scene,
                    .ours = ours,
                    .peers = peers,
                    .target = target,
                    .tolerance = tolerance});
  };
  add("read",
      reader("ours",
             [](const char* first, const char* last, double& value) {
               return cli::read_number_in_line(first, last, '.', value);
             }),
      {reader("fast_float", [](const char* first, const char* last, double& value) {
        return fast_float::from_chars(first, last, value).ptr;
      })});
  add("print-floats",
      printer("ours", [](auto values, auto texts) { cli::write_floats(values, '.', texts); }),
      shortest_printers<float>());
  add("print-doubles",
      printer("ours", [](auto values, auto texts) { cli::write_doubles(values, '.', texts); }),
      shortest_printers<double>());
  add("print-3-decimals",
      printer("ours", [](auto values, auto texts) { cli::write_fixed(values, 3, '.', texts); }),
      fixed_printers());
});

}  // namespace
}  // namespace terrain::bench
