#include "render/npy.h"

#include <stdio.h>
#include <string.h>

// The magic string, the version, and the length of the rest of the header.
static const uint8_t opening[] = {0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, NPY_HEADER_SIZE - 10, 0};

void write_npy_header(const char *type, uint32_t height, uint32_t width, size_t channels,
                      uint8_t out[NPY_HEADER_SIZE]) {
    char last_side[24] = "", text[NPY_HEADER_SIZE / 2 - sizeof opening];
    if (channels > 1) snprintf(last_side, sizeof last_side, ", %zu", channels);
    int length = snprintf(text, sizeof text, "{'descr': '%s', 'fortran_order': False, 'shape': (%u, %u%s), }", type,
                          height, width, last_side);
    memset(out, ' ', NPY_HEADER_SIZE - 1);
    memcpy(out, opening, sizeof opening);
    memcpy(out + sizeof opening, text, (size_t)length);
    out[NPY_HEADER_SIZE - 1] = '\n';
}

bool is_own_npy_header(const uint8_t header[NPY_HEADER_SIZE]) {
    size_t at = NPY_HEADER_SIZE / 2;
    while (at < NPY_HEADER_SIZE - 1 && header[at] == ' ') at++;
    return memcmp(header, opening, sizeof opening) == 0 && header[at] == '\n';
}
