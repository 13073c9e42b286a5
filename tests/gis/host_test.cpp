// A host that uses GDAL itself keeps it as it was.
#include <cpl_conv.h>
#include <gdal.h>
#include <ogr_srs_api.h>

#ifdef __linux__
#include <arpa/inet.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

#include <thread>

#include "gis/rasters.hpp"
#include "support/assertions.hpp"

namespace terrain::test {
namespace {

using Host = WithRasters;

TEST_F(Host, KeepsItsDriversItsSettingsAndItsErrorHandler) {
  const Path good = write("a.img", {.driver = "HFA"});
  const Path bad = write_text("b.img", "EHFA_HEADER_TAG and no more");
  GDALDriverH unwanted = GDALGetDriverByName("GIF");
  GDALDeregisterDriver(unwanted);
  const int drivers = GDALGetDriverCount();
  const GIntBig cache = GDALGetCacheMax64();
  const int proj_network = OSRGetPROJEnableNetwork();
  static int complaints = 0;
  const CPLErrorHandler usual =
      CPLSetErrorHandler([](CPLErr, CPLErrorNum, const char*) { ++complaints; });

  EXPECT_TRUE(load(good));
  EXPECT_FALSE(load(bad));

  EXPECT_EQ(complaints, 0);
  EXPECT_EQ(GDALOpen(bad.string().c_str(), GA_ReadOnly), nullptr);
  EXPECT_GT(complaints, 0);
  EXPECT_EQ(GDALGetDriverCount(), drivers);
  EXPECT_EQ(GDALGetCacheMax64(), cache);
  EXPECT_EQ(GDALGetCacheUsed64(), 0);
  EXPECT_EQ(OSRGetPROJEnableNetwork(), proj_network);
  EXPECT_EQ(CPLGetConfigOption("GTIFF_REPORT_COMPD_CS", nullptr), nullptr);
  CPLSetErrorHandler(usual);
  GDALRegisterDriver(unwanted);
}

TEST_F(Host, CannotChangeWhatAMapMeansByItsSettings) {
  const Path file = write("a.png", {.driver = "PNG", .type = "Byte"});
  CPLSetConfigOption("GDAL_PAM_ENABLED", "NO");
  CPLSetConfigOption("GDAL_DISABLE_READDIR_ON_OPEN", "EMPTY_DIR");
  EXPECT_EQ(sound(load(file)).layout().origin_x, 500005);
  CPLSetConfigOption("GDAL_PAM_ENABLED", nullptr);
  CPLSetConfigOption("GDAL_DISABLE_READDIR_ON_OPEN", nullptr);
}

TEST_F(Host, MayLoadOnSeveralThreads) {
  const Path file = write("a.img", {.driver = "HFA"});
  const auto check = [&] { EXPECT_EQ(*sound(load(file)).sample_height(1, 0), 110); };
  std::thread other(check);
  check();
  other.join();
}

#ifdef __linux__

TEST_F(Host, MayLoadInAChildThatItForks) {
  const Path file = write("a.img", {.driver = "HFA"});
  ASSERT_TRUE(load(file));
  const pid_t child = fork();
  if (child == 0) {
    alarm(20);
    _exit(load(file) ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

/// A port on loopback that takes connections and never answers.
class SilentServer {
 public:
  SilentServer() : socket_(socket(AF_INET, SOCK_STREAM, 0)) {
    sockaddr_in address = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
    socklen_t size = sizeof address;
    auto* const any = reinterpret_cast<sockaddr*>(&address);
    if (bind(socket_, any, size) != 0 || listen(socket_, 64) != 0 ||
        getsockname(socket_, any, &size) != 0) {
      throw std::runtime_error("cannot listen on loopback");
    }
    url = "http://127.0.0.1:" + std::to_string(ntohs(address.sin_port));
  }
  SilentServer(const SilentServer&) = delete;
  SilentServer& operator=(const SilentServer&) = delete;
  ~SilentServer() { close(socket_); }

  bool was_called() const {
    pollfd waiting = {socket_, POLLIN, 0};
    return poll(&waiting, 1, 0) > 0;
  }

  std::string url;

 private:
  int socket_;
};

TEST_F(Host, KeepsTheNetworkThatAMapIsDenied) {
  const SilentServer server;
  write("a.tif");
  // An MRF file names its data in a way that only GDAL's driver looks at.
  const std::string remote = "/vsicurl/" + server.url + "/a.dat";
  EXPECT_FALSE(load(write_text(
      "a.mrf",
      R"(<MRF_META><Raster><Size x="4" y="4" c="1"/><Compression>NONE</Compression><DataFile>)" +
          remote + "</DataFile><IndexFile>" + remote + "</IndexFile></Raster></MRF_META>")));
  EXPECT_FALSE(server.was_called());

  CPLSetThreadLocalConfigOption("GDAL_HTTP_PROXY", "");
  CPLSetThreadLocalConfigOption("GDAL_HTTP_TIMEOUT", "1");
  CPLPushErrorHandler(CPLQuietErrorHandler);
  VSIStatBufL status;
  EXPECT_NE(VSIStatL(("/vsicurl?list_dir=no&url=" + server.url + "/a.dat").c_str(), &status), 0);
  CPLPopErrorHandler();
  EXPECT_TRUE(server.was_called());
}

#endif

}  // namespace
}  // namespace terrain::test
