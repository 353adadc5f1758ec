#include "formats/gltf/properties.h"

#include <string.h>

void dio_gltf_read_properties(gltf_loader *loader, const json_t *json, const gltf_property *table, void *object) {
    for (const gltf_property *property = table; property->key; property++) {
        float *numbers = (float *)((char *)object + property->offset);
        dio_json_floats(loader, dio_json_descend(loader, json, property->owner), property->key, numbers,
                        DIO_MIN(property->width, 3), property->width); // a colour may lack its alpha
    }
}

const char *dio_gltf_skip_keys(const char *pointer, const char *keys) {
    size_t length = strlen(keys);
    if (!pointer || length == 0) return pointer;
    return strncmp(pointer, keys, length) == 0 && pointer[length] == '/' ? pointer + length + 1 : NULL;
}

gltf_property dio_gltf_find_property(const gltf_property *table, const char *pointer) {
    for (; table->key; table++) {
        const char *key = dio_gltf_skip_keys(pointer, table->owner);
        if (key && strcmp(key, table->key) == 0) break;
    }
    return *table;
}
