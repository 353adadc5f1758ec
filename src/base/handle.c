#include "base/handle.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/platform/thread.h"

#include <stdatomic.h>

// An id is a slot's generation in the high half and its index in the low half. Generations start at 1, so no id is 0.
enum { PAGE_SLOTS = 4096, MAX_PAGES = 16384, NO_SLOT = -1 };

typedef struct slot {
    _Atomic uint64_t live_id; // 0 while free
    _Atomic(const dio_kind *) kind;
    _Atomic(void *) object;
    uint32_t generation; // of the latest id
    int32_t next_free;
} slot;

// The first page is static, so a small program's table takes nothing from the allocator.
static slot first_page[PAGE_SLOTS];
static _Atomic(slot *) later_pages[MAX_PAGES];

static dio_mutex table_lock = DIO_MUTEX_INIT;
static uint32_t slots_used;
static int32_t first_free = NO_SLOT;

static slot *slot_at(uint32_t index) {
    if (index < PAGE_SLOTS) return &first_page[index];
    if (index / PAGE_SLOTS >= MAX_PAGES) return NULL;
    slot *page = atomic_load_explicit(&later_pages[index / PAGE_SLOTS], memory_order_acquire);
    return page ? &page[index % PAGE_SLOTS] : NULL;
}

static dio_status take_slot(uint32_t *out_index) {
    if (first_free != NO_SLOT) {
        *out_index = (uint32_t)first_free;
        first_free = slot_at(*out_index)->next_free;
        return DIO_OK;
    }
    if (slots_used == (uint32_t)PAGE_SLOTS * MAX_PAGES) {
        return dio_fail(DIO_LIMIT, "", "%u objects are alive, which is the most there can be", slots_used);
    }
    if (!slot_at(slots_used)) {
        slot *page = dio_allocate_forever(PAGE_SLOTS * sizeof *page);
        if (!page) return DIO_OUT_OF_MEMORY;
        atomic_store_explicit(&later_pages[slots_used / PAGE_SLOTS], page, memory_order_release);
    }
    *out_index = slots_used++;
    return DIO_OK;
}

dio_status dio_handle_create(const dio_kind *kind, void *object, uint64_t *out_id) {
    dio_mutex_lock(&table_lock);
    uint32_t index = 0;
    dio_status status = take_slot(&index);
    if (status == DIO_OK) {
        slot *taken = slot_at(index);
        *out_id = (uint64_t)++taken->generation << 32 | index;
        atomic_store_explicit(&taken->kind, kind, memory_order_release);
        atomic_store_explicit(&taken->object, object, memory_order_release);
        atomic_store_explicit(&taken->live_id, *out_id, memory_order_release);
    }
    dio_mutex_unlock(&table_lock);
    return status;
}

void *dio_handle_find(const dio_kind *kind, uint64_t id) {
    slot *found = id ? slot_at((uint32_t)id) : NULL;
    if (!found || atomic_load_explicit(&found->live_id, memory_order_acquire) != id) return NULL;
    const dio_kind *its_kind = atomic_load_explicit(&found->kind, memory_order_acquire);
    void *object = atomic_load_explicit(&found->object, memory_order_acquire);
    // Another thread may have given the slot to a new object between those reads.
    return its_kind == kind && atomic_load_explicit(&found->live_id, memory_order_relaxed) == id ? object : NULL;
}

static bool was_issued_by(const slot *found, uint64_t id) {
    return found && id >> 32 != 0 && id >> 32 <= found->generation;
}

static void explain_bad_id(const dio_kind *kind, uint64_t id, const char *path) {
    dio_mutex_lock(&table_lock);
    slot *found = slot_at((uint32_t)id);
    bool was_issued = was_issued_by(found, id);
    const dio_kind *live_kind = was_issued && atomic_load(&found->live_id) == id ? atomic_load(&found->kind) : NULL;
    dio_mutex_unlock(&table_lock);

    if (live_kind) {
        dio_raise(DIO_HANDLE, path, NULL, "the %s handle belongs to another kind of object: %s", kind->name,
                  live_kind->name);
    } else {
        const char *problem = id == 0 ? "is null" : was_issued ? "was destroyed" : "was never issued";
        dio_raise(DIO_HANDLE, path, NULL, "the %s handle %s", kind->name, problem);
    }
}

void *dio_handle_get(const dio_kind *kind, uint64_t id, const char *path) {
    void *object = dio_handle_find(kind, id);
    if (DIO_UNLIKELY(!object)) explain_bad_id(kind, id, path);
    return object;
}

bool dio_handle_is_dead(uint64_t id) {
    dio_mutex_lock(&table_lock);
    const slot *found = slot_at((uint32_t)id);
    bool is_dead = was_issued_by(found, id) && atomic_load(&found->live_id) != id;
    dio_mutex_unlock(&table_lock);
    return is_dead;
}

void *dio_handle_destroy(const dio_kind *kind, uint64_t id) {
    dio_mutex_lock(&table_lock);
    void *object = dio_handle_find(kind, id);
    if (object) {
        slot *freed = slot_at((uint32_t)id);
        atomic_store_explicit(&freed->live_id, 0, memory_order_release);
        atomic_store_explicit(&freed->object, NULL, memory_order_release);
        if (freed->generation != UINT32_MAX) { // a spent slot is retired
            freed->next_free = first_free;
            first_free = (int32_t)(uint32_t)id;
        }
    }
    dio_mutex_unlock(&table_lock);
    return object;
}

void dio_handle_age_next_slot(uint32_t uses) {
    dio_mutex_lock(&table_lock);
    if (first_free != NO_SLOT) slot_at((uint32_t)first_free)->generation = UINT32_MAX - uses;
    dio_mutex_unlock(&table_lock);
}
