// The whole C interface, for C99 and for any language that can call it. Link `terrain_c`.
//
// Each function is the C++ one of the same name, whose header says more about what it answers.
// c/base.h has the rules that all of them follow.
#pragma once

#include "terrain/c/arcs.h"
#include "terrain/c/ball.h"
#include "terrain/c/base.h"
#include "terrain/c/changes.h"
#include "terrain/c/character.h"
#include "terrain/c/collision.h"
#include "terrain/c/crowd.h"
#include "terrain/c/edits.h"
#include "terrain/c/geometry.h"
#include "terrain/c/georeference.h"
#include "terrain/c/load.h"
#include "terrain/c/map.h"
#include "terrain/c/navigation.h"
#include "terrain/c/props.h"
#include "terrain/c/surface.h"
#include "terrain/c/tiles.h"
#include "terrain/c/visibility.h"
#include "terrain/version.h"
