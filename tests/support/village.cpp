#include "support/village.hpp"

#include "terrain/surface.hpp"

namespace terrain::test {
namespace {

/// A plot of ground that faces some way. Its own frame has x ahead, y to the left and z up.
class Plot {
 public:
  /// `tangent` is that of half the turn, which gives a rotation with no trigonometry.
  Plot(UpAxis up, const Vec3d& ground, double tangent)
      : up_(up), ground_(ground), tangent_(tangent) {}

  Vec3d at(double x, double y, double z) const {
    const double squared = tangent_ * tangent_;
    const double cosine = (1 - squared) / (1 + squared);
    const double sine = 2 * tangent_ / (1 + squared);
    return ground_ + in_world(x * cosine - y * sine, x * sine + y * cosine, z);
  }

  /// `pitch` is the tangent of half its tilt.
  Prop box(const Vec3d& centre, const Vec3d& half, double pitch = 0) const {
    const Vec3 axis = in_world(-tangent_ * pitch, pitch, tangent_).cast<float>();
    return Prop::box(at(centre.x(), centre.y(), centre.z()),
                     in_world(half.x(), half.y(), half.z()).cast<float>(),
                     {axis.x(), axis.y(), axis.z(), up_ == UpAxis::z ? 1.0F : -1.0F});
  }

 private:
  Vec3d in_world(double x, double y, double z) const {
    return up_ == UpAxis::z ? Vec3d(x, y, z) : Vec3d(x, z, y);
  }

  UpAxis up_;
  Vec3d ground_;
  double tangent_;
};

void build_on(const Plot& plot, Random& random, UpAxis up, std::vector<Prop>& props) {
  const double size = random_size(random, 0.1, 2);
  const double low = random.uniform(0.02, 0.45);
  const double share = random.uniform(0, 1);
  switch (random.below(9)) {
    case 0:  // Paving stones, in one plane.
      for (const double x : {-size, size}) {
        props.push_back(plot.box({x, 0, low - 1}, {size, 2, 1}));
      }
      break;
    case 1:  // Stairs.
      for (int stair = 0; stair < 6; ++stair) {
        const double tread = 0.1 + share / 2;
        props.push_back(plot.box({stair * tread, 0, (stair + 1) * low - 1}, {tread / 2, 1.5, 1}));
      }
      break;
    case 2:  // A thin wall.
      props.push_back(plot.box({0, 0, 0}, {0.005, 2 * size, 2.5}));
      break;
    case 3:  // A ramp, of up to 70°.
      props.push_back(plot.box({0, 0, 0}, {2, size, low}, 0.7 * share));
      break;
    case 4:  // A lintel or a roof.
      props.push_back(plot.box({0, 0, 1.5 + share}, {size, 2, 0.05}, low - 0.2));
      break;
    case 5:  // A tree or a stump.
      props.push_back(Prop::cylinder(plot.at(0, 0, (share < 0.5 ? low : 4) - 3),
                                     static_cast<float>(size / 2), 3));
      break;
    case 6:  // A rock.
      props.push_back(Prop::sphere(plot.at(0, 0, size * (share - 0.8)), static_cast<float>(size)));
      break;
    default:
      props.push_back(random_prop(random, up, plot.at(0, 0, share / 2), 0.05, 1.5));
  }
}

}  // namespace

std::vector<Prop> random_village(Random& random, const Terrain& terrain, const Vec3d& middle,
                                 double reach, int count) {
  const UpAxis up = terrain.layout().up;
  const int across = up == UpAxis::z ? 1 : 2;
  std::vector<Prop> props;
  for (int thing = 0; thing < count; ++thing) {
    Vec3d ground = middle;
    ground.x() += random.uniform(-reach, reach);
    ground[across] += random.uniform(-reach, reach);
    if (const Answer<float> height = height_at(terrain, ground.x(), ground[across])) {
      ground[3 - across] = *height;
    }
    const double tangent = random.below(4) == 0 ? random.below(2) : random.uniform(-3, 3);
    build_on({up, ground, tangent}, random, up, props);
  }
  return props;
}

}  // namespace terrain::test
