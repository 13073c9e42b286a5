// Stands for the rest of this directory in a build that leaves GDAL out.
#include "gis/archives.hpp"
#include "gis/gdal_reader.hpp"
#include "gis/geotiff_writer.hpp"
#include "gis/systems.hpp"
#include "gis/vector_reader.hpp"

namespace terrain::detail {
namespace {

[[noreturn]] void refuse_without_gdal(std::string_view what) {
  refuse_data(what, " needs GDAL, which this build leaves out; turn the map into a .terrain file ",
              "with terrain bake from a build that has it");
}

[[noreturn]] void refuse_system() { refuse_without_gdal("a coordinate system"); }

}  // namespace

ReaderPointer open_with_gdal(ByteSource& source, const Sidecars& /*sidecars*/,
                             const LoadOptions& /*options*/, ReaderPointer own) {
  const std::string start = source.head(2);
  if (own || start == "II" || start == "MM") {
    refuse_without_gdal(own ? "a georeferenced file" : "this kind of TIFF");
  }
  return nullptr;
}

void read_projection(const std::string& /*text*/, FilePlace& /*place*/) {
  refuse_without_gdal("its .prj file");
}

std::vector<std::string> list_archive(const std::string& /*archive*/) {
  refuse_without_gdal("an archive");
}

std::optional<Buffer<std::byte>> unpack(const std::string& /*member*/, std::uint64_t /*longest*/) {
  refuse_without_gdal("an archive");
}

PointFile read_with_ogr(Bytes /*bytes*/, std::string_view /*extension*/) {
  refuse_data(
      "GPX, GeoJSON and KML need GDAL, which this build leaves out; export the points as CSV");
}

std::string write_geotiff(const Layout& /*layout*/, const NextRows& /*next_rows*/) {
  refuse_data("writing a TIFF needs GDAL, which this build leaves out; write a PNG");
}

Georeference describe_system(const std::string& /*system*/) { refuse_system(); }
bool counts_depths(const std::string& /*system*/) { refuse_system(); }
std::optional<Unit> find_length_unit(std::string_view /*name*/) { refuse_system(); }
bool is_same_system(const std::string& /*one*/, const std::string& /*other*/) { refuse_system(); }
std::string degrees_under(const std::string& /*system*/) { refuse_without_gdal("resampling"); }
std::string local_plane(const std::string& /*degrees*/, double /*longitude*/, double /*latitude*/) {
  refuse_system();
}

Transformer::Transformer(const std::string& /*from*/, const std::string& /*to*/) {
  refuse_system();
}
std::optional<Transformer> Transformer::projection_of(const std::string& /*system*/) {
  refuse_system();
}
// NOLINTNEXTLINE(readability-convert-member-functions-to-static): it is not static with GDAL.
void Transformer::apply(Direction /*direction*/, std::span<double> /*xs*/,
                        std::span<double> /*ys*/) {
  refuse_system();
}

}  // namespace terrain::detail
