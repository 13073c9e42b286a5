// What comes before the records of a .terrain file, judged piece by piece.
#pragma once

#include <memory>

#include "io/baked/format.hpp"
#include "io/byte_source.hpp"
#include "io/refusal.hpp"

namespace terrain::detail {

template <class... Parts>
[[noreturn]] void refuse_damaged(const Parts&... parts) {
  refuse_data("the file is damaged: ", parts...);
}

/// Refuses a header that is damaged, newer than this build, or at odds with the file's size.
FileHeader read_header(ByteSource& source);

/// `stored` is what lies between the index and the records. Null for a map that has none.
std::shared_ptr<const Georeference> georeference_in(const FileHeader& header, Bytes stored);

/// Whether an entry makes sense, wherever its record lies.
bool is_sound(const IndexEntry& entry, const SampleCoding& coding, std::uint32_t version);

}  // namespace terrain::detail
