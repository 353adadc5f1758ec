#include "render/core/states.h"

void *dio_keyed_state_of(dio_states *states, const dio_state_kind *kind, const void *key) {
    for (size_t i = 0; i < states->entries.count; i++) {
        dio_state_entry *entry = &states->entries.items[i];
        if (entry->kind != kind || entry->key != key) continue;
        entry->was_used = true;
        return entry->state;
    }
    if (dio_array_reserve(&states->entries, states->entries.count + 1)) return NULL;
    void *state = dio_allocate(1, kind->size);
    if (state) states->entries.items[states->entries.count++] = (dio_state_entry){kind, key, state, true};
    return state;
}

static void release(const dio_state_entry *entry) {
    entry->kind->release(entry->state);
    dio_free(entry->state);
}

void dio_states_trim(dio_states *states) {
    size_t kept = 0;
    for (size_t i = 0; i < states->entries.count; i++) {
        dio_state_entry entry = states->entries.items[i];
        if (entry.kind->is_transient && !entry.was_used) {
            release(&entry);
            continue;
        }
        entry.was_used = false;
        states->entries.items[kept++] = entry;
    }
    states->entries.count = kept;
}

void dio_states_free(dio_states *states) {
    for (size_t i = 0; i < states->entries.count; i++) release(&states->entries.items[i]);
    dio_free(states->entries.items);
    *states = (dio_states){0};
}
