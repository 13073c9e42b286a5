// Wavefront OBJ. Each strip's faces follow its vertices, so one pass is enough.
#include <fmt/compile.h>

#include <cstring>
#include <string>
#include <vector>

#include "io/mesh_writers/mesh_strips.hpp"

namespace terrain::detail {
namespace {

/// The text of a few bytes that is printed once and copied often.
struct ObjToken {
  std::array<char, 47> text{};
  std::uint8_t size = 0;

  void end_at(const char* end) { size = static_cast<std::uint8_t>(end - text.data()); }

  char* copy_to(char* out) const {
    std::memcpy(out, this, sizeof *this);
    return out + size;
  }
};

class ObjPrinter {
 public:
  explicit ObjPrinter(UpAxis up) : up_axis_(up == UpAxis::z ? 2 : 1) {}

  std::string_view print(const MeshStrip& strip) {
    // No line has more than three tokens.
    const std::size_t lines = 2 * strip.positions.size() + strip.indices.size() / 3;
    text_.resize(std::max(text_.size(), lines * (3 * sizeof(ObjToken) + 4)));
    char* out = text_.data();
    for (const Vec3d& position : strip.positions) {
      out = print_position(out, position);
    }
    for (const Vec3& normal : strip.normals) {
      out = fmt::format_to(out, FMT_COMPILE("vn {} {} {}\n"), normal.x() + 0.0F, normal.y() + 0.0F,
                           normal.z() + 0.0F);
    }
    vertices_ += strip.positions.size();
    return {text_.data(), static_cast<std::size_t>(print_faces(out, strip) - text_.data())};
  }

 private:
  // Heights are floats, which need fewer digits.
  char* print_position(char* out, const Vec3d& position) const {
    *out++ = 'v';
    for (int axis = 0; axis < 3; ++axis) {
      *out++ = ' ';
      out = axis == up_axis_
                ? fmt::format_to(out, FMT_COMPILE("{}"), static_cast<float>(position[axis]))
                : fmt::format_to(out, FMT_COMPILE("{}"), position[axis]);
    }
    *out++ = '\n';
    return out;
  }

  // Six faces share each corner.
  char* print_faces(char* out, const MeshStrip& strip) {
    corners_.resize(static_cast<std::size_t>(vertices_ - strip.index_base));
    std::uint64_t number = strip.index_base;
    for (ObjToken& corner : corners_) {
      ++number;
      corner.end_at(fmt::format_to(corner.text.data(), FMT_COMPILE(" {}//{}"), number, number));
    }
    for (std::size_t first = 0; first < strip.indices.size(); first += 3) {
      *out++ = 'f';
      for (const std::uint32_t index : strip.indices.subspan(first, 3)) {
        out = corners_[index].copy_to(out);
      }
      *out++ = '\n';
    }
    return out;
  }

  int up_axis_;
  std::uint64_t vertices_ = 0;
  std::vector<ObjToken> corners_;
  std::string text_;
};

}  // namespace

Result<void> write_obj(const Terrain& terrain, const ByteSink& sink,
                       const MeshWriteOptions& options) {
  ObjPrinter printer(terrain.layout().up);
  return MeshStrips(terrain, options, 1).pass(true, [&](const MeshStrip& strip) {
    return sink(printer.print(strip));
  });
}

}  // namespace terrain::detail
