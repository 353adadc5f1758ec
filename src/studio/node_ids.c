#include "studio/node_ids.h"

#include "base/error.h"

enum { MOST_ID = (1 << 24) - 1 }; // what three bytes hold, and a float exactly

dio_status dio_node_ids_gather(dio_subject_state *subject, dio_node_ids *out) {
    dio_surface *surfaces = subject->surfaces.list.items;
    const uint64_t node_count = dio_model_count(subject->model, DIO_MODEL_NODES);
    out->surface_count = subject->surfaces.list.count;
    out->firsts = dio_allocate(out->surface_count + 1, sizeof *out->firsts);
    if (!out->firsts) return DIO_OUT_OF_MEMORY;
    subject->surfaces.version += subject->surfaces.version != 0;
    for (size_t i = 0; i < out->surface_count; i++) {
        surfaces[i].id_attribute = NULL;
        out->firsts[i + 1] = out->firsts[i] + dio_instances_count(surfaces[i].instances);
    }
    out->ids = dio_allocate(out->firsts[out->surface_count], sizeof *out->ids);
    if (!out->ids) return DIO_OUT_OF_MEMORY;
    for (size_t i = 0; i < out->surface_count; i++) {
        for (size_t slot = 0; out->firsts[i] + slot < out->firsts[i + 1]; slot++) {
            dio_stage_source source = dio_stage_source_defaults();
            DIO_TRY(dio_stage_get_source(subject->stage, i, slot, &source));
            uint64_t id = 1 + source.node + source.node_instance * node_count;
            if (id > MOST_ID) {
                return dio_fail(DIO_LIMIT, "", "for ids, the model's nodes times its GPU instances exceed %d", MOST_ID);
            }
            out->ids[out->firsts[i] + slot] = (uint32_t)id;
        }
    }
    return DIO_OK;
}

// 0 where there is nothing.
static uint32_t id_of(const dio_node_ids *table, dio_pick pick) {
    if (pick.surface_number == 0 || pick.surface_number > table->surface_count) return 0;
    size_t at = table->firsts[pick.surface_number - 1] + pick.instance;
    return at < table->firsts[pick.surface_number] ? table->ids[at] : 0;
}

dio_status dio_node_ids_to_image(const dio_node_ids *table, dio_readback picks, uint32_t width, uint32_t height,
                                 dio_image *out) {
    union texel {
        dio_pick pick;
        dio_rgba color;
    } *texels = dio_allocate_raw((size_t)width * height, sizeof *texels);
    if (!texels) return DIO_OUT_OF_MEMORY;
    const size_t count = (size_t)width * height;
    dio_status status = dio_readback_get_bytes(picks, texels, count * sizeof *texels);
    for (size_t i = 0; !status && i < count; i++) {
        float id = (float)id_of(table, texels[i].pick);
        texels[i].color = (dio_rgba){id, id, id, id > 0 ? 1 : 0};
    }
    if (!status) status = dio_image_create(&(dio_pixels){width, height, DIO_PIXEL_FLOAT32, texels}, out);
    dio_free(texels);
    return status;
}

void dio_node_ids_release(dio_node_ids *table) {
    dio_free(table->ids);
    dio_free(table->firsts);
    *table = (dio_node_ids){0};
}
