// Zip archives (PKWARE, "APPNOTE.TXT", 6.3.10), as folders in memory. Nothing is ever written to a disk.
#pragma once

#include "model/builder/builder.h"

typedef struct archive_entry {
    const char *path; // starts with a slash, and has no "." or ".."
    model_bytes packed, unpacked;
    uint64_t size;
    uint32_t checksum, method;
    bool is_encrypted;
    struct archive_entry *same_path, *same_name; // another that differs in letter case, and one in another folder
} archive_entry;

typedef struct archive_listing {
    archive_entry *entries; // the files, in the archive's order
    size_t count;
} archive_listing;

// The entries of an archive, and of any archive within it. Starts zeroed.
typedef struct model_archives {
    dio_table by_path, by_name; // both in lower case
    DIO_ARRAY(void *) blocks;
    double size; // of all entries, unpacked
} model_archives;

// Lists an archive's files as if they lay in `folder`. It fails with DIO_LIMIT, before anything is unpacked, if they
// would be more than max_file_bytes. The bytes must outlive `archives`.
dio_status dio_archive_open(model_archives *archives, model_builder *builder, model_bytes file, const char *folder,
                            archive_listing *out);

// The entry with that path, or else the only one that differs from it in letter case; NULL if there is none.
archive_entry *dio_archive_find(const model_archives *archives, const char *path);
// The only entry with that name, in any folder and any letter case; or NULL.
archive_entry *dio_archive_find_name(const model_archives *archives, const char *name);

// Unpacks an entry once. The bytes last as long as `archives`.
dio_status dio_archive_unpack(model_archives *archives, model_builder *builder, archive_entry *entry, model_bytes *out);

void dio_archives_free(model_archives *archives);
