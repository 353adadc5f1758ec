// What a pass keeps from one render to the next. The renderer, each scene and each view have a set of states, in which
// a pass finds its own by the address of a constant that describes it:
//
//     static const dio_state_kind film_kind = {sizeof(film), release_film};
//     film *mine = dio_state_of(view->states, &film_kind);
//
// So a new pass adds no field to a shared struct, and no line to a list of things to release.
#pragma once

#include "base/memory.h"

typedef struct dio_state_kind {
    size_t size;
    void (*release)(void *state); // of what it holds, which may be only partly built
    bool is_transient;            // it is released after a render that did not ask for it
} dio_state_kind;

typedef struct dio_state_entry {
    const dio_state_kind *kind;
    const void *key;
    void *state;
    bool was_used;
} dio_state_entry;

// Starts zeroed.
typedef struct dio_states {
    DIO_ARRAY(dio_state_entry) entries;
} dio_states;

// The state of that kind, which is zeroed the first time. `key` tells several of one kind apart. NULL after raising an
// error.
void *dio_keyed_state_of(dio_states *states, const dio_state_kind *kind, const void *key);

static inline void *dio_state_of(dio_states *states, const dio_state_kind *kind) {
    return dio_keyed_state_of(states, kind, NULL);
}

// Releases the transient states that have not been asked for since the last call.
void dio_states_trim(dio_states *states);
void dio_states_free(dio_states *states);
