#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <initializer_list>

#include "cli/table_run.hpp"
#include "generator/random.hpp"
#include "support/simd_targets.hpp"
#include "table/number_reading.hpp"
#include "table/number_writing.hpp"
#include "table/record.hpp"

namespace terrain::cli::test {
namespace {

struct Example {
  std::string input;
  std::string expected;  ///< The output, or a part of the error.
  std::vector<std::string> columns = {};
};

/// Read whole, and in blocks so small that each row straddles two, on several threads.
std::array<TableSetup, 2> setups_for(const Example& example) {
  const ReadOptions read{.columns = example.columns};
  return {{{.read = read}, {.read = read, .piece = example.input.size() / 20 + 1, .threads = 3}}};
}

void expect_outputs(std::initializer_list<Example> examples) {
  for (const Example& example : examples) {
    for (const TableSetup& setup : setups_for(example)) {
      const TableOutcome outcome = add_sums(example.input, setup);
      EXPECT_EQ(outcome.error, "") << example.input;
      EXPECT_EQ(outcome.output, example.expected);
    }
  }
}

void expect_errors(std::initializer_list<Example> examples) {
  for (const Example& example : examples) {
    for (const TableSetup& setup : setups_for(example)) {
      const std::string error = add_sums(example.input, setup).error;
      EXPECT_NE(error.find(example.expected), std::string::npos)
          << excerpt(example.input) << " gave: " << error;
    }
  }
}

template <class Value>
std::string packed(std::initializer_list<Value> values) {
  return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(Value)};
}

std::string written(auto write, double value, auto... options) {
  FieldText text{};
  write({&value, 1}, options..., &text);
  return std::string(text.view());
}

TEST(Table, NewColumnsUseTheInputsSeparator) {
  expect_outputs({{"1,2.5\n", "1,2.5,12.5\n"},
                  {"x, y\n1, 2 \n", "x, y,sum\n1, 2 ,12\n"},
                  {"x\ty\n1\t2.5\n", "x\ty\tsum\n1\t2.5\t12.5\n"},
                  {"x   y\n  1 \t2.5\n", "x   y sum\n  1 \t2.5 12.5\n"},
                  {"x;y\n1;2,5\n", "x;y;sum\n1;2,5;12,5\n"},
                  {"1;2.5\n", "1;2.5;12.5\n"},
                  {"1,5\t2,5\n", "1,5\t2,5\t17,5\n"},
                  {"1,5 2,5\n", "1,5 2,5 17,5\n"},
                  {"\"1,5\",\"2,5\"\n", "\"1,5\",\"2,5\",17.5\n"},
                  {"1,2,a;b\tc d\n", "1,2,a;b\tc d,12\n"}});
}

TEST(Table, LineEndsAndTheByteOrderMarkAreKept) {
  expect_outputs({{"\xef\xbb\xbfx,y\r\n1,2\r\n3,4", "\xef\xbb\xbfx,y,sum\r\n1,2,12\r\n3,4,34\r\n"},
                  {"\xef\xbb\xbf+1,2e0", "\xef\xbb\xbf+1,2e0,12\n"},
                  {"x,y\r1,2\r3,4\r", "x,y,sum\r1,2,12\r3,4,34\r"},
                  {"1,2\r\n3,4\n5,6\r7,8", "1,2,12\r\n3,4,34\n5,6,56\r7,8,78\r\n"}});
}

TEST(Table, OtherColumnsPassThroughByteForByte) {
  using namespace std::string_literals;
  for (const std::string& name : {R"("a, ""b""")"s, "\"two\r\nlines,\n1,2\""s, "5\" pipe"s,
                                  "\xe9\xff\0!"s, "#3 well"s, ""s, "=1+1"s, R"( "a,b" )"s}) {
    expect_outputs({{"name,x,y\n" + name + ",1,2\n", "name,x,y,sum\n" + name + ",1,2,12\n"},
                    {"1,2," + name + "\n", "1,2," + name + ",12\n"}});
  }
  expect_outputs({{"\"my\nname\",x,y\na,1,2\n", "\"my\nname\",x,y,sum\na,1,2,12\n"},
                  {"n x y\n\"a b\" 1 2\n", "n x y sum\n\"a b\" 1 2 12\n"}});
}

TEST(Table, AnyFieldMayBeQuoted) {
  expect_outputs({{"x,y,n\n\"1\",\"2.5\",\"\"\n", "x,y,n,sum\n\"1\",\"2.5\",\"\",12.5\n"},
                  {"x,y\n\"\",\" 2\"\n", "x,y,sum\n\"\",\" 2\",\n"},
                  {"1,2,5\" a,\"b\n3,4\"\n", "1,2,5\" a,\"b\n3,4\",12\n"},
                  {"1,2,\"a\"\"\n3,4\"\n", "1,2,\"a\"\"\n3,4\",12\n"}});
  expect_errors({{"x,y\n\"1\"2,3\n", "t.csv:2: x is"},
                 {"x,y\n\"1,5\",2\n\"1.234\",2\n", "t.csv:3: x is \"1.234\""}});
}

TEST(Table, TitlesCommentsAndEmptyLinesAreCopied) {
  expect_outputs(
      {{"Survey 2024\n,,\nRows,1\n\nx,y\n1,2\n", "Survey 2024\n,,\nRows,1\n\nx,y,sum\n1,2,12\n"},
       {"sep=;\nx;y\n1;2\n", "sep=;\nx;y;sum\n1;2;12\n"},
       {"# \"open\n1,2\n\n  \n#3,\"4\n5,6\n", "# \"open\n1,2,12\n\n  \n#3,\"4\n5,6,56\n"},
       {"n,x,y\n# a,1,2\n", "n,x,y,sum\n# a,1,2\n"},
       {"", ""},
       {"x,y", "x,y,sum\n"}});
  EXPECT_EQ(add_sums("Wells by x and y\ny,x\n1,2\n").output, "Wells by x and y\ny,x,sum\n1,2,21\n");
}

TEST(Table, ColumnsAreTakenByName) {
  expect_outputs({{"name,latitude,longitude\na,1,2\n", "name,latitude,longitude,sum\na,1,2,21\n"},
                  {"Y,X\n1,2\n", "Y,X,sum\n1,2,21\n"},
                  {"LAT,Lng\n1,2\n", "LAT,Lng,sum\n1,2,21\n"},
                  {"\"lat\",long \n1,2\n", "\"lat\",long ,sum\n1,2,21\n"},
                  {"Northing (m);Easting [m]\n1;2\n", "Northing (m);Easting [m];sum\n1;2;21\n"},
                  {"# lat lon\n1 2\n", "# lat lon sum\n1 2 21\n"},
                  {"#,y,x\n7,1,2\n", "#,y,x,sum\n7,1,2,21\n"},
                  {"# y and x\n1,2,3\n", "# y and x\n1,2,3,12\n"}});
}

TEST(Table, TheInitialsOfNorthingAndEastingCountIfNoOtherPairDoes) {
  expect_outputs({{"N,E\n1,2\n", "N,E,sum\n1,2,21\n"},
                  {"Point,E (m),N (m)\n7,1,2\n", "Point,E (m),N (m),sum\n7,1,2,12\n"},
                  {"n,e,x,y\n1,2,3,4\n", "n,e,x,y,sum\n1,2,3,4,34\n"},
                  {"n,e,North,East\n1,2,3,4\n", "n,e,North,East,sum\n1,2,3,4,43\n"}});
}

TEST(Table, ColumnsCanBeChosenByNameOrNumber) {
  expect_outputs({{"a,b,x,y\n1,2,3,4\n", "a,b,x,y,sum\n1,2,3,4,21\n", {"B", "a"}},
                  {"a,b,c\n1,2,3\n", "a,b,c,sum\n1,2,3,31\n", {"3", "1"}},
                  {"a,b,c\n1,2,3\n", "a,b,c,sum\n1,2,3,32\n", {"c", "2"}},
                  {"Title\nwell,1,2\n", "Title\nwell,1,2,12\n", {"2", "3"}},
                  {"X,x\n1,2\n", "X,x,sum\n1,2,21\n", {"x", "X"}},
                  {"1,2\n", "1,2,22\n", {"2", "2"}}});
}

TEST(Table, AnEmptyCoordinateIsAMiss) {
  expect_outputs({{",2\n1,\n,\nNaN,1\n1,2\n", ",2,\n1,,\n,,\nNaN,1,\n1,2,12\n"},
                  {"1\t\t3\n", "1\t\t3\t\n"},
                  {"1 inf\n", "1 inf nan\n"}});
}

TEST(Table, AWordForAGapIsAMiss) {
  for (const std::string gap : {"NA", "#N/A", "null", "NULL", "N/A", "None", "\\N", "#DIV/0!"}) {
    const std::string both = std::string(gap).append(",").append(gap);
    expect_outputs({{"x,y\n" + gap + ",1\n1,2\n", "x,y,sum\n" + gap + ",1,\n1,2,12\n"},
                    {both + "\n1,2\n", both + ",\n1,2,12\n"},
                    {"1 " + gap + "\n", "1 " + gap + " nan\n"}});
  }
}

TEST(Table, TheNamesOfGisAndGpsProgramsAreKnown) {
  for (const std::string names :
       {"POINT_Y,POINT_X", "decimalLatitude,decimalLongitude", "latitude_deg,longitude_deg",
        "North,East", "north_m,east_m", "Lat (°),Long (°)", "LAT_DD,LON_DD", "Y_COORD,X_COORD"}) {
    expect_outputs({{names + "\n1,2\n", names + ",sum\n1,2,21\n"}});
  }
  expect_outputs(
      {{"north,east,x,y\n1,2,3,4\n", "north,east,x,y,sum\n1,2,3,4,34\n"},
       {"lat,lon,POINT_X,POINT_Y\n1,2,3,4\n", "lat,lon,POINT_X,POINT_Y,sum\n1,2,3,4,21\n"}});
  expect_errors({{"North,East,POINT_X,POINT_Y\n", "both point_x,point_y and east,north"}});
}

TEST(Table, AnglesAreReadAsPeopleWriteThem) {
  const std::vector<std::pair<std::string, double>> latitudes = {{"10.5°", 10.5},
                                                                 {"10.5\xb0", 10.5},
                                                                 {"10.5N", 10.5},
                                                                 {"10.5° s", -10.5},
                                                                 {"S10.5", -10.5},
                                                                 {"−10.5", -10.5},
                                                                 {"10°30'", 10.5},
                                                                 {"-0°30'", -0.5},
                                                                 {"10° 7.5′ N", 10.125},
                                                                 {"10°7'30\"S", -10.125},
                                                                 {"\"10°7'30\"\"\"", 10.125},
                                                                 {"−10º07’30”", -10.125},
                                                                 {"10:07:30", 10.125},
                                                                 {"N 10 7 30", 10.125},
                                                                 {"10d7'30''", 10.125}};
  for (const auto& [text, degrees] : latitudes) {
    const TableOutcome outcome =
        add_sums("lat,lon\n" + text + ",0W\n", {.write = {.new_only = true}});
    EXPECT_EQ(outcome.output, "sum\n" + written(write_doubles, degrees, '.') + "\n")
        << outcome.error;
  }
  expect_outputs({{"2.5N,1E\n3N,1W\n", "2.5N,1E,12.5\n3N,1W,-7\n"},
                  {"1,5°;2°\n", "1,5°;2°;17\n"},
                  {"lon;lat\n1.125;2\n", "lon;lat;sum\n1.125;2;13.25\n"},
                  {"x,y\n−1,4000N\n", "x,y,sum\n−1,4000N,3990\n"}});
  for (const std::string text :
       {"10°60'", "10.5°30'", "-10S", "30'", "10°5\"", "N", "1N2", "−-1"}) {
    expect_errors({{"lon,lat\n1," + text + "\n", "which is not an angle"}});
  }
  expect_errors({{"lon,lat\n46N,7E\n", "latitude and longitude are swapped"},
                 {"x,y\n12:30:05,1\n", "not a plain number"},
                 {"x,y\n\"−1,234\",1\n", "decimals or thousands"}});
}

TEST(Table, ANewColumnNeverRepeatsAName) {
  expect_outputs({{"x,y,Sum (m)\n1,2,3\n", "x,y,Sum (m),sum_2\n1,2,3,12\n"},
                  {"x,y,sum,sum_2\n1,2,3,4\n", "x,y,sum,sum_2,sum_3\n1,2,3,4,12\n"}});
}

TEST(Table, AMessageNamesTheOneMissingColumnOrTheKindOfFile) {
  using namespace std::string_literals;
  expect_errors({{"name,lat,lom\nA,1,2\n", "no column named lon, lng, long or longitude:"},
                 {"x,why\n1,2\n", "no column named y:"},
                 {"a,c\n1,2\n", "no column named b:", {"a", "b"}}});
  for (const auto& [start, kind] : {std::pair{"PK\3\4\0\0[Content_Types].xml"s, "workbook"},
                                    {"\xd0\xcf\x11\xe0\xa1\xb1"s, "workbook"},
                                    {"PK\3\4\0\0points.csv1,2\n"s, "archive"},
                                    {"\x1f\x8b\x08\0"s, "archive"}}) {
    EXPECT_NE(add_sums(start).error.find(kind), std::string::npos) << kind;
  }
}

TEST(Table, NewFieldsLineUpWithTheirNames) {
  expect_outputs({{"x,y,note\n1,2\n", "x,y,note,sum\n1,2,,12\n"},
                  {"x,y\n1,2,\n", "x,y,sum\n1,2,12\n"},
                  {"x,y,\n1,2,\n", "x,y,,sum\n1,2,,12\n"}});
}

TEST(Table, AMalformedRowIsReportedWithItsFileLineAndText) {
  expect_errors({{"x,y\n1,2\n3,4m\n",
                  R"(t.csv:3: y is "4m", which is not a plain number such as -1234.5: "3,4m")"},
                 {"T\r\nn,x,y\r\n\"a\nb\",1,2\r\n\r\n#\r\nc,?,2\r\n", "t.csv:7: x is \"?\""},
                 {"1,abc\n3,4\n", "t.csv:1: y is \"abc\""},
                 {"x,y\n0x10,1\n", "t.csv:2"},
                 {"x;y\n1.23,5;1\n", "t.csv:2"},
                 {"1,2\n3\n", "t.csv:2: the row has 1 field, and needs 2"},
                 {"1,2\n\x1b[31m,4\n", "\\x1b[31m"},
                 {"n,x,y\n\"a,1,2\nb,3,4\n", "t.csv:2: a quote is opened and not closed"},
                 {"n,x,y\n\"a,1,2\n\"b\",3,4\n", "t.csv:2: a quote is opened and not closed"}});
  EXPECT_EQ(add_sums("1,2\nbad,4\n5,6\n").output, "1,2,12\n");
}

TEST(Table, AnAmbiguousTableIsRefusedWithTheCause) {
  expect_errors({{"a,b\n1,2\n", "t.csv:1: found no columns named x,y"},
                 {"name,px,py\nwell,1,2\n", "--columns"},
                 {"well,1,2\n", "--columns"},
                 {"x,y\n1,2\n", "no columns named a,b", {"a", "b"}},
                 {"1,2\n", "--columns takes one name or number for each of x,y", {"1"}},
                 {"x,y,lon,lat\n", "both x,y and lon,lat"},
                 {"x,X,y\n", "columns 1 (x) and 2 (x)"},
                 {"x,y\n1,5,2,5\n", "t.csv:2: the row has 4 fields and the header 2"},
                 {"id x y z\n1 2 3\n", "the row has 3 fields and the header 4"},
                 {"x;y\n2,5;1\n1.234;1\n", "t.csv:3: x is \"1.234\", where \".\" may mark"},
                 {"x;y\n1.215;1.310\n", "--decimal-mark point"},
                 {"1,234\t5\n", "--decimal-mark comma"},
                 {"\"1,234\",5\n", "decimals or thousands"},
                 {"\xff\xfex", "UTF-16"},
                 {packed<double>({1, 2}), "--input-format"}});
}

TEST(Table, ThreeDecimalsAreNotThousandsOnceTheMarkIsKnown) {
  expect_outputs({{"1,125;2\n", "1,125;2;13,25\n"}, {"1.125;2.5\n", "1.125;2.5;13.75\n"}});
  EXPECT_EQ(add_sums("1,125\t2\n1\t0,5\n").output, "1,125\t2\t13,25\n1\t0,5\t10,5\n");
  EXPECT_EQ(add_sums("1.125;2\n", {.read = {.decimal_mark = '.'}}).output, "1.125;2;13.25\n");
}

TEST(Table, ThousandsAreReadWhereTheyCannotBeDecimals) {
  expect_outputs(
      {{"x,y\n\"-1,200.5\",\"4,000,020\"\n", "x,y,sum\n\"-1,200.5\",\"4,000,020\",3988015\n"},
       {"1.200,25;1\n", "1.200,25;1;12003,5\n"},
       {"1\u00a0200,25;1'000\n", "1\u00a0200,25;1'000;13002,5\n"}});
  expect_errors({{"x;y\n1,20,000;1\n", "not a plain"}, {"x;y\n1.200.5;1\n", "not a plain"}});
}

TEST(Table, ALineMayHaveOneMebibyteAndNoMore) {
  const std::string longest = "1,2," + std::string(max_record_bytes - 4, 'a');
  for (const std::string& above : {std::string(), std::string("3,4\r\n")}) {
    EXPECT_EQ(add_sums(above + longest + "\r\n").error, "");
    const std::string full = above + longest;
    expect_errors({{full + "a\n", "1 MiB"}, {full + longest, "1 MiB"}});
  }
}

TEST(Table, BinaryRowsConvertToAndFromText) {
  const auto convert = [](const std::string& input, TableFormat from, TableFormat to) {
    return add_sums(input, {.read = {.format = from}, .write = {.format = to}, .piece = 5});
  };
  using enum TableFormat;
  EXPECT_EQ(convert(packed<float>({1, 2, 3, 4}), f32, f64).output,
            packed<double>({1, 2, 12, 3, 4, 34}));
  EXPECT_EQ(convert(packed<double>({1, 2.5}), f64, text).output, "1,2.5,12.5\n");
  EXPECT_EQ(convert("n,y,x\na,1,2\n", text, f32).output, packed<float>({2, 1, 21}));
  EXPECT_EQ(convert(packed<float>({1, 2, 3}), f32, f32).error,
            "t.csv:2: the last row has only 4 of its 8 bytes; check --input-format");
}

TEST(Table, NewColumnsCanStandAlone) {
  EXPECT_EQ(add_sums("T\nx,y\n# c\n1,2\n", {.write = {.new_only = true}}).output, "sum\n12\n");
}

TEST(Table, ManyThreadsKeepTheOrderAndCountTheLines) {
  std::string input;
  std::string expected;
  for (int row = 0; row < 5000; ++row) {
    const std::string line = std::to_string(row) + ",1" + (row % 7 == 0 ? ",\"a\nb\"" : "");
    input += line + "\n";
    expected += line + "," + std::to_string(10 * row + 1) + "\n";
  }
  const TableOutcome outcome =
      add_sums(input + "1,x\n" + input + "2,x\n", {.read = {.block_bytes = 100}, .threads = 8});
  EXPECT_TRUE(outcome.output == expected);
  EXPECT_TRUE(outcome.error.starts_with("t.csv:5716: ")) << outcome.error;
}

TEST(NumberReading, EveryLengthOfNumberHasTheBitsOfStrtod) {
  generator::Random random(1);
  const auto digits = [&](int count) {
    std::string text;
    while (count-- > 0) {
      text += static_cast<char>('0' + random.below(10));
    }
    return text;
  };
  for (int trial = 0; trial < 20000; ++trial) {
    std::string text = trial % 2 == 0 ? "-" : "";
    text += digits(1 + random.below(12));
    text +=
        trial % 5 == 0 ? digits(random.below(12)) : std::string(".") += digits(random.below(12));
    text += trial % 7 == 0 ? "E-3\n" : "\n";
    double value = 0;
    ASSERT_EQ(read_number_in_line(text.data(), text.data() + text.size(), '.', value),
              &text.back());
    ASSERT_EQ(value, std::strtod(text.c_str(), nullptr)) << text;
  }
}

TEST(NumberWriting, FloatsGetTheShortestDigitsOfTheStandardLibrary) {
  generator::Random random(1);
  for (int trial = 0; trial < 60000; ++trial) {
    // Every power of two too, below which floats lie closer together than above.
    const double significand = trial < 1000 ? 1 : random.uniform(1, 2);
    const auto value = static_cast<float>(std::ldexp(-significand, random.below(37) - 13));
    std::array<char, 64> text{};
    char* const end = std::to_chars(text.data(), &text.back(), value, std::chars_format::fixed).ptr;
    ASSERT_EQ(written(write_floats, value, '.'), std::string(text.data(), end));
  }
}

TEST(NumberWriting, DoublesGetTheShortestDigitsOfTheStandardLibrary) {
  generator::Random random(1);
  for (int trial = 0; trial < 90000; ++trial) {
    const double significand = trial < 1000 ? 1 : random.uniform(1, 2);
    const double any = std::ldexp(-significand, random.below(42) - 13);
    // A widened float has few bits, which make ties, and a typed number has few digits.
    const std::array<double, 3> kinds = {any, static_cast<float>(any), std::floor(any * 1e3) / 1e3};
    const double value = kinds[trial % 3];
    std::array<char, 64> text{};
    char* const end = std::to_chars(text.data(), &text.back(), value, std::chars_format::fixed).ptr;
    ASSERT_EQ(written(write_doubles, value, '.'), std::string(text.data(), end));
  }
}

TEST(NumberWriting, FixedDigitsAreThoseOfPrintf) {
  generator::Random random(1);
  for (int trial = 0; trial < 60000; ++trial) {
    const int decimals = random.below(max_precision + 1);
    const double unit = std::pow(10.0, -decimals);
    const double any = random.uniform(-1, 1) * std::pow(10.0, random.below(16) - 4);
    // Exact ties, the doubles nearest to ties, and values that round up to a longer number.
    const std::array<double, 4> values = {any, std::round(any * 64) / 64,
                                          (std::round(any / unit) + 0.5) * unit,
                                          std::pow(10.0, random.below(9)) - unit / 4};
    const double value = values[trial % 4];
    std::array<char, 64> expected{};
    std::snprintf(expected.data(), expected.size(), "%.*f", decimals, value);
    const bool negative_zero = expected[0] == '-' && std::strtod(expected.data(), nullptr) == 0;
    ASSERT_EQ(written(write_fixed, value, decimals, '.'),
              expected.data() + (negative_zero ? 1 : 0));
  }
}

TEST(NumberWriting, AColumnHasTheTextsOfItsNumbersAloneOnEverySimdTarget) {
  generator::Random random(1);
  std::vector<double> values = {0, -0.0, NAN, INFINITY, -1e300, 1e-320, 1e-4, 0x1p-8, 1e7, 1e8};
  while (values.size() < 5001) {
    const double any = std::ldexp(random.uniform(-1, 1), random.below(46) - 15);
    const std::array<double, 3> kinds = {any, std::round(any * 64) / 64,
                                         std::floor(any * 1e4) / 1e4};
    values.push_back(kinds[values.size() % 3]);
  }
  const auto expect_same = [&](auto write, auto... options) {
    std::vector<std::string> alone(values.size());
    std::ranges::transform(values, alone.begin(),
                           [&](double value) { return written(write, value, options...); });
    terrain::test::on_every_simd_target([&](std::string_view target) {
      std::vector<FieldText> texts(values.size());
      write(values, options..., texts.data());
      for (std::size_t index = 0; index < values.size(); ++index) {
        ASSERT_EQ(texts[index].view(), alone[index]) << target;
      }
    });
  };
  expect_same(write_floats, ',');
  expect_same(write_doubles, '.');
  for (const int decimals : {0, 3, 8, 9}) {
    expect_same(write_fixed, decimals, '.');
  }
}

TEST(NumberWriting, ShortestDigitsRoundTrip) {
  EXPECT_EQ(written(write_floats, 0.1, ','), "0,1");
  EXPECT_EQ(written(write_floats, -1.5e-7, ','), "-1,5e-07");
  EXPECT_EQ(written(write_doubles, 0.1 + 0.2, ','), "0,30000000000000004");
  EXPECT_EQ(written(write_doubles, -0.0, ','), "0");
  EXPECT_EQ(written(write_floats, -0.0, ','), "0");
}

}  // namespace
}  // namespace terrain::cli::test
