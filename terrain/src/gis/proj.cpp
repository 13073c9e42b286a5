#include "gis/proj.hpp"

#include <mutex>
#include <vector>

#include "io/refusal.hpp"

namespace terrain::detail {
namespace {

/// A context takes milliseconds to open the database, so those that are done with are kept.
struct IdleContexts {
  std::mutex mutex;
  std::vector<PJ_CONTEXT*> contexts;
  std::size_t made = 0;
};

IdleContexts& idle_contexts() {
  static auto* const idle = new IdleContexts;
  return *idle;
}

}  // namespace

const Proj& proj() {
  static const Proj* const functions = new Proj{SharedLibrary(TERRAIN_PROJ_LIBRARY)};
  return *functions;
}

ProjContext::ProjContext() {
  IdleContexts& idle = idle_contexts();
  const std::lock_guard lock(idle.mutex);
  if (!idle.contexts.empty()) {
    context_ = idle.contexts.back();
    idle.contexts.pop_back();
    return;
  }
  idle.contexts.reserve(++idle.made);  // So that the destructor cannot fail.
  context_ = proj().proj_context_create();
  if (context_ == nullptr) {
    throw std::bad_alloc();
  }
  proj().proj_log_func(context_, nullptr, [](void*, int, const char*) {});
  proj().proj_context_set_enable_network(context_, 0);
}

ProjContext::~ProjContext() {
  IdleContexts& idle = idle_contexts();
  const std::lock_guard lock(idle.mutex);
  idle.contexts.push_back(context_);
}

ProjObject ProjContext::system(const std::string& text) const {
  // PROJ would take any other word for a part of some system's name, and "foo" for Amersfoort.
  const bool is_definition = text.find_first_of(":[{=") != std::string::npos;
  const bool is_proj_string =
      text.find("proj=") != std::string::npos && text.find('[') == std::string::npos;
  const std::string definition = is_proj_string ? text + " +type=crs" : text;
  ProjObject object(is_definition ? proj().proj_create(context_, definition.c_str()) : nullptr);
  if (!object || proj().proj_is_crs(object.get()) == 0) {
    refuse_option(excerpt(text), " is no coordinate system that PROJ knows; give a code such as ",
                  "EPSG:32612, WKT or a PROJ string");
  }
  // PROJ tells the planet from its radius only in WKT, and transforms only within one planet.
  if (const char* const wkt =
          is_proj_string ? proj().proj_as_wkt(context_, object.get(), PJ_WKT2_2019, nullptr)
                         : nullptr) {
    return ProjObject(proj().proj_create(context_, wkt));
  }
  return object;
}

}  // namespace terrain::detail
