// The props around a body during one step, where they are as they move on. The few that are close
// are kept at hand, and any question that goes beyond those is put to the whole set.
#pragma once

#include "character/props/prop_store.hpp"

namespace terrain::detail {

/// Null if there are no props.
inline const PropStore* store_of(const Props* props) {
  return props != nullptr && props->size() > 0 ? props->store() : nullptr;
}

struct NearProp {
  NearProp(const PropStore& store, PropIndex chosen)
      : solid(store.solid(chosen)),
        velocity(store.velocity(chosen)),
        index(chosen),
        material(store.prop(chosen).material) {}

  /// Where a place is at a time in the step, relative to the prop as it stood at the start.
  Vector seen(const Vector& place, double time) const { return place - velocity * time; }

  Solid solid;
  Vector velocity;
  PropIndex index;
  MaterialId material;
};

class NearProps {
 public:
  NearProps(const PropStore& store, double dt) : store_(store), dt_(dt) {}

  const PropStore& store() const { return store_; }

  /// Keeps those in a box at hand. If they are not already, it takes a `margin` more.
  void gather(const Bounds& box, double margin) {
    if (region_ && region_->holds(box)) {
      return;
    }
    region_ = box.grown(margin);
    at_hand_.shrink_to(0);
    are_too_many_ = false;
    store_.for_each_passing(*region_, dt_, [&](PropIndex index) {
      are_too_many_ = at_hand_.is_full();
      if (!are_too_many_) {
        at_hand_.add({store_, index});
      }
    });
  }
  bool has_gathered_any() const { return !at_hand_.empty(); }
  /// Null if it is not.
  const NearProp* at_hand(PropIndex index) const {
    const auto* const found = std::ranges::find(at_hand_, index, &NearProp::index);
    return found == at_hand_.end() ? nullptr : found;
  }

  /// Visits each prop that passes through a box during the step.
  template <class Visit>
  void for_each_in(const Bounds& box, Visit visit) const {
    if (!region_ || are_too_many_ || !region_->holds(box)) {
      store_.for_each_passing(box, dt_, [&](PropIndex index) { visit(NearProp(store_, index)); });
      return;
    }
    for (const NearProp& prop : at_hand_) {
      if (store_.bounds(prop.index).swept(prop.velocity * dt_).meets(box)) {
        visit(prop);
      }
    }
  }

  /// The speed of the fastest that passes through a box, or near enough to a place that such a prop
  /// could take the body to.
  double fastest_in(const Bounds& box) const {
    double fastest = 0;
    const auto note = [&](PropIndex index) {
      fastest = std::max(fastest, length(store_.velocity(index)));
    };
    if (store_.has_moving_props()) {
      store_.for_each_passing(box, dt_, note);
    }
    if (fastest > 0) {
      store_.for_each_passing(box.grown(fastest * dt_), dt_, note);
    }
    return fastest;
  }

 private:
  const PropStore& store_;
  double dt_;
  std::optional<Bounds> region_;
  ShortList<NearProp, 24> at_hand_;
  bool are_too_many_ = false;
};

}  // namespace terrain::detail
