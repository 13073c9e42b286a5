// The shape's sources under the options that change Jolt's interface.
#define JPH_DEBUG_RENDERER
#define JPH_DOUBLE_PRECISION
#define JPH_ENABLE_ASSERTS
#define JPH_OBJECT_LAYER_BITS 32

#include "shape/collision.cpp"
#include "shape/riders.cpp"
#include "shape/shape.cpp"
#include "shape/triangles.cpp"
