// Which of the files in a folder or an archive are its maps.
#include <algorithm>
#include <array>

#include "gis/archives.hpp"
#include "io/map_source.hpp"
#include "io/refusal.hpp"

namespace terrain::detail {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<MapPath>;

constexpr auto elevation_endings = std::to_array<std::string_view>(
    {".tif", ".tiff", ".hgt", ".asc",    ".bil", ".flt", ".img", ".dem",
     ".dt0", ".dt1",  ".dt2", ".nc",     ".grd", ".xyz", ".jp2", ".sdat",
     ".rst", ".bt",   ".cub", "hdr.adf", ".zip", ".gz",  ".tgz", ".tar"});

constexpr auto picture_endings =
    std::to_array<std::string_view>({".png", ".webp", ".raw", ".r16", ".r32", ".r8", ".exr", ".pgm",
                                     ".bmp", ".tga", ".jpg", ".jpeg"});

/// How downloads tell the heights from the layers that come with them, such as `_num` and `_msk`.
constexpr auto height_marks = std::to_array<std::string_view>({"_dem.", "_dsm.", "_dtm."});
constexpr auto other_layer_marks = std::to_array<std::string_view>(
    {"_num.", "_msk.", "_stk.", "_wbm.", "_edm.", "_flm.", "_hem."});

std::string name_of(const fs::path& path) { return lower_case(path_text(path.filename())); }

bool has_ending(const fs::path& path, std::span<const std::string_view> endings) {
  return std::ranges::any_of(endings,
                             [name = name_of(path)](auto end) { return name.ends_with(end); });
}

bool has_mark(const fs::path& path, std::span<const std::string_view> marks) {
  return std::ranges::any_of(
      marks, [name = name_of(path)](auto mark) { return name.find(mark) != name.npos; });
}

bool is_hidden(const fs::path& path) { return name_of(path).starts_with('.'); }

/// Beside elevation models, pictures are previews.
Paths maps_among(const Paths& files) {
  Paths maps;
  for (const auto endings :
       {std::span<const std::string_view>(elevation_endings), {picture_endings}}) {
    if (maps.empty()) {
      std::ranges::copy_if(files, std::back_inserter(maps), [&](const MapPath& file) {
        return !is_hidden(file.path) && has_ending(file.path, endings);
      });
    }
  }
  if (std::ranges::any_of(maps,
                          [](const MapPath& map) { return has_mark(map.path, height_marks); })) {
    std::erase_if(maps, [](const MapPath& map) { return has_mark(map.path, other_layer_marks); });
  }
  std::ranges::sort(maps, {}, &MapPath::path);
  return maps;
}

Paths maps_in_archive(const fs::path& path, const std::string& file_system) {
  const std::string archive = file_system + "{" + path_text(absolute(path)) + "}";
  Paths members;
  for (const std::string& member : list_archive(archive)) {
    members.push_back({path / path_from_text(member), joined(archive, "/", member)});
  }
  if (members.empty()) {
    refuse_data("the archive is empty, truncated or damaged");
  }
  return maps_among(members);
}

/// A folder's own files or, if none is a map, the files of the folders in it.
Paths maps_in_folder(const fs::path& path) {
  Paths files;
  std::vector<fs::path> folders;
  for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
    if (!entry.is_directory()) {
      files.push_back({entry.path()});
    } else if (!is_hidden(entry.path())) {
      folders.push_back(entry.path());
    }
  }
  Paths maps;
  const auto add = [&](const Paths& more) { maps.insert(maps.end(), more.begin(), more.end()); };
  for (const MapPath& file : maps_among(files)) {
    add(maps_at(file.path));
  }
  if (maps.empty()) {
    std::ranges::sort(folders);
    std::ranges::for_each(folders, [&](const fs::path& folder) { add(maps_in_folder(folder)); });
  }
  return maps;
}

Paths expand(const fs::path& path) {
  std::error_code absent;
  const std::string name = name_of(path);
  if (is_directory(path, absent)) {
    return maps_in_folder(path);
  }
  if (!is_regular_file(path, absent)) {
    return {{path}};  // Whoever opens it will say what it is.
  }
  if (name.ends_with(".zip")) {
    return maps_in_archive(path, "/vsizip/");
  }
  if (name.ends_with(".tar") || name.ends_with(".tar.gz") || name.ends_with(".tgz")) {
    return maps_in_archive(path, "/vsitar/");
  }
  return {{path, name.ends_with(".gz") ? "/vsigzip/" + path_text(absolute(path)) : ""}};
}

}  // namespace

std::vector<MapPath> maps_at(const std::filesystem::path& path) {
  return value_or_pass_on(reporting_path(path, [&](const std::string& /*name*/) -> Result<Paths> {
    Paths maps = expand(path);
    if (maps.empty()) {
      refuse(ErrorCode::io, "it is ", is_directory(path) ? "a directory" : "an archive",
             " in which no file is named like a map");
    }
    return maps;
  }));
}

}  // namespace terrain::detail
