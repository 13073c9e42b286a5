// OpenEXR: the first part's full-size level, with its channels picked by name and read as floats.
#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>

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
    source_.read(position_, std::as_writable_bytes(std::span(into, count)));
    position_ += count;
    return position_ < source_.size();
  }
  std::uint64_t tellg() override { return position_; }
  void seekg(std::uint64_t position) override { position_ = position; }

 private:
  ByteSource& source_;
  std::uint64_t position_ = 0;
};

/// The library sets aside whatever an attribute claims, so the claims are checked first. Each is
/// a name, a type, a length and a value, and an empty name ends them.
void check_exr_attributes(ByteSource& source, std::uint64_t offset) {
  const auto skip_text = [&] {
    const std::uint64_t start = offset;
    while (source.read<1>(offset++)[0] != std::byte{0}) {
    }
    return offset - start > 1;
  };
  while (skip_text()) {
    skip_text();
    offset += std::uint64_t{4} + little_endian<std::uint32_t>(source.read<4>(offset), 0);
    source.require(offset);
  }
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

template <class Work>
void translating_exr_errors(Work work) {
  try {
    work();
  } catch (const Iex::BaseExc& failure) {
    refuse_data("the OpenEXR file is damaged or truncated, or of a kind that is not supported: ",
                printable(failure.what()));
  }
}

class ExrReader final : public RasterReader {
 public:
  explicit ExrReader(ByteSource& source) : source_(source) {
    constexpr std::uint64_t header_offset = 8;
    check_exr_attributes(source, header_offset);
    // The header alone, because opening the image allocates by the size that it claims.
    int version = little_endian<std::int32_t>(source.read<4>(4), 0);
    ExrStream stream(source);
    stream.seekg(header_offset);
    Imf::Header header;
    translating_exr_errors([&] { header.readFrom(stream, version); });

    window_ = header.dataWindow();
    channels_ = choose_exr_channels(header.channels());
    raster.format = MapFormat::exr;
    raster.set_size(std::int64_t{window_.max.x} - window_.min.x + 1,
                    std::int64_t{window_.max.y} - window_.min.y + 1);
    raster.pixel = PixelFormat::image(ValueType::f32, static_cast<int>(channels_.size()));
    raster.bits = header.channels()[channels_[0]].type == Imf::HALF ? 16 : 32;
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
  Imath::Box2i window_;
  std::vector<std::string> channels_;
};

}  // namespace

ReaderPointer open_exr(ByteSource& source) { return std::make_unique<ExrReader>(source); }

}  // namespace terrain::detail
