// The part of the module "variant" that takes values from the vertex stage to the fragment stage.
#pragma once

#include "render/draw/variant_key.h"
#include "render/draw/vertex_source.h"

// Writes `Varyings`, which has every field, and `Interpolated`, which has only those that vary in this variant, with
// packVaryings and unpackVaryings between them. Lavapipe pays for each output of a vertex, whether it is read or not.
//
// Also writes carryInstance, carriedInstance and carriedFrame, for the hook's attributes.
void dio_write_varyings(const dio_vertex_source *source, const dio_pass_key *pass);
