// Keeps mutated streams from Draco's decoder, through the linker's --wrap. It is not ours to mend, and a few bytes can
// busy it for seconds. What reads a stream's header, and what is done with a decoded one, are still fuzzed.
#include "formats/gltf/draco.h"
#include "gltf/sketch.h"

#include <string.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
dio_draco *__real_dio_draco_decode(const void *bytes, size_t size, dio_draco_size *out_size);
dio_draco *__wrap_dio_draco_decode(const void *bytes, size_t size, dio_draco_size *out_size);

dio_draco *__wrap_dio_draco_decode(const void *bytes, size_t size, dio_draco_size *out_size) {
    start_sketch();
    size_t start = sketch_size();
    add_draco_rectangle();
    bool is_known = size <= sketch_size() - start && memcmp(bytes, sketch_binary().data + start, size) == 0;
    return is_known ? __real_dio_draco_decode(bytes, size, out_size) : NULL;
}
// NOLINTEND(bugprone-reserved-identifier)
