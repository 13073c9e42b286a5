// PROJ, loaded on demand. We use contexts of our own, so nothing that we set reaches the host's.
#pragma once

#include <proj.h>
#include <proj_experimental.h>

#include <memory>
#include <string>

#include "gis/shared_library.hpp"

namespace terrain::detail {

/// The functions that we call, one to a line.
struct Proj {
  SharedLibrary library;

  TERRAIN_IMPORT(proj_as_wkt);
  TERRAIN_IMPORT(proj_context_create);
  TERRAIN_IMPORT(proj_context_set_enable_network);
  TERRAIN_IMPORT(proj_create);
  TERRAIN_IMPORT(proj_create_cartesian_2D_cs);
  TERRAIN_IMPORT(proj_create_conversion_stereographic);
  TERRAIN_IMPORT(proj_create_crs_to_crs_from_pj);
  TERRAIN_IMPORT(proj_create_ellipsoidal_2D_cs);
  TERRAIN_IMPORT(proj_create_geographic_crs_from_datum);
  TERRAIN_IMPORT(proj_create_projected_crs);
  TERRAIN_IMPORT(proj_crs_get_coordinate_system);
  TERRAIN_IMPORT(proj_crs_get_coordoperation);
  TERRAIN_IMPORT(proj_crs_get_datum_forced);
  TERRAIN_IMPORT(proj_crs_get_geodetic_crs);
  TERRAIN_IMPORT(proj_crs_get_sub_crs);
  TERRAIN_IMPORT(proj_cs_get_axis_count);
  TERRAIN_IMPORT(proj_cs_get_axis_info);
  TERRAIN_IMPORT(proj_cs_get_type);
  TERRAIN_IMPORT(proj_destroy);
  TERRAIN_IMPORT(proj_ellipsoid_get_parameters);
  TERRAIN_IMPORT(proj_get_ellipsoid);
  TERRAIN_IMPORT(proj_get_id_auth_name);
  TERRAIN_IMPORT(proj_get_id_code);
  TERRAIN_IMPORT(proj_get_name);
  TERRAIN_IMPORT(proj_get_source_crs);
  TERRAIN_IMPORT(proj_get_type);
  TERRAIN_IMPORT(proj_get_units_from_database);
  TERRAIN_IMPORT(proj_is_crs);
  TERRAIN_IMPORT(proj_is_equivalent_to_with_ctx);
  TERRAIN_IMPORT(proj_log_func);
  TERRAIN_IMPORT(proj_normalize_for_visualization);
  TERRAIN_IMPORT(proj_trans_generic);
  TERRAIN_IMPORT(proj_unit_list_destroy);
};

const Proj& proj();

struct DestroyObject {
  void operator()(PJ* object) const noexcept { proj().proj_destroy(object); }
};

/// It must go before the context that it was made in.
using ProjObject = std::unique_ptr<PJ, DestroyObject>;

/// For one thread at a time. It prints nothing, and uses only the grids that are installed.
class ProjContext {
 public:
  ProjContext();
  ProjContext(const ProjContext&) = delete;
  ProjContext& operator=(const ProjContext&) = delete;
  ~ProjContext();

  operator PJ_CONTEXT*() const { return context_; }

  /// From WKT, a code such as EPSG:32612, or a PROJ string. Refuses anything else.
  ProjObject system(const std::string& text) const;

 private:
  PJ_CONTEXT* context_ = nullptr;
};

}  // namespace terrain::detail
