// From JSON text to a tree.
#pragma once

#include "formats/gltf/loader.h"

// Sets the loader's `root`, within the limits. Flaws inside strings and numbers are mended, with a warning.
void dio_gltf_parse_json(gltf_loader *loader, model_bytes text);
