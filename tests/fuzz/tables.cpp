// Fuzzes the table reader and writer. The last two bytes choose the options.
#include <cstdint>
#include <cstdlib>

#include "cli/table_run.hpp"

namespace {

using terrain::cli::TableFormat;
using terrain::cli::test::add_sums;
using terrain::cli::test::TableOutcome;
using terrain::cli::test::TableSetup;

void require(bool holds) {
  if (!holds) {
    std::abort();
  }
}

bool holds_in_order(std::string_view output, std::string_view input) {
  for (const char byte : output) {
    input.remove_prefix(input.starts_with(byte) ? 1 : 0);
  }
  return input.empty();
}

TableSetup setup_from(std::uint8_t bits) {
  const std::vector<std::string> choices[] = {{}, {"3", "2"}, {"b", "1"}, {"2", "2"}};
  TableSetup setup;
  setup.read.columns = choices[bits & 3];
  setup.read.decimal_mark = (bits & 4) != 0 ? ',' : '.';
  setup.read.block_bytes = 4096;
  setup.write.precision = (bits & 8) != 0 ? std::optional(3) : std::nullopt;
  setup.read.format = (bits >> 4) == 15 ? TableFormat::f32 : TableFormat::text;
  setup.write.format = (bits >> 4) == 14 ? TableFormat::f64 : TableFormat::text;
  return setup;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer calls it by this name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size < 2) {
    return 0;
  }
  const std::string_view input(reinterpret_cast<const char*>(data), size - 2);
  TableSetup setup = setup_from(data[size - 2]);
  const TableOutcome whole = add_sums(input, setup);
  const bool is_text =
      setup.read.format == TableFormat::text && setup.write.format == TableFormat::text;
  require(!is_text || !whole.error.empty() || holds_in_order(whole.output, input));

  // How the bytes arrive must not change an answer.
  setup.piece = 1 + data[size - 1] % 32;
  const TableOutcome pieces = add_sums(input, setup);
  require(!whole.error.empty() || !pieces.error.empty() || whole.output == pieces.output);

  setup.read.decimal_mark = std::nullopt;
  add_sums(input, setup);
  return 0;
}
