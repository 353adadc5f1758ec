#include "formats/gltf/meshopt.h"

#include <meshoptimizer.h>

bool dio_meshopt_decode(const unsigned char *bytes, size_t size, unsigned mode, unsigned filter, size_t count,
                        size_t stride, void *out) {
    static int (*const decoders[])(void *, size_t, size_t, const unsigned char *, size_t) = {
        meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer, meshopt_decodeIndexSequence};
    static void (*const filters[])(void *, size_t, size_t) = {NULL, meshopt_decodeFilterOct, meshopt_decodeFilterQuat,
                                                              meshopt_decodeFilterExp, meshopt_decodeFilterColor};
    if (decoders[mode](out, count, stride, bytes, size)) return false;
    if (filter) filters[filter](out, count, stride);
    return true;
}
