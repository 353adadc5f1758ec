// The generated module "features", through which the lighting reaches everything that needs a texture.
//
// A shader must be given every binding that it mentions, even in a branch that is never taken, and WebGL2 allows only
// 16 textures. So each feature is a function of this module. If the variant has the feature, the function calls a
// handwritten module, which declares the bindings. If not, it returns a constant, and nothing is bound.
#pragma once

#include "base/text.h"
#include "render/draw/variant_key.h"

dio_status dio_write_features(const dio_variant_key *key, dio_text *out);

// The module "surface_steps", made in the same way: what only particles and decals do to a vertex or a fragment.
dio_status dio_write_surface_steps(const dio_surface_key *surface, dio_text *out);
