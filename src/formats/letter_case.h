// Finds a file whose name differs only in letter case, as Windows and macOS would.
#pragma once

#include "model/builder/builder.h"

// Looks for `name` among the entries of `folder`. *out_entry is NULL if none fits, and lasts as long as the builder.
// Several that fit are DIO_IO. Each folder is listed once, into `listings`.
dio_status dio_find_in_any_case(model_builder *builder, dio_table *listings, const char *folder, const char *name,
                                const char **out_entry);

// Goes on from `hash`, as dio_hash does. A byte that is not UTF-8 stands for itself.
uint64_t dio_hash_in_lower_case(uint64_t hash, const char *name);
