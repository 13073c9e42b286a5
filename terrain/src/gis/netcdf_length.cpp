// The header, in big-endian numbers. A list is a tag and a count, and a name is a counted string.
//
//   "CDF" version  records  list of dimensions  list of attributes  list of variables
//   dimension:  name  length (0 for the one that counts records)
//   attribute:  name  type  count  values
//   variable:   name  rank  dimensions  list of attributes  type  size  offset
#include "gis/netcdf_length.hpp"

#include <vector>

namespace terrain::detail {
namespace {

std::uint64_t padded(std::uint64_t bytes) { return (bytes + 3) / 4 * 4; }

class HeaderCursor {
 public:
  explicit HeaderCursor(ByteSource& source)
      : source_(source), version_(byte_at(source.read<4>(0), 3)) {}

  std::uint64_t count() { return version_ == 5 ? next<std::uint64_t>() : next<std::uint32_t>(); }
  std::uint64_t offset() { return version_ == 1 ? next<std::uint32_t>() : next<std::uint64_t>(); }

  std::uint64_t list_length() {
    next<std::uint32_t>();
    return count();
  }

  std::uint64_t type_bytes() {
    constexpr std::array<std::uint64_t, 12> sizes = {0, 1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
    const auto type = next<std::uint32_t>();
    return type < sizes.size() ? sizes[type] : 0;
  }

  void skip_name() { skip_values(1); }

  void skip_attributes() {
    for (std::uint64_t left = list_length(); left > 0; --left) {
      skip_name();
      skip_values(type_bytes());
    }
  }

 private:
  template <class T>
  T next() {
    const auto bytes = source_.read<sizeof(T)>(position_);
    position_ += sizeof(T);
    return big_endian<T>(bytes, 0);
  }

  void skip_values(std::uint64_t bytes_each) {
    const std::uint64_t values = count();
    source_.require(values);  // So that the product cannot overflow.
    position_ += padded(values * bytes_each);
  }

  ByteSource& source_;
  int version_;
  std::uint64_t position_ = 4;
};

}  // namespace

std::uint64_t netcdf_length(ByteSource& source) {
  HeaderCursor header(source);
  const std::uint64_t records = header.count();
  std::vector<std::uint64_t> dimensions;
  for (std::uint64_t left = header.list_length(); left > 0; --left) {
    header.skip_name();
    dimensions.push_back(header.count());
  }
  header.skip_attributes();

  std::uint64_t fixed_end = 0;
  std::uint64_t first_record_end = 0;
  std::uint64_t record_bytes = 0;
  for (std::uint64_t left = header.list_length(); left > 0; --left) {
    header.skip_name();
    std::uint64_t bytes = 1;
    bool is_in_records = false;
    for (std::uint64_t rank = header.count(); rank > 0; --rank) {
      const std::uint64_t dimension = header.count();
      const std::uint64_t length = dimension < dimensions.size() ? dimensions[dimension] : 1;
      is_in_records = is_in_records || length == 0;
      bytes *= std::max<std::uint64_t>(length, 1);
    }
    header.skip_attributes();
    bytes *= header.type_bytes();
    header.count();  // The stated size, which stops counting at 4 GiB.
    std::uint64_t& end = is_in_records ? first_record_end : fixed_end;
    end = std::max(end, header.offset() + bytes);
    if (is_in_records) {
      // A variable that has the records to itself is not padded.
      record_bytes = record_bytes == 0 ? bytes : padded(record_bytes) + padded(bytes);
    }
  }
  // A file that was written as a stream has all bits set in place of the number of records.
  const bool counts_records = records > 0 && static_cast<std::uint32_t>(records) != UINT32_MAX;
  return std::max(fixed_end, counts_records ? first_record_end + (records - 1) * record_bytes : 0);
}

}  // namespace terrain::detail
