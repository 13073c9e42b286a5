#include "io/baked/file_writer.hpp"

#include <algorithm>
#include <utility>

#include "grid/edits/ledger.hpp"
#include "io/baked/georeference_bytes.hpp"
#include "io/byte_source.hpp"
#include "io/refusal.hpp"

namespace terrain::detail {
namespace {

std::uint64_t seam_checksum(const Tile& tile, const GridRect& seam) {
  std::vector<float> values;
  values.reserve(static_cast<std::size_t>(area_of(seam)));
  for_each_in(seam, [&](std::int32_t column, std::int32_t row) {
    // One NaN and one zero stand for all.
    const float value = tile.value_at(column, row);
    values.push_back(is_nan(value) ? no_height : value + 0);
  });
  return checksum_of(std::as_bytes(std::span(values)));
}

template <class Sample>
std::uint64_t voids_among(Rows<const Sample> samples, const GridRect& rect, float void_value) {
  std::uint64_t count = 0;
  for (std::int32_t row = 0; row < rect.rows; ++row) {
    count += std::count_if(samples[row], samples[row] + rect.columns,
                           [&](float value) { return is_nan(value) || value == void_value; });
  }
  return count;
}

}  // namespace

FileWriter::FileWriter(const std::filesystem::path& path, const Grid& world, bool compress)
    : world_(world),
      file_(value_or_pass_on(AtomicFile::open(path))),
      header_(header_for(world.layout, world.coding().type, 1 << world.tile_shift())),
      open_rows_(static_cast<std::size_t>(world.tile_counts().column)) {
  if (compress) {
    packer_.emplace();
  }
  if (world.layout.georeference) {
    georeference_ = encode_georeference(*world.layout.georeference, compress);
  }
  // Room for the header and the index, which are known only at the end.
  index_.resize(open_rows_.size() * static_cast<std::size_t>(world.tile_counts().row));
  value_or_pass_on(file_.write(std::as_bytes(std::span(&header_, 1))));
  value_or_pass_on(file_.write(std::as_bytes(std::span(index_))));
  value_or_pass_on(file_.write(georeference_));
  header_.file_bytes = sizeof header_ + index_.size() * sizeof(IndexEntry) + georeference_.size();
  index_.clear();
}

TileIndex FileWriter::next() const {
  const auto count = static_cast<std::int32_t>(index_.size());
  return {count % world_.tile_counts().column, count / world_.tile_counts().column};
}

GridRect FileWriter::own_samples() const {
  GridRect own = world_.cells_of(next());
  own.columns += next().column + 1 == world_.tile_counts().column ? 1 : 0;
  own.rows += next().row + 1 == world_.tile_counts().row ? 1 : 0;
  return own;
}

void FileWriter::check_seams(const Tile& tile, const GridRect& samples) {
  const auto [column, row, columns, rows] = samples;
  const TileIndex index = next();
  const auto beside =
      std::exchange(open_column_, seam_checksum(tile, {column + columns - 1, row, 1, rows}));
  const auto before = std::exchange(open_rows_[index.column],
                                    seam_checksum(tile, {column, row + rows - 1, columns, 1}));
  const auto refuse_seam = [&](TileIndex other) {
    refuse_data(text_of(index), " and ", text_of(other), " disagree on their seam");
  };
  if (index.column > 0 && beside && beside != seam_checksum(tile, {column, row, 1, rows})) {
    refuse_seam({index.column - 1, index.row});
  }
  if (before && before != seam_checksum(tile, {column, row, columns, 1})) {
    refuse_seam({index.column, index.row - 1});
  }
}

void FileWriter::add(const Tile& tile, const GridRect& samples) {
  check_seams(tile, samples);
  const SampleCoding& coding = world_.coding();
  encode_record(tile, samples, coding, record_);
  if (!record_.entry.has(IndexEntry::samples)) {
    header_.voids += area_of(own_samples());
  } else if (coding.is_float() || coding.void_code >= 0) {
    header_.voids += with_sample_type(coding.type, [&]<class Sample>(Sample) {
      const auto* const values = reinterpret_cast<const Sample*>(record_.bytes.data());
      return voids_among(rows_of(values, samples), own_samples(), coding.void_value);
    });
  }
  if (packer_) {
    compress_record(record_, samples, coding.type, *packer_, packed_);
  }
  append_record();
}

void FileWriter::add_void() {
  open_column_ = open_rows_[next().column] = std::nullopt;
  record_.bytes.clear();
  record_.entry = {};
  record_.entry.range = no_range;
  header_.voids += area_of(own_samples());
  append_record();
}

void FileWriter::append_record() {
  record_.entry.offset = header_.file_bytes;
  record_.entry.checksum = checksum_of(record_.bytes);
  value_or_pass_on(file_.write(record_.bytes));
  header_.file_bytes += record_.bytes.size();
  index_.push_back(record_.entry);
}

void FileWriter::keep_rounding_of(const Grid& saved) {
  if (saved.coding().is_float() && saved.ledger().prefers_steps) {
    header_.flags |= FileHeader::was_16_bits;
  }
}

std::uint64_t FileWriter::commit() {
  const Bytes header = std::as_bytes(std::span(&header_, 1));
  const Bytes index = std::as_bytes(std::span(index_));
  header_.index_checksum = checksum_of(index, georeference_);
  header_.header_checksum = checksum_of(header.first(offsetof(FileHeader, header_checksum)));
  value_or_pass_on(file_.rewind());
  value_or_pass_on(file_.write(header));
  value_or_pass_on(file_.write(index));
  value_or_pass_on(file_.commit());
  return header_.file_bytes;
}

}  // namespace terrain::detail
