// The generated modules that tell the handwritten shaders what kind of surface they draw.
#pragma once

#include "base/text.h"
#include "render/draw/variant_key.h"

// "variant": constants, the vertex input, the varyings, the maps' bindings, the outputs, and calls of the hook.
// "instance": the attributes of `collection` (which may be null) that the hook names.
dio_status dio_write_variant(const dio_variant_key *key, dio_instances collection, dio_text *variant,
                             dio_text *instance);
