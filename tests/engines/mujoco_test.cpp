#include <mujoco/mujoco.h>

#include <memory>

#include "engines/same_surface.hpp"
#include "io/scratch_file.hpp"

namespace terrain::test {
namespace {

/// MuJoCo reads the file itself, so this also checks its row order, its depth and its channel.
void expect_mujocos_surface(const File& image) {
  const ScratchFile field("field.png", image);
  const ScratchFile scene("scene.xml",
                          R"(<mujoco><asset><hfield name="field" size="9 13 4 1" file=")" +
                              field.path().string() + R"("/></asset>
      <worldbody><geom type="hfield" hfield="field" pos="3 -5 2"/></worldbody></mujoco>)");
  std::array<char, 500> error{};
  const std::unique_ptr<mjModel, decltype(&mj_deleteModel)> model(
      mj_loadXML(scene.path().string().c_str(), nullptr, error.data(),
                 static_cast<int>(error.size())),
      mj_deleteModel);
  ASSERT_TRUE(model) << error.data();
  const std::unique_ptr<mjData, decltype(&mj_deleteData)> data(mj_makeData(model.get()),
                                                               mj_deleteData);
  mj_forward(model.get(), data.get());

  const Preset preset{
      .engine = Engine::mujoco, .size = std::array{9.0, 13.0, 4.0}, .position = {3, -5, 2}};
  expect_same_surface(loaded(image, {.preset = preset}), 1e-4, [&](double x, double y) {
    const std::array<mjtNum, 3> from = {x, y, 50};
    const std::array<mjtNum, 3> down = {0, 0, -1};
    int geom = -1;
    const mjtNum distance = mj_ray(model.get(), data.get(), from.data(), down.data(), nullptr, true,
                                   -1, &geom, nullptr);
    return distance >= 0 ? 50 - distance : none;
  });
}

TEST(MujocoPreset, MeetsMujocosOwnRaysOnAGreyImage) {
  expect_mujocos_surface(png(noise(14, 11, 40, 180), 8));
}

TEST(MujocoPreset, KeepsOnlyTheHighByteOfSixteenBitsAsMujocoDoes) {
  expect_mujocos_surface(png(noise(14, 11, 3000, 9000), 16));
}

TEST(MujocoPreset, KeepsOnlyTheRedOfAColourAsMujocoDoes) {
  expect_mujocos_surface(png(noise(14, 11, 40, 180, 3), 8));
}

}  // namespace
}  // namespace terrain::test
