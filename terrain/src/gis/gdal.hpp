// GDAL, loaded on demand and kept to a thread of its own.
//
// A file can tell GDAL to fetch a URL or to run Python, and GDAL's drivers and settings are global,
// so forbidding that would forbid it to the host too. But GDAL also keeps settings for each thread,
// and Linux can deny one thread sockets, new programs and writing. So every call is made on such a
// thread.
#pragma once

#include <cpl_conv.h>
#include <cpl_http.h>
#include <cpl_minixml.h>
#include <cpl_string.h>
#include <cpl_vsi.h>
#include <gdal.h>
#include <gdal_utils.h>
#include <ogr_srs_api.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "gis/shared_library.hpp"

namespace terrain::detail {

/// The functions that we call, one to a line.
struct Gdal {
  SharedLibrary library;

  TERRAIN_IMPORT(CPLDestroyXMLNode);
  TERRAIN_IMPORT(CPLGetXMLValue);
  TERRAIN_IMPORT(CPLHTTPPushFetchCallback);
  TERRAIN_IMPORT(CPLParseXMLFile);
  TERRAIN_IMPORT(CPLPushErrorHandler);
  TERRAIN_IMPORT(CPLSetThreadLocalConfigOption);
  TERRAIN_IMPORT(CSLDestroy);
  TERRAIN_IMPORT(CSLTokenizeString2);
  TERRAIN_IMPORT(GDALAllRegister);
  TERRAIN_IMPORT(GDALClose);
  TERRAIN_IMPORT(GDALCreate);
  TERRAIN_IMPORT(GDALFlushCache);
  TERRAIN_IMPORT(GDALGetBlockSize);
  TERRAIN_IMPORT(GDALGetCacheUsed64);
  TERRAIN_IMPORT(GDALGetColorEntry);
  TERRAIN_IMPORT(GDALGetColorEntryCount);
  TERRAIN_IMPORT(GDALGetDataTypeName);
  TERRAIN_IMPORT(GDALGetDatasetDriver);
  TERRAIN_IMPORT(GDALGetDriverByName);
  TERRAIN_IMPORT(GDALGetDriverCount);
  TERRAIN_IMPORT(GDALGetDriverShortName);
  TERRAIN_IMPORT(GDALGetFileList);
  TERRAIN_IMPORT(GDALGetGCPCount);
  TERRAIN_IMPORT(GDALGetGeoTransform);
  TERRAIN_IMPORT(GDALGetMaskBand);
  TERRAIN_IMPORT(GDALGetMaskFlags);
  TERRAIN_IMPORT(GDALGetMetadata);
  TERRAIN_IMPORT(GDALGetMetadataItem);
  TERRAIN_IMPORT(GDALGetRasterBand);
  TERRAIN_IMPORT(GDALGetRasterColorInterpretation);
  TERRAIN_IMPORT(GDALGetRasterColorTable);
  TERRAIN_IMPORT(GDALGetRasterCount);
  TERRAIN_IMPORT(GDALGetRasterDataType);
  TERRAIN_IMPORT(GDALGetRasterNoDataValue);
  TERRAIN_IMPORT(GDALGetRasterOffset);
  TERRAIN_IMPORT(GDALGetRasterScale);
  TERRAIN_IMPORT(GDALGetRasterUnitType);
  TERRAIN_IMPORT(GDALGetRasterXSize);
  TERRAIN_IMPORT(GDALGetRasterYSize);
  TERRAIN_IMPORT(GDALGetSpatialRef);
  TERRAIN_IMPORT(GDALIdentifyDriverEx);
  TERRAIN_IMPORT(GDALOpenEx);
  TERRAIN_IMPORT(GDALRasterIOEx);
  TERRAIN_IMPORT(GDALSetGeoTransform);
  TERRAIN_IMPORT(GDALSetMetadataItem);
  TERRAIN_IMPORT(GDALSetProjection);
  TERRAIN_IMPORT(GDALWarp);
  TERRAIN_IMPORT(GDALWarpAppOptionsFree);
  TERRAIN_IMPORT(GDALWarpAppOptionsNew);
  TERRAIN_IMPORT(OSRDestroySpatialReference);
  TERRAIN_IMPORT(OSRExportToWktEx);
  TERRAIN_IMPORT(OSRImportFromESRI);
  TERRAIN_IMPORT(OSRIsLocal);
  TERRAIN_IMPORT(OSRNewSpatialReference);
  TERRAIN_IMPORT(VSICalloc);
  TERRAIN_IMPORT(VSIFCloseL);
  TERRAIN_IMPORT(VSIFOpenL);
  TERRAIN_IMPORT(VSIFReadL);
  TERRAIN_IMPORT(VSIFileFromMemBuffer);
  TERRAIN_IMPORT(VSIFree);
  TERRAIN_IMPORT(VSIGetMemFileBuffer);
  TERRAIN_IMPORT(VSIReadDirRecursive);
  TERRAIN_IMPORT(VSIStrdup);
  TERRAIN_IMPORT(VSIUnlink);
};

/// Call these only inside `with_gdal`.
const Gdal& gdal();

/// Runs `work` on GDAL's thread and waits for it. What it throws is thrown here.
void with_gdal(const std::function<void()>& work);

/// The first error that GDAL has reported since `with_gdal` or the last call. Empty without one.
std::string take_gdal_error();

/// Likewise, whether PROJ has failed GDAL in a look-up. GDAL takes that for a mere warning.
bool take_proj_complaint();

/// Copies a list that GDAL has allocated, which may be null, and frees it.
std::vector<std::string> take_gdal_list(char** list);

/// Empty for null.
std::string wkt_of(OGRSpatialReferenceH system);

struct CloseDataset {
  void operator()(GDALDatasetH dataset) const noexcept;
};

/// It may be destroyed on any thread.
using Dataset = std::unique_ptr<void, CloseDataset>;

}  // namespace terrain::detail
