#include "render/store/map_bindings.h"

#include "base/error.h"

typedef struct sampling_function {
    const char *name, *parameter, *builtin, *arguments;
} sampling_function;

static const sampling_function biased = {"sampleMap", "bias: f32", "textureSampleBias", "bias"};
static const sampling_function by_gradients = {"sampleMapGrad", "steps: mat2x2f", "textureSampleGrad",
                                               "steps[0], steps[1]"};

// `slots_of` has, for each binding, a bit for each slot that it holds. The slot is a constant wherever the function is
// called, so the compiler keeps one branch.
static void write_sampling_function(dio_text *out, const sampling_function *function,
                                    const uint32_t slots_of[DIO_MAX_MAP_BINDINGS], uint32_t slots) {
    dio_text_print(out, "export fn %s(slot: u32, uv: vec2f, layer: i32, %s) -> vec4f {\n", function->name,
                   function->parameter);
    for (int i = 0; i < DIO_MAX_MAP_BINDINGS; i++) {
        if (!(slots_of[i] & slots)) continue;
        dio_text_print(out,
                       "    if ((%uu >> slot) & 1u) != 0u {\n"
                       "        return %s(maps%d, mapSampler%d, uv, layer, %s);\n    }\n",
                       slots_of[i], function->builtin, i, i, function->arguments);
    }
    dio_text_print(out, "    return vec4f(1.0);\n}\n");
}

// The base colour is the first slot, so it has the first binding.
static void write_base_color_readers(dio_text *out, const dio_material_key *key) {
    bool has_map = key->maps >> DIO_MAP_BASE_COLOR & 1;
    dio_text_print(out,
                   "export fn baseColorSize() -> vec2u { return %s; }\n"
                   "export fn loadBaseColor(texel: vec2u, layer: i32) -> vec4f { return %s; }\n",
                   has_map ? "textureDimensions(maps0)" : "vec2u(1u)",
                   has_map ? "textureLoad(maps0, vec2i(texel), layer, 0)" : "vec4f(1.0)");
}

void dio_write_map_bindings(dio_text *out, const dio_material_key *key, bool has_own_gradients) {
    uint32_t graded = has_own_gradients ? key->maps : key->padded_maps;
    uint32_t slots_of[DIO_MAX_MAP_BINDINGS] = {0};
    for (size_t slot = 0; slot < DIO_USED_MAP_SLOTS; slot++) slots_of[key->binding_of[slot]] |= key->maps & 1U << slot;
    for (int i = 0; i < DIO_MAX_MAP_BINDINGS && slots_of[i]; i++) {
        dio_text_print(out, "@group(2) @binding(%d) var maps%d: texture_2d_array<f32>;\n", 2 * i, i);
        dio_text_print(out, "@group(2) @binding(%d) var mapSampler%d: sampler;\n", 2 * i + 1, i);
    }
    dio_text_print(out, "export const PADDED_MAPS = %uu;\n", key->padded_maps);
    write_sampling_function(out, &biased, slots_of, ~graded);
    write_sampling_function(out, &by_gradients, slots_of, graded);
    write_base_color_readers(out, key);
}

dio_status dio_set_map_bindings(dio_draw draw, const dio_retained_material *material) {
#define NAMES(i)                   \
    {                              \
        "maps" #i, "mapSampler" #i \
    }
    static const struct {
        const char *array, *sampler;
    } names[DIO_MAX_MAP_BINDINGS] = {NAMES(0),  NAMES(1),  NAMES(2),  NAMES(3),  NAMES(4),  NAMES(5),
                                     NAMES(6),  NAMES(7),  NAMES(8),  NAMES(9),  NAMES(10), NAMES(11),
                                     NAMES(12), NAMES(13), NAMES(14), NAMES(15), NAMES(16), NAMES(17),
                                     NAMES(18), NAMES(19), NAMES(20), NAMES(21)};
    for (size_t i = 0; i < DIO_MAX_MAP_BINDINGS && material->bindings[i].array; i++) {
        if (!dio_draw_uses(draw, names[i].array)) continue;
        const dio_map_binding *binding = &material->bindings[i];
        DIO_TRY(dio_draw_set(draw, DIO_VALUES(DIO_RESOURCE(names[i].array, binding->array->texture),
                                              DIO_RESOURCE(names[i].sampler, binding->sampler))));
    }
    return DIO_OK;
}
