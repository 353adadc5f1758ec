// glTF files are loaded, like those of every other format, through model.h. Layer: model.
#ifndef DIORAMA_GLTF_H
#define DIORAMA_GLTF_H

#include <diorama/model.h>

#endif
