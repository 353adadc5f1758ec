#include "ids.h"

#include "failure.h"

#include <stdlib.h>

bool id_table_build(const subject *model, id_table *out) {
    const dio_stage_content *content = &model->content;
    uint64_t node_count = dio_model_count(model->model, DIO_MODEL_NODES);
    *out = (id_table){.firsts = must(calloc(content->surface_count + 1, sizeof *out->firsts)),
                      .surface_count = content->surface_count};
    for (size_t i = 0; i < content->surface_count; i++) {
        out->firsts[i + 1] = out->firsts[i] + dio_instances_count(dio_stage_surface_at(content, i).instances);
    }
    out->ids = must(calloc(out->firsts[content->surface_count] + 1, sizeof *out->ids));
    for (size_t i = 0; i < content->surface_count; i++) {
        for (size_t slot = 0; out->firsts[i] + slot < out->firsts[i + 1]; slot++) {
            dio_stage_source source = dio_stage_source_defaults();
            if (!ok(dio_stage_get_source(model->stage, i, slot, &source))) return false;
            uint64_t id = 1 + source.node + source.node_instance * node_count;
            if (id > MOST_ID) return fail("--output id: the model's nodes times its GPU instances exceed %d", MOST_ID);
            out->ids[out->firsts[i] + slot] = (uint32_t)id;
        }
    }
    return true;
}

void id_table_free(id_table *table) {
    free(table->ids);
    free(table->firsts);
    *table = (id_table){0};
}

uint32_t id_of(const id_table *table, dio_pick pick) {
    if (pick.surface_number == 0 || pick.surface_number > table->surface_count) return 0;
    size_t at = table->firsts[pick.surface_number - 1] + pick.instance;
    return at < table->firsts[pick.surface_number] ? table->ids[at] : 0;
}

json_t *describe_ids(dio_model model, const id_table *table, const dio_pick *picks, size_t count) {
    json_t *ids = must(json_object());
    uint32_t node_count = dio_model_count(model, DIO_MODEL_NODES), previous = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t id = id_of(table, picks[i]);
        if (!id || id == previous) continue;
        previous = id;
        char key[16];
        snprintf(key, sizeof key, "%u", id);
        if (json_object_get(ids, key)) continue;
        uint32_t node = (id - 1) % node_count, instance = (id - 1) / node_count;
        json_t *name = json_text(dio_model_name(model, DIO_MODEL_NODES, node));
        json_object_set_new(ids, key,
                            json_pack("{so si si}", "name", name, "node", (int)node, "instance", (int)instance));
    }
    return ids;
}
