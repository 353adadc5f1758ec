#include "fuzz/calls/objects.h"

static struct {
    kind kind;
    uint64_t id;
} kept[4096];
static size_t kept_count;

void keep_id(kind its_kind, uint64_t id) {
    assert_true(kept_count < DIO_COUNT_OF(kept));
    kept[kept_count].kind = its_kind;
    kept[kept_count++].id = id;
}

bool has_room_for_ids(size_t count) {
    return kept_count + count <= DIO_COUNT_OF(kept) / 8;
}

// The oldest if there are too few, and null if there is none.
static uint64_t latest_id(kind wanted, uint32_t skipped) {
    uint64_t id = 0;
    for (size_t i = kept_count; i-- > 0;) {
        if (kept[i].kind != wanted) continue;
        id = kept[i].id;
        if (!skipped--) break;
    }
    return id;
}

uint64_t any_id(kind wanted) {
    uint32_t choice = pick(128);
    if (choice == 127) return 0;
    if (choice == 126) return latest_id(wanted, 0) ^ (uint64_t)1 << (either() ? 63 : 20 + pick(12));
    if (choice == 125) return latest_id(pick(KINDS), 0);
    return latest_id(wanted, choice < 64 ? 0 : choice % 6);
}

#define DESTROY_CASE(name) \
    case KIND_##name: dio_##name##_destroy((dio_##name){id}); break;

static void destroy(kind its_kind, uint64_t id) {
    if (its_kind == KIND_gpu && uses_driver()) return;
    switch (its_kind) {
        DESTROYABLE_KINDS(DESTROY_CASE)
    case KIND_frame: dio_frame_cancel((dio_frame){id}); break;
    default: dio_node_destroy_tree((dio_node){id}); break;
    }
}

void destroy_any_of(kind chosen) {
    destroy(chosen, any_id(chosen <= KIND_frame ? chosen : KIND_node));
}

void destroy_any_object(void) {
    destroy_any_of(pick(KINDS));
}

void destroy_all_objects(size_t order) {
    for (size_t i = 0; i < kept_count; i++) {
        size_t at = (order % 2 ? order / 2 + i : order / 2 + kept_count - i) % kept_count;
        destroy(kept[at].kind, kept[at].id);
    }
    kept_count = 0;
}
