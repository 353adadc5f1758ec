// The files and data that URIs name.
#pragma once

#include "formats/gltf/loader.h"

bool dio_gltf_is_data_uri(const char *uri);

// Decodes a data URI, or reads a file that lies inside the root. An error has no path, and does not stick.
dio_status dio_gltf_fetch(gltf_loader *loader, const char *uri, model_bytes *out);
