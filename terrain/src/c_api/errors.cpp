#include "c_api/errors.hpp"

#include <exception>
#include <new>

namespace terrain::detail {
namespace {

constexpr TerrainStatus status_of(ErrorCode code) { return -1 - static_cast<TerrainStatus>(code); }

static_assert(status_of(ErrorCode::invalid_argument) == TERRAIN_ERROR_INVALID &&
              status_of(ErrorCode::io) == TERRAIN_ERROR_IO &&
              status_of(ErrorCode::bad_data) == TERRAIN_ERROR_BAD_DATA &&
              status_of(ErrorCode::too_large) == TERRAIN_ERROR_TOO_LARGE &&
              status_of(ErrorCode::out_of_memory) == TERRAIN_ERROR_OUT_OF_MEMORY);

/// A message too long to fit loses its start: the cause comes after the path.
void write_message(std::string_view message, TerrainError* error) {
  if (error == nullptr) {
    return;
  }
  const auto continues_a_character = [](char byte) { return (byte & 0xC0) == 0x80; };
  if (message.size() >= sizeof error->message) {
    message = message.substr(message.size() - (sizeof error->message - 1));
    while (!message.empty() && continues_a_character(message.front())) {
      message.remove_prefix(1);
    }
  }
  error->message[message.copy(error->message, message.size())] = '\0';
}

/// Bindings find the options of a load by this spelling, which docs/c_interface.md promises.
std::string message_in_c(const Error& error) {
  return error.message_with([&](const OptionMention& option) {
    const std::string_view in_cpp = std::string_view(error.message).substr(option.offset);
    const bool is_field = in_cpp.starts_with("LoadOptions::") || in_cpp.starts_with("Preset::");
    return std::string(is_field ? "TerrainLoadOptions." : "the argument ").append(option.name);
  });
}

}  // namespace

void fail(const Error& error) { throw CallError{status_of(error.code), message_in_c(error)}; }

Error error_from_c(TerrainStatus status, const TerrainError& error) {
  const bool has_code = status < 0 && status >= status_of(ErrorCode::out_of_memory);
  const std::string message(error.message, std::find(error.message, std::end(error.message), '\0'));
  return {has_code ? static_cast<ErrorCode>(-1 - status) : ErrorCode::invalid_argument,
          message.empty() ? terrain_status_message(status) : message};
}

TerrainStatus report_exception(TerrainError* error) noexcept {
  try {
    throw;
  } catch (const CallError& failure) {
    write_message(failure.message, error);
    return failure.status;
  } catch (const std::bad_alloc&) {
    write_message(terrain_status_message(TERRAIN_ERROR_OUT_OF_MEMORY), error);
    return TERRAIN_ERROR_OUT_OF_MEMORY;
  } catch (const std::exception& failure) {
    write_message(failure.what(), error);
    return TERRAIN_ERROR_INVALID;
  }
}

}  // namespace terrain::detail

const char* terrain_status_message(TerrainStatus status) {
  switch (status) {
    case TERRAIN_OK:
      return "ok";
    case TERRAIN_OUTSIDE:
      return "outside the map";
    case TERRAIN_HOLE:
      return "over a hole or a void";
    case TERRAIN_NOT_LOADED:
      return "a tile that the answer depends on is not attached";
    case TERRAIN_CLEAR:
      return "nothing was touched";
    case TERRAIN_TOO_FAR:
      return "the ground is beyond the greatest distance";
    case TERRAIN_IN_PROP:
      return "a prop leaves a character no room there";
    case TERRAIN_TOO_STEEP:
      return "a character cannot stand on that slope";
    case TERRAIN_TOO_DEEP:
      return "the water is deeper than a route may lead";
    case TERRAIN_FORBIDDEN:
      return "the ground's material has an infinite cost";
    case TERRAIN_OBSTRUCTED:
      return "the straight way is not free";
    case TERRAIN_UNREACHABLE:
      return "no route leads there";
    case TERRAIN_UNFINISHED:
      return "a search has spent its budget, and can go on";
    case TERRAIN_OUTDATED:
      return "the walkable ground has changed since, or its last repair failed";
    case TERRAIN_ERROR_INVALID:
      return "a value is not finite or out of its range, or the map is in degrees";
    case TERRAIN_ERROR_IO:
      return "a file could not be read or written";
    case TERRAIN_ERROR_BAD_DATA:
      return "the data is damaged, ambiguous or of an unknown kind";
    case TERRAIN_ERROR_TOO_LARGE:
      return "the input is past a limit";
    case TERRAIN_ERROR_OUT_OF_MEMORY:
      return "out of memory";
    case TERRAIN_ERROR_NULL:
      return "a pointer that is needed is null";
    case TERRAIN_ERROR_STRUCT_SIZE:
      return "a struct has not been through its terrain_init_ function, or sets a field that is "
             "newer than this library";
    case TERRAIN_ERROR_ARRAY:
      return "an array is misaligned, its stride is shorter than an element, or its type does not "
             "fit the call, whose inputs must be all floats or all doubles";
    default:
      return "not a status of this library";
  }
}
