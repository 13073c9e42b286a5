// OpenEXR: the first part's full-size level, with its channels picked by name and read as floats.
#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfVersion.h>
#include <zlib.h>

#include <algorithm>

#include "io/readers/readers.hpp"
#include "io/sample_writer.hpp"

namespace terrain::detail {
namespace {

class ExrStream final : public Imf::IStream {
 public:
  explicit ExrStream(ByteSource& source) : Imf::IStream("OpenEXR"), source_(source) {}

  bool read(char* into, int count) override {
    if (count < 0) {
      refuse_data("the OpenEXR file is damaged");
    }
    // OpenEXR 3.3 asks for more than a small file has, and then takes what came before the error.
    const auto wanted = std::as_writable_bytes(std::span(into, count));
    const std::uint64_t left = source_.size() - std::min(position_, source_.size());
    const auto there = wanted.first(std::min<std::uint64_t>(wanted.size(), left));
    for (const std::span<std::byte> part : {there, wanted.subspan(there.size())}) {
      if (!part.empty()) {
        source_.read(position_, part);
        position_ += part.size();
      }
    }
    return position_ < source_.size();
  }
  std::uint64_t tellg() override { return position_; }
  void seekg(std::uint64_t position) override { position_ = position; }

 private:
  ByteSource& source_;
  std::uint64_t position_ = 0;
};

std::string take_exr_name(ExrStream& stream) {
  constexpr std::size_t longest_name = 255;
  std::string name;
  while (name.size() <= longest_name) {
    char letter = 0;
    stream.read(&letter, 1);
    if (letter == '\0') {
      return name;
    }
    name += letter;
  }
  refuse_data("the OpenEXR header is damaged at ", excerpt(name));
}

/// The library sets aside whatever length an attribute claims, and takes no notice of the length
/// where it knows the type. Each attribute is a name, a type, a length and a value, and an empty
/// name ends a part's. Returns whether there were any.
bool check_exr_attributes(ByteSource& source, ExrStream& stream, int version) {
  bool any = false;
  for (std::string name; !(name = take_exr_name(stream)).empty(); any = true) {
    const std::string type = take_exr_name(stream);
    const auto length = little_endian<std::int32_t>(source.read<4>(stream.tellg()), 0);
    stream.seekg(stream.tellg() + 4);
    const std::uint64_t end = stream.tellg() + std::max(length, 0);
    source.require(end);
    if (length >= 0 && Imf::Attribute::knownType(type.c_str())) {
      const std::unique_ptr<Imf::Attribute> value(Imf::Attribute::newAttribute(type.c_str()));
      value->readValueFrom(stream, length, version);
    } else {
      stream.seekg(end);
    }
    if (length < 0 || stream.tellg() != end) {
      refuse_data("the OpenEXR header is damaged: ", excerpt(name), " has the wrong length");
    }
  }
  return any;
}

struct ExrHead {
  Imf::Header header;  // Making one registers the attribute types.
  std::uint64_t chunk_table = 0;
  bool multi_part = false;
};

/// The first part's header alone, because opening the image allocates by the size that it claims.
ExrHead read_exr_head(ByteSource& source) {
  constexpr std::uint64_t header_offset = 8;
  int version = little_endian<std::int32_t>(source.read<4>(4), 0);
  ExrHead head;
  head.multi_part = Imf::isMultiPart(version);
  ExrStream stream(source);
  stream.seekg(header_offset);
  while (check_exr_attributes(source, stream, version) && head.multi_part) {
  }
  head.chunk_table = stream.tellg();
  stream.seekg(header_offset);
  head.header.readFrom(stream, version);
  return head;
}

/// The names of the channels to read, in the order of `PixelFormat`.
std::vector<std::string> choose_exr_channels(const Imf::ChannelList& channels) {
  std::vector<std::string> names;
  for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
    names.emplace_back(channel.name());
  }
  // A channel is "R" or "layer.R". The unnamed layer is the picture, and so is a lone named one.
  const auto layer_of = [](const std::string& name) { return name.substr(0, name.rfind('.') + 1); };
  const bool one_layer = std::ranges::all_of(
      names, [&](const std::string& name) { return layer_of(name) == layer_of(names[0]); });
  const std::string layer = one_layer && !names.empty() ? layer_of(names[0]) : "";
  const auto has = [&](const char* name) { return channels.findChannel(layer + name) != nullptr; };

  std::vector<std::string> chosen;
  if (has("R") && has("G") && has("B")) {
    chosen = {layer + "R", layer + "G", layer + "B"};
  } else if (has("Y") && !has("RY") && !has("BY")) {
    chosen = {layer + "Y"};
  } else if (names.size() == 1) {
    return names;
  } else if (names.size() == 2 && has("A")) {
    chosen = {names[names[0] == layer + "A" ? 1 : 0]};
  } else {
    std::string list;
    for (std::size_t i = 0; i < std::min<std::size_t>(names.size(), 8); ++i) {
      list += (i == 0 ? "" : ", ") + excerpt(names[i]);
    }
    refuse_data("it is not clear which of the channels (", list,
                ") holds the heights; save that one alone");
  }
  if (has("A")) {
    chosen.push_back(layer + "A");
  }
  return chosen;
}

std::uint64_t run_length_size(std::string_view packed) {
  std::uint64_t size = 0;
  for (std::size_t at = 0; at < packed.size();) {
    const int code = static_cast<unsigned char>(packed[at]);
    const bool is_run = code < 128;
    size += is_run ? code + 1 : 256 - code;
    at += is_run ? 2 : 257 - code;
  }
  return size;
}

bool unpacks_to(std::string_view packed, Imf::Compression compression, std::uint64_t size) {
  if (packed.size() >= size || compression == Imf::NO_COMPRESSION) {
    return packed.size() == size;
  }
  if (compression == Imf::RLE_COMPRESSION) {
    return run_length_size(packed) == size;
  }
  Buffer<Bytef> unpacked(static_cast<std::size_t>(size));
  auto length = static_cast<uLongf>(size);
  return uncompress(unpacked.data(), &length, reinterpret_cast<const Bytef*>(packed.data()),
                    static_cast<uLong>(packed.size())) == Z_OK &&
         length == size;
}

/// With the compressions up to ZIP, OpenEXR 3.1 fills a chunk that is too short with whatever its
/// buffer held. A header that claims too many columns or rows shows in the last chunk.
void check_last_chunk(ByteSource& source, const ExrHead& head, const Raster& raster) {
  const Imf::Header& header = head.header;
  if (header.compression() > Imf::ZIP_COMPRESSION) {
    return;
  }
  const bool tiled = header.hasTileDescription();
  const int lines = header.compression() == Imf::ZIP_COMPRESSION ? 16 : 1;
  const std::int64_t width = tiled ? header.tileDescription().xSize : raster.columns;
  const std::int64_t height = tiled ? header.tileDescription().ySize : lines;
  const std::int64_t columns = (raster.columns - 1) % width + 1;
  const std::int64_t rows = (raster.rows - 1) % height + 1;
  std::uint64_t size = 0;
  for (auto entry = header.channels().begin(); entry != header.channels().end(); ++entry) {
    const Imf::Channel& channel = entry.channel();
    size += columns / channel.xSampling * (rows / channel.ySampling) *
            (channel.type == Imf::HALF ? 2 : 4);
  }

  // A chunk has its part if there are several, its place, its length and its bytes.
  const std::int64_t chunks = ((raster.columns - 1) / width + 1) * ((raster.rows - 1) / height + 1);
  const auto chunk =
      little_endian<std::uint64_t>(source.read<8>(head.chunk_table + 8 * (chunks - 1)), 0);
  const std::uint64_t start = chunk + (head.multi_part ? 4 : 0) + (tiled ? 20 : 8);
  const auto length = little_endian<std::uint32_t>(source.read<4>(start - 4), 0);
  source.require(start + length);
  std::string packed(length, '\0');
  source.read(start, std::as_writable_bytes(std::span(packed)));
  if (!unpacks_to(packed, header.compression(), size)) {
    refuse_data("the file is damaged: its pixels do not fit the size in its header");
  }
}

template <class Work>
auto translating_exr_errors(Work work) {
  try {
    return work();
  } catch (const Iex::BaseExc& failure) {
    refuse_data("the OpenEXR file is damaged or truncated, or of a kind that is not supported: ",
                printable(failure.what()));
  }
}

class ExrReader final : public RasterReader {
 public:
  explicit ExrReader(ByteSource& source)
      : source_(source), head_(translating_exr_errors([&] { return read_exr_head(source); })) {
    const Imf::Header& header = head_.header;
    window_ = header.dataWindow();
    channels_ = choose_exr_channels(header.channels());
    raster.format = MapFormat::exr;
    raster.set_size(std::int64_t{window_.max.x} - window_.min.x + 1,
                    std::int64_t{window_.max.y} - window_.min.y + 1);
    raster.pixel = PixelFormat::image(ValueType::f32, static_cast<int>(channels_.size()));
    raster.bits = header.channels()[channels_[0]].type == Imf::HALF ? 16 : 32;
    if (header.hasTileDescription()) {
      raster.check_block(header.tileDescription().xSize, header.tileDescription().ySize);
    }
  }

  void decode(SampleWriter& writer) override {
    translating_exr_errors([&] { decode_bands(writer); });
  }

 private:
  void decode_bands(SampleWriter& writer) {
    // The most that any compression puts in one chunk, each of which has an 8-byte offset.
    constexpr std::int32_t band_rows = 256;
    source_.require(std::uint64_t{8} * (raster.rows / band_rows));
    ExrStream stream(source_);
    Imf::InputFile file(stream, 0);
    if (!file.isComplete() || file.header().dataWindow() != window_) {
      refuse_data("the file is truncated or damaged: some of its rows are missing");
    }
    check_last_chunk(source_, head_, raster);

    const std::size_t pixel_bytes = channels_.size() * sizeof(float);
    const std::size_t row_values = channels_.size() * raster.columns;
    Buffer<float> band(row_values * std::min(band_rows, raster.rows));
    for (std::int32_t top = 0; top < raster.rows; top += band_rows) {
      const std::int32_t rows = std::min(band_rows, raster.rows - top);
      const Imath::V2i corner(window_.min.x, window_.min.y + top);
      Imf::FrameBuffer frame;
      for (std::size_t i = 0; i < channels_.size(); ++i) {
        frame.insert(channels_[i], Imf::Slice::Make(Imf::FLOAT, &band[i], corner, raster.columns,
                                                    rows, pixel_bytes, row_values * sizeof(float)));
      }
      file.setFrameBuffer(frame);
      file.readPixels(corner.y, corner.y + rows - 1);
      for (std::int32_t row = 0; row < rows; ++row) {
        writer.write_row(top + row, &band[row * row_values]);
      }
    }
  }

  ByteSource& source_;
  ExrHead head_;
  Imath::Box2i window_;
  std::vector<std::string> channels_;
};

}  // namespace

ReaderPointer open_exr(ByteSource& source) { return std::make_unique<ExrReader>(source); }

}  // namespace terrain::detail
