// Real files, against heights that GDAL, Pillow and OpenEXR gave for them.
#include <cstdlib>
#include <fstream>

#include "io/loading.hpp"

namespace terrain::test {
namespace {

std::vector<std::string> csv_fields(const std::string& line) {
  std::vector<std::string> fields(1);
  bool quoted = false;
  for (const char letter : line) {
    if (letter == '"') {
      quoted = !quoted;
    } else if (letter == ',' && !quoted) {
      fields.emplace_back();
    } else if (letter != '\r') {
      fields.back() += letter;
    }
  }
  return fields;
}

LoadOptions corpus_options(const std::string& arguments) {
  const std::map<std::string, LoadOptions> known = {
      {"", {}},
      {"--height-range 0,100", {.height_range = Interval{0, 100}}},
      {"--encoding terrarium", {.encoding = Encoding::terrarium}},
  };
  return known.at(arguments);
}

bool is_built_in([[maybe_unused]] const std::string& name) {
  bool built_in = true;
#ifndef TERRAIN_WITH_GDAL
  built_in = built_in && !name.ends_with(".tif");
#endif
#ifndef TERRAIN_WITH_OPENEXR
  built_in = built_in && !name.ends_with(".exr");
#endif
  return built_in;
}

TEST(Corpus, GivesEveryExpectedHeight) {
  const char* const directory = std::getenv("TERRAIN_CORPUS_DIR");
  if (directory == nullptr) {
    GTEST_SKIP() << "TERRAIN_CORPUS_DIR is not set";
  }
  const std::filesystem::path corpus = directory;
  std::ifstream table(corpus / "expected.csv");
  std::string line;
  ASSERT_TRUE(std::getline(table, line));

  std::string current;
  Result<LoadedMap> map = Error{};
  int rows = 0;
  for (; std::getline(table, line); ++rows) {
    SCOPED_TRACE(line);
    const std::vector<std::string> fields = csv_fields(line);
    ASSERT_EQ(fields.size(), 6U);
    if (!is_built_in(fields[0])) {
      continue;
    }
    if (current != fields[0] + fields[1]) {
      current = fields[0] + fields[1];
      map = load_map(corpus / "maps" / fields[0], corpus_options(fields[1]));
    }
    if (fields[4] == "refused") {
      EXPECT_TRUE(refused(map, fields[0].ends_with(".tif") ? "rotated" : "coloured"));
      continue;
    }
    ASSERT_TRUE(map) << map.error().message;
    const double found = height(*map, std::stod(fields[2]), std::stod(fields[3]));
    if (fields[4] == "none") {
      EXPECT_EQ(found, none);
    } else {
      EXPECT_NEAR(found, std::stod(fields[4]), std::stod(fields[5]));
    }
  }
  EXPECT_GT(rows, 0);
}

}  // namespace
}  // namespace terrain::test
