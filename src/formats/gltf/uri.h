// The files and data that URIs name.
#pragma once

#include "formats/gltf/loader.h"

bool dio_gltf_is_data_uri(const char *uri);

// Decodes a data URI, or reads a file that lies inside the root. An error has no path, and does not stick. A picture
// may be misplaced, and is then searched for. A buffer may not, since another of its name would be misread.
dio_status dio_gltf_fetch(gltf_loader *loader, const char *uri, bool may_be_misplaced, model_bytes *out);
