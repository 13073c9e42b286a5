# The releases that are fetched when a dependency is not installed. The archives and their hashes
# are those from which conda-forge built the packages that scripts/with-newest tests.
set(cli11_pin URL https://github.com/CLIUtils/CLI11/archive/v2.7.2.tar.gz
  URL_HASH SHA256=46eef3101da70852ec7af026e09d485ccee81813331c8c6052d39344443b83da)
set(eigen_pin URL https://gitlab.com/libeigen/eigen/-/archive/5.0.1/eigen-5.0.1.tar.gz
  URL_HASH SHA256=e9c326dc8c05cd1e044c71f30f1b2e34a6161a3b6ecf445d56b53ff1669e3dec)
set(fast_float_pin URL https://github.com/fastfloat/fast_float/archive/v8.1.0.tar.gz
  URL_HASH SHA256=4bfabb5979716995090ce68dce83f88f99629bc17ae280eae79311c5340143e1)
set(fmt_pin URL https://github.com/fmtlib/fmt/archive/12.2.0.tar.gz
  URL_HASH SHA256=8b852bb5aa6e7d8564f9e81394055395dd1d1936d38dfd3a17792a02bebd7af0)
set(googletest_pin URL https://github.com/google/googletest/archive/refs/tags/v1.17.0.tar.gz
  URL_HASH SHA256=65fab701d9829d38cb77c14acdc431d2108bfdbf8979e40eb8ae567edf10b27c)
set(highway_pin URL https://github.com/google/highway/archive/refs/tags/1.4.0.tar.gz
  URL_HASH SHA256=e72241ac9524bb653ae52ced768b508045d4438726a303f10181a38f764a453c)
set(json_pin URL https://github.com/nlohmann/json/archive/v3.12.0.tar.gz
  URL_HASH SHA256=4b92eb0c06d10683f7447ce9406cb97cd4b453be18d7279320f7b2f025c10187)
set(openexr_pin URL https://github.com/AcademySoftwareFoundation/openexr/archive/v3.4.15.tar.gz
  URL_HASH SHA256=445ed5b0ea4d9cf98be3a4f219e419628b123b61dec65ccb743ab9b07fbebdaa)
set(tiff_pin URL https://download.osgeo.org/libtiff/tiff-4.7.2.tar.gz
  URL_HASH SHA256=672bd7d10aee4606171afb864f3570b83340f6a33e2c186dc0512f7145ffdf6a)
set(xxhash_pin URL https://github.com/Cyan4973/xxHash/archive/v0.8.3.tar.gz
  URL_HASH SHA256=aae608dfe8213dfd05d909a57718ef82f30722c392344583d3f39050c7f29a80)
set(zlib_pin URL https://gnupg.org/ftp/gcrypt/zlib/zlib-1.3.2.tar.gz
  https://zlib.net/zlib-1.3.2.tar.gz
  URL_HASH SHA256=bb329a0a2cd0274d05519d61c667c062e06990d72e125ee2dfa8de64f0119d16)
set(zstd_pin URL https://github.com/facebook/zstd/archive/v1.5.7.tar.gz
  URL_HASH SHA256=37d7284556b20954e56e1ca85b80226768902e2edabd3b649e9e72c0c9012ee3)

set(benchmark_pin GIT_REPOSITORY https://github.com/google/benchmark.git GIT_TAG v1.8.3)
set(stb_pin GIT_REPOSITORY https://github.com/nothings/stb.git
  GIT_TAG f7f20f39fe4f206c6f19e26ebfef7b261ee59ee4)
