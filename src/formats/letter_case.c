#include "formats/letter_case.h"

#include "base/platform/locale.h"
#include "base/utf8.h"

#include <diorama/platform.h>

#include <string.h>

typedef struct folder_entry {
    const struct folder_entry *rival; // another whose name differs only in case
    char name[];
} folder_entry;

typedef struct lister {
    model_builder *builder;
    dio_table *listings;
    uint64_t folder_key;
    dio_status status;
} lister;

uint64_t dio_hash_in_lower_case(uint64_t hash, const char *name) {
    for (size_t left = strlen(name); left;) {
        uint32_t code = 0;
        size_t size = dio_utf8_decode(name, left, &code);
        code = size ? dio_lower_case(code) : ~(uint32_t)(unsigned char)*name;
        hash = dio_hash(hash, &code, sizeof code);
        name += size ? size : 1, left -= size ? size : 1;
    }
    return hash;
}

static void add_entry(const char *name, void *user) {
    lister *self = user;
    folder_entry *entry = NULL;
    size_t size = strlen(name) + 1;
    if (!self->status) self->status = dio_builder_borrow(self->builder, 1, sizeof *entry + size, &entry);
    if (self->status) return;
    uint64_t key = dio_hash_in_lower_case(self->folder_key, name);
    entry->rival = dio_table_get(self->listings, key);
    memcpy(entry->name, name, size);
    self->status = dio_table_put(self->listings, key, entry);
}

// A folder that cannot be listed has no entries.
static dio_status list_once(lister *self, const char *folder) {
    static folder_entry listed;
    if (dio_table_get(self->listings, self->folder_key)) return DIO_OK;
    DIO_TRY(dio_table_put(self->listings, self->folder_key, &listed));
    return dio_list_folder(folder, add_entry, self) == DIO_OUT_OF_MEMORY ? DIO_OUT_OF_MEMORY : self->status;
}

dio_status dio_find_in_any_case(model_builder *builder, dio_table *listings, const char *folder, const char *name,
                                const char **out_entry) {
    lister self = {builder, listings, dio_hash(0, folder, strlen(folder)), DIO_OK};
    DIO_TRY(list_once(&self, folder));
    const folder_entry *entry = dio_table_get(listings, dio_hash_in_lower_case(self.folder_key, name));
    *out_entry = entry ? entry->name : NULL;
    if (!entry || !entry->rival) return DIO_OK;
    return dio_fail_with_fix(DIO_IO, "", "Give the model the file's exact name.",
                             "no file has that letter case, and both \"%.100s\" and \"%.100s\" could be meant",
                             entry->rival->name, entry->name);
}
