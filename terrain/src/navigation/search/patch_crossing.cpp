#include "navigation/search/patch_crossing.hpp"

#include "base/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "navigation/search/patch_crossing.cpp"
#include <hwy/foreach_target.h>

#include "grid/sample_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE {

std::size_t cross_in_lanes(const navigation::Patch& patch,
                           std::span<const navigation::Entry> entries,
                           const navigation::GateLabels& labels, std::uint32_t* cheaper) {
  const hn::CappedTag<float, navigation::GateLabels::block> floats;
  const hn::RebindToSigned<decltype(floats)> ints;
  constexpr std::uint32_t lanes = hn::MaxLanes(decltype(floats)());
  const auto all = [&](std::uint32_t value)
                       HWY_ATTR { return hn::Set(ints, static_cast<std::int32_t>(value)); };
  const auto count = static_cast<std::uint32_t>(patch.gates.size());
  const auto* const pairs = reinterpret_cast<const std::int32_t*>(patch.crossings.data());
  const auto unit = hn::Set(floats, patch.crossing_unit);
  const auto no_crossing = all(navigation::Patch::no_crossing);
  std::size_t listed = 0;
  for (std::uint32_t first = 0; first < count; first += lanes) {
    const auto numbers = hn::Iota(ints, static_cast<std::int32_t>(first));
    const auto gates = hn::Min(numbers, all(count - 1));
    const auto own_rows = hn::ShiftRight<1>(gates * (gates + all(1)));
    auto* const parents_at = reinterpret_cast<std::int32_t*>(labels.parents + first);
    const auto before = hn::LoadU(floats, labels.costs + first);
    auto costs = before;
    auto parents = hn::LoadU(ints, parents_at);
    for (const auto& [entry, cost] : entries) {
      auto index = all(static_cast<std::uint32_t>(patch.crossing_index(entry, 0))) + gates;
      if (!patch.roadmap) {
        index = hn::IfThenElse(gates > all(entry), own_rows + all(entry), index);
      }
      const auto pair = hn::GatherOffset(ints, pairs, hn::ShiftLeft<2>(hn::ShiftRight<1>(index)));
      const auto crossing = hn::And(
          hn::IfThenElse(hn::TestBit(index, all(1)), hn::ShiftRight<16>(pair), pair), no_crossing);
      const auto bid = hn::Set(floats, cost) + hn::ConvertTo(floats, crossing) * unit;
      // No tie wins, so that no way leads in a circle.
      const auto wins = hn::And(hn::RebindMask(floats, crossing < no_crossing), bid < costs);
      costs = hn::IfThenElse(wins, bid, costs);
      parents = hn::IfThenElse(hn::RebindMask(ints, wins), all(labels.first_id + entry), parents);
    }
    hn::StoreU(costs, floats, labels.costs + first);
    hn::StoreU(parents, ints, parents_at);
    // `CompressStore` is microcode on some processors.
    const auto is_cheaper = hn::And(hn::RebindMask(ints, costs < before), numbers == gates);
    hn::StoreU(hn::Compress(numbers, is_cheaper), ints,
               reinterpret_cast<std::int32_t*>(cheaper + listed));
    listed += hn::CountTrue(ints, is_cheaper);
  }
  return listed;
}

}  // namespace terrain::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrain::detail {

TERRAIN_KERNELS(crossing_kernels, cross_in_lanes);

std::size_t navigation::cross_patch(const Patch& patch, std::span<const Entry> entries,
                                    const GateLabels& labels, std::uint32_t* cheaper) {
  return TERRAIN_DISPATCH(crossing_kernels)(patch, entries, labels, cheaper);
}

}  // namespace terrain::detail
#endif
