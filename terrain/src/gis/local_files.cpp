#include "gis/local_files.hpp"

#include <algorithm>
#include <set>

#include "gis/archives.hpp"
#include "io/byte_source.hpp"
#include "io/refusal.hpp"

namespace terrain::detail {
namespace {

/// Drivers whose files only say where on a server the pixels are, or what to run to get them.
constexpr auto remote_drivers = std::to_array<std::string_view>(
    {"DAAS", "EEDAI", "GDALG", "HTTP", "NGW", "OGCAPI", "PLMOSAIC", "PLSCENES", "PostGISRaster",
     "STACIT", "STACTA", "WCS", "WMS", "WMTS"});

constexpr std::string_view in_memory = "/vsimem/";

using XmlTree = std::unique_ptr<CPLXMLNode, decltype(&CPLDestroyXMLNode)>;

XmlTree parse_xml(const std::string& name) {
  XmlTree tree(gdal().CPLParseXMLFile(name.c_str()), gdal().CPLDestroyXMLNode);
  if (!tree) {
    refuse_data(printable(name), " is damaged: ", take_gdal_error());
  }
  return tree;
}

std::string_view driver_for(const std::string& name) {
  GDALDriverH driver = gdal().GDALIdentifyDriverEx(name.c_str(), GDAL_OF_RASTER, nullptr, nullptr);
  return driver != nullptr ? gdal().GDALGetDriverShortName(driver) : "";
}

/// Whether a name leads through a URL, or one of GDAL's file systems other than an archive.
bool is_remote(std::string_view name) {
  constexpr auto archives = std::to_array<std::string_view>({"/vsizip/", "/vsigzip/", "/vsitar/"});
  for (std::size_t at = name.find("/vsi"); at != name.npos; at = name.find("/vsi", at + 1)) {
    const std::string_view before = name.substr(0, at);
    const auto starts_here = [&](auto archive) { return name.substr(at).starts_with(archive); };
    const auto ends_here = [&](auto archive) {
      return before.ends_with(archive.substr(0, archive.size() - 1));
    };
    const bool starts_a_path = at == 0 ||
                               std::string_view("/{:\",").find(before.back()) != name.npos ||
                               std::ranges::any_of(archives, ends_here);
    if (starts_a_path && std::ranges::none_of(archives, starts_here)) {
      return true;
    }
  }
  return name.find("://") != name.npos && !name.starts_with("HDF5:");
}

/// The confinement of GDAL's thread stops whatever this misses. This names the cause, and does so
/// before a part of the map is read.
class LocalCheck {
 public:
  const std::set<std::string>& seen() const { return seen_; }

  void check_raster(const std::string& name) {
    if (!seen_.insert(name).second) {
      return;
    }
    const std::string_view format = driver_for(name);
    if (std::ranges::count(remote_drivers, format) != 0) {
      refuse_data("its pixels come from a ", format, " service, and only local files are read; ",
                  "download the map first");
    }
    if (format == "VRT") {
      if (name.starts_with(in_memory)) {
        refuse_data("a VRT names other files, so give it as a file, not from memory or a pipe");
      }
      // One that includes itself has ever more names, such as a/../a/../it.vrt.
      const std::filesystem::path path = path_from_text(name);
      const std::filesystem::path folder = path.parent_path();
      std::error_code unresolved;
      const std::filesystem::path real_folder = weakly_canonical("." / folder, unresolved);
      if (walked_.insert((unresolved ? folder : real_folder) / path.filename()).second) {
        check_elements(parse_xml(name).get(), folder);
      }
    }
  }

 private:
  void check_elements(const CPLXMLNode* node, const std::filesystem::path& folder) {
    for (; node != nullptr; node = node->psNext) {
      if (node->eType != CXT_Element) {
        continue;
      }
      const std::string element = lower_case(node->pszValue);
      const std::string text = gdal().CPLGetXMLValue(node, "", "");
      if (element == "pixelfunctionlanguage" && lower_case(text) != "c") {
        refuse_data("its pixels come from a program in ", excerpt(text), ", and a map's code is ",
                    "never run; turn it into a GeoTIFF with gdal_translate if you trust it");
      }
      if (element == "sourcefilename" || element == "sourcedataset") {
        if (is_remote(text)) {
          refuse_data("its source ", printable(text), " is not a local file; download it first");
        }
        const bool is_relative = *gdal().CPLGetXMLValue(node, "relativeToVRT", "0") != '0';
        check_raster(is_relative ? path_text(folder / path_from_text(text)) : text);
      }
      check_elements(node->psChild, folder);
    }
  }

  std::set<std::string> seen_;
  std::set<std::filesystem::path> walked_;  ///< The VRTs among them, each by one name.
};

}  // namespace

MemoryFile::MemoryFile(Bytes bytes, const std::string& file_name)
    : name_(joined(in_memory, "terrain-", this, "/", file_name.empty() ? "map" : file_name)) {
  // GDAL only reads them.
  auto* const data = const_cast<GByte*>(reinterpret_cast<const GByte*>(bytes.data()));
  VSILFILE* const file = gdal().VSIFileFromMemBuffer(name_.c_str(), data, bytes.size(), FALSE);
  if (file != nullptr) {
    gdal().VSIFCloseL(file);
  }
}

MemoryFile::~MemoryFile() {
  with_gdal([this] { gdal().VSIUnlink(name_.c_str()); });
}

Dataset open_local_raster(const std::string& name, std::vector<std::string>& sources) {
  LocalCheck check;
  check.check_raster(name);
  sources.assign(check.seen().begin(), check.seen().end());
  // GDAL knows netCDF 4 by its extension, and would take it for HDF5, which has no place or scale.
  const std::string lowered = lower_case(name);
  const bool is_netcdf = driver_for(name) == "HDF5" && lowered.find(".h5") == std::string::npos &&
                         lowered.find(".hdf") == std::string::npos;
  const std::string address = is_netcdf ? "NETCDF:\"" + name + '"' : name;
  take_gdal_error();
  Dataset dataset(gdal().GDALOpenEx(address.c_str(), GDAL_OF_RASTER, nullptr, nullptr, nullptr));
  if (const std::string cause = take_gdal_error(); !dataset && !cause.empty()) {
    refuse_data("the file is truncated or damaged, or of a kind that GDAL does not read: ", cause);
  }
  return dataset;
}

void require_xml(const std::string& name) { parse_xml(name); }

std::vector<std::string> list_archive(const std::string& archive) {
  std::vector<std::string> members;
  with_gdal([&] { members = take_gdal_list(gdal().VSIReadDirRecursive(archive.c_str())); });
  return members;
}

std::optional<Buffer<std::byte>> unpack(const std::string& member, std::uint64_t longest) {
  std::optional<Buffer<std::byte>> bytes;
  with_gdal([&] {
    const std::unique_ptr<VSILFILE, decltype(&VSIFCloseL)> file(
        gdal().VSIFOpenL(member.c_str(), "rb"), gdal().VSIFCloseL);
    if (!file) {
      return;
    }
    constexpr std::uint64_t step = std::uint64_t{1} << 20;
    bytes.emplace();
    for (std::size_t count = 1; count > 0 && bytes->size() < longest;) {
      const std::size_t size = bytes->size();
      bytes->resize(static_cast<std::size_t>(std::min(size + step, longest)));
      count = gdal().VSIFReadL(bytes->data() + size, 1, bytes->size() - size, file.get());
      bytes->resize(size + count);
    }
    if (const std::string cause = take_gdal_error(); !cause.empty()) {
      refuse_data("the archive is truncated or damaged: ", cause);
    }
  });
  return bytes;
}

}  // namespace terrain::detail
