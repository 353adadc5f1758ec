// Fonts of your own, for the text of canvas.h. Layer: canvas.
//
// A font names no device. It counts as one object together with the canvases that are using it.
#ifndef DIORAMA_FONT_H
#define DIORAMA_FONT_H

#include <diorama/base.h>

DIO_HANDLE_TYPE(dio_font);

// Reads a TrueType or OpenType font of up to 256 MiB, or the first of a collection. The bytes are copied. Fails with
// DIO_FONT_INVALID for any other file, and for a font that has no outlines or no Unicode characters.
DIO_API dio_status dio_font_load(const char *path, dio_font *out);
DIO_API dio_status dio_font_load_memory(const void *bytes, size_t size, dio_font *out);

// Text that is already on a canvas stays.
DIO_API void dio_font_destroy(dio_font font);

#endif
