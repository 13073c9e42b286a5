#include "io/baked/file_checks.hpp"

#include <string>
#include <vector>

#include "io/baked/georeference_bytes.hpp"

namespace terrain::detail {

FileHeader read_header(ByteSource& source) {
  const std::string start = source.head(terrain_signature.size());
  if (start.empty()) {
    refuse_data("the file is empty");
  }
  if (!terrain_signature.starts_with(start)) {
    refuse_data("it starts with ", excerpt(start), ", so it is damaged, or is not a file that ",
                "terrain bake wrote (Cesium's quantized meshes have the same extension)");
  }
  const auto prefix = unaligned<FilePrefix>(source.read<sizeof(FilePrefix)>(0).data());
  constexpr std::uint32_t longest_header = 1 << 16;
  if (prefix.header_bytes < sizeof(FilePrefix) + 8 || prefix.header_bytes > longest_header) {
    refuse_damaged("its header claims to be ", prefix.header_bytes, " bytes long");
  }
  std::vector<std::byte> bytes(prefix.header_bytes);
  source.read(0, bytes);
  const Bytes covered = Bytes(bytes).first(bytes.size() - 8);
  if (checksum_of(covered) != little_endian<std::uint64_t>(bytes, covered.size())) {
    refuse_damaged("its header does not match its checksum");
  }
  if (prefix.version > terrain_version) {
    refuse_data("the file is version ", prefix.version, " of the .terrain format, which is newer ",
                "than version ", terrain_version, " that this build reads; update terrain");
  }
  if (prefix.version == 0 || bytes.size() != sizeof(FileHeader)) {
    refuse_damaged("its header is not that of version ", prefix.version);
  }

  const auto header = unaligned<FileHeader>(bytes.data());
  source.require(header.file_bytes);
  if (source.size() > header.file_bytes) {
    refuse_damaged("it has ", source.size(), " bytes, and its header says ", header.file_bytes);
  }
  const bool may_be_widened = prefix.version > 1 && header.sample_type == SampleType::f32;
  if ((header.flags & ~FileHeader::every_flag) != 0 ||
      ((header.flags & FileHeader::was_16_bits) != 0 && !may_be_widened)) {
    refuse_damaged("its header has unknown flags");
  }
  if (header.units > (prefix.version == 1 ? Units::degrees : Units::unknown)) {
    refuse_damaged("its header has unknown units");
  }
  return header;
}

std::shared_ptr<const Georeference> georeference_in(const FileHeader& header, Bytes stored) {
  const MapInfo notes = info_in(header);
  if (!notes.georeferenced && stored.empty()) {
    return nullptr;
  }
  std::optional<Georeference> place;
  if (header.prefix.version == 1) {
    // Version 1 says that a map is georeferenced, but not in which system.
    place.emplace().y.scale = header.up == UpAxis::y ? -1 : 1;
    place->pixel_is_area = notes.pixel_is_area;
  } else {
    place = decode_georeference(stored);
  }
  if (!place || !notes.georeferenced) {
    refuse_damaged("its georeference makes no sense");
  }
  return std::make_shared<Georeference>(std::move(*place));
}

bool is_sound(const IndexEntry& entry, const SampleCoding& coding, std::uint32_t version) {
  for (std::int32_t layer = 0; layer < layer_count; ++layer) {
    if (entry.channels_of(layer) > 4) {
      return false;
    }
  }
  const auto [lowest, highest] = entry.range;
  const bool ground_is_sound =
      entry.has(IndexEntry::samples)
          ? lowest >= -greatest_length && lowest <= highest && highest <= greatest_length
          : lowest == infinity && highest == -infinity &&
                (coding.is_float() || coding.void_code >= 0);
  const std::uint32_t known = IndexEntry::every_part | (version == 1 ? 0 : IndexEntry::compressed);
  return ground_is_sound && (entry.parts & ~known) == 0;
}

}  // namespace terrain::detail
