// Files that are missing, cut, corrupted or too large.
#include <cstdlib>
#include <cstring>

#include "generator/random.hpp"
#include "io/loading.hpp"
#include "io/scratch_file.hpp"

#if defined(__linux__)
#include <sys/resource.h>
#include <sys/stat.h>

#include <thread>
#endif

namespace terrain::test {
namespace {

File overwritten(File file, std::size_t offset, const File& bytes) {
  return file.replace(offset, bytes.size(), bytes);
}

/// Small files whose headers claim `side` × `side` samples, which must fit 16 bits.
std::vector<NamedFile> boastful_files(int side) {
  const Picture picture = lopsided(16, 16);
  const std::string text = std::to_string(side);
  const auto twice = [](const File& bytes) { return bytes + bytes; };
  const File photo = jpeg(picture);
  std::vector<NamedFile> files = {
      {"a.png", overwritten(png(picture, 8), 8,
                            png_chunk("IHDR", twice(integer_bytes(side, 4, Order::big)) +
                                                  integer_bytes(8, 5)))},
      {"a.jpg",
       overwritten(photo, photo.find("\xff\xc0") + 5, twice(integer_bytes(side, 2, Order::big)))},
      {"a.bmp", overwritten(bmp(picture, 8, {0}), 18, twice(integer_bytes(side, 4)))},
      {"16.bmp", overwritten(bmp(picture, 16), 18, twice(integer_bytes(side, 4)))},
      {"a.tga", overwritten(tga(picture), 12, twice(integer_bytes(side, 2)))},
      {"run-length.tga", overwritten(tga(picture, 8, true), 12, twice(integer_bytes(side, 2)))},
      {"a.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y " + text + " +X " + text + "\n1234"},
      {"a.pgm", "P5 " + text + " " + text + " 255\n1234"},
      {"text.pgm", "P2 " + text + " " + text + " 255\n1 2 3 4"},
      {"a.asc",
       "ncols " + text + "\nnrows " + text + "\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2"},
  };
#ifdef TERRAIN_WITH_TIFF
  const Longs length{static_cast<std::uint32_t>(side)};
  files.push_back(
      {"a.tif", tiff(picture, 16, Number::whole, {{image_width, length}, {image_length, length}})});
#endif
#ifdef TERRAIN_WITH_OPENEXR
  const File image = exr(picture);
  files.push_back({"a.exr", overwritten(image, image.find("dataWindow") + 29,
                                        twice(integer_bytes(side - 1, 4)))});
#endif
  return files;
}

TEST(BadFile, IsRefusedWithItsNameAndTheCause) {
  const ScratchFile empty("empty.png");
  const std::filesystem::path folder = empty.path().parent_path();
  EXPECT_TRUE(refused(load(empty.path()), "empty.png: the file is empty"));
  EXPECT_TRUE(refused(load(folder / "absent.png"), "absent.png: cannot open", ErrorCode::io));
  EXPECT_TRUE(refused(load(folder), "empty.png: the file is empty"));
  create_directory(folder / "nothing");
  EXPECT_TRUE(refused(load(folder / "nothing"), "directory", ErrorCode::io));
  EXPECT_TRUE(refused(load(std::span<const std::byte>()), "map in memory: the file is empty"));
  EXPECT_TRUE(refused(try_load("x,y\n1,2\n"), "format is unknown"));
  EXPECT_TRUE(refused(try_load("PK\x03\x04...", {}, "N00E000.hgt.zip"), "ZIP archive"));
  EXPECT_TRUE(refused(try_load("\x1b[31m"), "\"?[31m\""));
}

TEST(BadFile, WithASingleRowOrColumnIsRefused) {
  for (const Picture& picture : {lopsided(1, 9), lopsided(9, 1)}) {
    for (const NamedFile& file : in_every_format(picture)) {
      EXPECT_TRUE(refused(try_load(file.bytes, {}, file.name), "at least 2x2")) << file.name;
    }
  }
}

TEST(BadFile, WithAnInfiniteHeightIsRefused) {
  EXPECT_TRUE(refused(try_load(float_rows({2, 2, {0, none, 0, 0}}), {}, "a.r32"), "the value inf"));
}

TEST(CutFile, IsRefusedWhereverItWasCut) {
  const Picture picture = lopsided(9, 4);
  std::vector<NamedFile> files = in_every_format(picture);
  files.push_back({"a.asc", esri_ascii(picture)});
  files.push_back({"16.bmp", bmp({2, 2, {0, 0, 0, 0}}, 16)});
  files.push_back({"flat.hdr", hdr(lopsided(7, 9))});
#ifdef TERRAIN_WITH_TIFF
  const TiffTags place = {
      {pixel_scale, Doubles{1, 1, 0}}, {tie_points, Doubles(6, 0)}, {gdal_nodata, "-9999"}};
  files.push_back({"placed.tif", tiff(picture, 32, Number::real, place)});
#endif
  for (const NamedFile& file : files) {
    // A text file cut within its last number looks whole, unless that has one digit.
    const bool is_text = file.name == "a.asc" || file.name == "text.pgm";
    const std::size_t end = is_text ? file.bytes.rfind(' ') + 2 : file.bytes.size();
    for (std::size_t length = 0; length < end; ++length) {
      ASSERT_TRUE(refused(try_load(file.bytes.substr(0, length), {}, file.name), file.name))
          << file.name << " cut to " << length << " of " << file.bytes.size();
    }
    const Result<LoadedMap> half = try_load(file.bytes.substr(0, end * 2 / 3), {}, file.name);
    EXPECT_TRUE(refused(half, "truncated")) << file.name;
  }
}

TEST(CorruptFile, PngIsRefusedWhicheverBitIsFlipped) {
  const File whole = png(lopsided(9, 4), 16, png_chunk("tEXt", "Title"));
  for (std::size_t bit = 0; bit < 8 * whole.size(); ++bit) {
    File file = whole;
    file[bit / 8] = static_cast<char>(file[bit / 8] ^ 1 << bit % 8);
    ASSERT_TRUE(refused(try_load(file), "damaged")) << "bit " << bit;
  }
}

TEST(CorruptFile, PngThatUnpacksToFarMoreThanItsPixelsIsRefused) {
  const File large = png({300, 1000, std::vector<double>(300000, 0)}, 32);
  const File header = png({2, 2, {0, 0, 0, 0}}, 8).substr(0, 33);
  EXPECT_TRUE(refused(try_load(overwritten(large, 0, header)), "far more than its header"));
}

TEST(CorruptFile, JpegWithAnOverfullHuffmanTableIsRefused) {
  const File file = jpeg(lopsided(9, 4));
  EXPECT_TRUE(
      refused(try_load(overwritten(file, file.find("\xff\xc4") + 19, "\xff\xff")), "Huffman"));
}

#ifdef TERRAIN_WITH_OPENEXR
TEST(CorruptFile, ExrWhoseHeaderClaimsMoreThanItHoldsIsRefused) {
  const File file = exr(lopsided(9, 4), {.tiled = true});
  const auto claiming = [&](const char* type, std::size_t skip, int number) {
    const std::size_t place = file.rfind(type) + std::strlen(type) + 1 + skip;
    return try_load(overwritten(file, place, integer_bytes(number, 4)));
  };
  EXPECT_TRUE(refused(claiming("v2f", 0, 1 << 30), "truncated"));
  EXPECT_TRUE(refused(claiming("v2f", 0, 9), "wrong length"));
  EXPECT_TRUE(refused(claiming("tiledesc", 4, 1 << 24), "blocks are 16777216x16"));
}

TEST(CorruptFile, ExrWithFewerPixelsThanItsWindowIsRefused) {
  for (const File& file : {exr(lopsided(9, 4)), exr(lopsided(9, 4), {.tiled = true})}) {
    const std::size_t last_column = file.find("dataWindow") + 29;
    for (const std::size_t place : {last_column, last_column + 4}) {
      EXPECT_TRUE(refused(try_load(overwritten(file, place, integer_bytes(12, 4))), "do not fit"));
    }
  }
}
#endif

TEST(CorruptFile, OfAnyFormatGivesAMapOrAMessage) {
  generator::Random random(7);
  for (const NamedFile& file : in_every_format(lopsided(9, 4))) {
    for (int trial = 0; trial < 60; ++trial) {
      File bytes = file.bytes;
      bytes[random.below(static_cast<int>(bytes.size()))] = static_cast<char>(random.below(256));
      const Result<LoadedMap> map = try_load(bytes, {.max_samples = 10000}, file.name);
      EXPECT_TRUE(map ? map->terrain.layout().rows >= 2
                      : map.error().message.starts_with(file.name));
    }
  }
}

TEST(LargeFile, IsRefusedOneSamplePastTheLimit) {
  for (const NamedFile& file : in_every_format(lopsided(9, 4))) {
    EXPECT_TRUE(try_load(file.bytes, {.max_samples = 36}, file.name)) << file.name;
    EXPECT_TRUE(refused(try_load(file.bytes, {.max_samples = 35}, file.name),
                        "LoadOptions::max_samples", ErrorCode::too_large));
  }
}

TEST(LargeFile, IsRefusedByItsHeaderAlone) {
  for (const NamedFile& file : boastful_files(60000)) {
    EXPECT_TRUE(refused(try_load(file.bytes, {}, file.name), "60000x60000", ErrorCode::too_large));
  }
  EXPECT_TRUE(
      refused(try_load("P5 99999999999999999999 2 255\n"), "too large", ErrorCode::too_large));
}

#if defined(__linux__)
#ifndef TERRAIN_SANITIZED  // A sanitizer reserves terabytes of address space.
[[noreturn]] void load_boastful_files_under_a_cap() {
  const std::vector<NamedFile> past_the_limit = boastful_files(60000);
  const std::vector<NamedFile> within_it = boastful_files(30000);
  const rlimit cap{256 << 20, 256 << 20};
  bool passed = setrlimit(RLIMIT_AS, &cap) == 0;
  for (const auto& [files, code] :
       {std::pair{past_the_limit, ErrorCode::too_large}, {within_it, ErrorCode::bad_data}}) {
    for (const NamedFile& file : files) {
      if (const auto outcome = refused(try_load(file.bytes, {}, file.name), "", code); !outcome) {
        std::fprintf(stderr, "%s\n", outcome.message());
        passed = false;
      }
    }
  }
  std::_Exit(passed ? 0 : 1);
}

TEST(LargeFileDeathTest, CostsNoMemoryIfItsHeaderOnlyClaimsToBe) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(load_boastful_files_under_a_cap(), testing::ExitedWithCode(0), "");
}
#endif

TEST(Pipe, ReadsLikeAFile) {
  const ScratchFile neighbour("unused");
  const std::filesystem::path pipe = neighbour.path().parent_path() / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  const Picture picture = lopsided(300, 200);
  std::thread writer([&] { std::ofstream(pipe) << binary_pgm(picture, 65535); });
  const Result<LoadedMap> map = load_map(pipe);
  writer.join();
  ASSERT_TRUE(map) << map.error().message;
  EXPECT_EQ(heights_of(*map), picture.values);
}
#endif

}  // namespace
}  // namespace terrain::test
