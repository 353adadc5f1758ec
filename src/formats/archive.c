#include "formats/format.h"
#include "formats/letter_case.h"

#include <libdeflate.h>

enum { END_SIZE = 22, LOCATOR_SIZE = 20, END_64_SIZE = 56, RECORD_SIZE = 46, LOCAL_SIZE = 30, LONGEST_COMMENT = 65535 };
enum { METHOD_STORED = 0, METHOD_DEFLATE = 8, FLAG_ENCRYPTED = 1, EXTRA_64 = 1, BEST_DEFLATE_RATIO = 1032 };

static dio_status damaged(const char *why) {
    return dio_fail(DIO_MODEL_INVALID, "", "the zip archive is damaged: %s", why);
}

// NULL unless `size` bytes lie at `offset`, and start with the signature.
static const unsigned char *record_at(model_bytes file, uint64_t offset, uint64_t size, const char *signature) {
    if (offset > file.size || size > file.size - offset) return NULL;
    return memcmp(file.data + offset, signature, strlen(signature)) == 0 ? file.data + offset : NULL;
}

// ---- The directory ----

static dio_status find_directory(model_bytes file, uint64_t *out_offset, uint64_t *out_size) {
    const unsigned char *end = NULL;
    for (size_t back = END_SIZE; !end && back <= DIO_MIN(file.size, END_SIZE + LONGEST_COMMENT); back++)
        end = record_at(file, file.size - back, END_SIZE, "PK\5\6");
    if (!end) return dio_fail(DIO_MODEL_INVALID, "", "the zip archive is truncated: it has no directory at its end");
    *out_size = read_uint32(end + 12), *out_offset = read_uint32(end + 16);
    const unsigned char *locator = record_at(file, (uint64_t)(end - file.data) - LOCATOR_SIZE, LOCATOR_SIZE, "PK\6\7");
    const unsigned char *wide = locator ? record_at(file, read_uint64(locator + 8), END_64_SIZE, "PK\6\6") : NULL;
    if (wide) *out_size = read_uint64(wide + 40), *out_offset = read_uint64(wide + 48);
    if (!wide && read_uint16(end + 4)) return damaged("it is one part of an archive that was split");
    return record_at(file, *out_offset, *out_size, "") ? DIO_OK : damaged("its directory lies outside it");
}

// Zip64 keeps, in this order, those of the three numbers that are all ones in the record.
static void widen(model_bytes extra, uint64_t numbers[3]) {
    for (size_t at = 0, size = 0; at + 4 <= extra.size; at += 4 + size) {
        size = DIO_MIN(read_uint16(extra.data + at + 2), extra.size - at - 4);
        for (size_t i = 0, used = 0; read_uint16(extra.data + at) == EXTRA_64 && i < 3 && used + 8 <= size; i++) {
            if (numbers[i] != UINT32_MAX) continue;
            numbers[i] = read_uint64(extra.data + at + 4 + used);
            used += 8;
        }
    }
}

static dio_status read_record(model_bytes file, const unsigned char *record, archive_entry *out) {
    uint64_t numbers[] = {read_uint32(record + 24), read_uint32(record + 20), read_uint32(record + 42)};
    widen((model_bytes){record + RECORD_SIZE + read_uint16(record + 28), read_uint16(record + 30)}, numbers);
    const unsigned char *local = record_at(file, numbers[2], LOCAL_SIZE, "PK\3\4");
    uint64_t start = local ? numbers[2] + LOCAL_SIZE + read_uint16(local + 26) + read_uint16(local + 28) : UINT64_MAX;
    const unsigned char *packed = record_at(file, start, numbers[1], "");
    if (!packed) return damaged("an entry is not where the directory says");
    *out = (archive_entry){.packed = {packed, (size_t)numbers[1]},
                           .size = numbers[0],
                           .checksum = read_uint32(record + 16),
                           .method = read_uint16(record + 10),
                           .is_encrypted = read_uint16(record + 8) & FLAG_ENCRYPTED};
    return DIO_OK;
}

// Leaves the path NULL for a folder. A name that leads upwards stops at the archive's top.
static dio_status name_entry(model_builder *builder, const char *folder, model_bytes name, archive_entry *entry) {
    model_path given = {"/./"}, rooted = {"."}, inner, joined; // the dots keep a name from being a share or a drive
    if (name.size >= sizeof given.text / 2) return damaged("an entry's name is too long");
    for (size_t i = 0; i < name.size; i++) given.text[i + 3] = (char)(name.data[i] == '\\' ? '/' : name.data[i]);
    if (given.text[name.size + 2] == '/') return DIO_OK;
    dio_join_path("", given.text, &inner);
    memcpy(rooted.text + 1, inner.text, strlen(inner.text) + 1);
    if (!dio_join_path(folder, rooted.text, &joined)) return damaged("an entry's name is too long");
    return dio_builder_borrow_text(builder, joined.text, &entry->path);
}

static dio_status index_entry(model_archives *archives, archive_entry *entry) {
    uint64_t path = dio_hash_in_lower_case(0, entry->path);
    uint64_t name = dio_hash_in_lower_case(0, dio_name_in_path(entry->path));
    entry->same_path = dio_table_get(&archives->by_path, path);
    entry->same_name = dio_table_get(&archives->by_name, name);
    DIO_TRY(dio_table_put(&archives->by_path, path, entry));
    return dio_table_put(&archives->by_name, name, entry);
}

dio_status dio_archive_open(model_archives *archives, model_builder *builder, model_bytes file, const char *folder,
                            archive_listing *out) {
    uint64_t offset = 0, size = 0;
    DIO_TRY(find_directory(file, &offset, &size));
    model_bytes directory = {file.data + offset, (size_t)size};
    *out = (archive_listing){0};
    DIO_TRY(dio_builder_borrow(builder, directory.size / RECORD_SIZE, sizeof *out->entries, &out->entries));
    for (size_t at = 0, length = 0; at < directory.size; at += length) {
        const unsigned char *record = record_at(directory, at, RECORD_SIZE, "PK\1\2");
        if (record)
            length = RECORD_SIZE + read_uint16(record + 28) + read_uint16(record + 30) + read_uint16(record + 32);
        if (!record || length > directory.size - at) return damaged("its directory is cut short");
        archive_entry *entry = &out->entries[out->count];
        DIO_TRY(read_record(file, record, entry));
        DIO_TRY(name_entry(builder, folder, (model_bytes){record + RECORD_SIZE, read_uint16(record + 28)}, entry));
        if (!entry->path) continue;
        DIO_TRY(index_entry(archives, entry));
        archives->size += (double)entry->size;
        out->count++;
    }
    return dio_check_model_limit(archives->size, "bytes in its archive, once unpacked",
                                 (double)builder->options.max_file_bytes, "max_file_bytes");
}

archive_entry *dio_archive_find(const model_archives *archives, const char *path) {
    archive_entry *first = dio_table_get(&archives->by_path, dio_hash_in_lower_case(0, path));
    for (archive_entry *entry = first; entry; entry = entry->same_path) {
        if (strcmp(entry->path, path) == 0) return entry;
    }
    return first && !first->same_path ? first : NULL;
}

archive_entry *dio_archive_find_name(const model_archives *archives, const char *name) {
    archive_entry *entry = dio_table_get(&archives->by_name, dio_hash_in_lower_case(0, name));
    return entry && !entry->same_name ? entry : NULL;
}

// ---- Unpacking ----

static dio_status damaged_entry(const archive_entry *entry) {
    return damaged(DIO_PATH("\"%.300s\" does not unpack to what the directory says", entry->path + 1));
}

static dio_status inflate(model_archives *archives, model_builder *builder, const archive_entry *entry,
                          model_bytes *out) {
    if (entry->size / BEST_DEFLATE_RATIO > entry->packed.size) return damaged_entry(entry);
    DIO_TRY(dio_builder_spend(builder, (double)entry->size));
    DIO_TRY(dio_array_reserve(&archives->blocks, archives->blocks.count + 1));
    *out = (model_bytes){.size = (size_t)entry->size};
    void *bytes = dio_allocate_raw(out->size, 1);
    if (!bytes) return DIO_OUT_OF_MEMORY;
    out->data = archives->blocks.items[archives->blocks.count++] = bytes;
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater) return dio_fail(DIO_OUT_OF_MEMORY, "", "libdeflate ran out of memory");
    enum libdeflate_result result =
        libdeflate_deflate_decompress(inflater, entry->packed.data, entry->packed.size, bytes, out->size, NULL);
    libdeflate_free_decompressor(inflater);
    return result == LIBDEFLATE_SUCCESS ? DIO_OK : damaged_entry(entry);
}

static dio_status check_readable(const archive_entry *entry) {
    static const char fix[] = "Unpack the archive first.";
    if (entry->is_encrypted) {
        return dio_fail_with_fix(DIO_UNSUPPORTED, "", fix,
                                 "\"%.300s\" in the archive needs a password; unpack it first", entry->path + 1);
    }
    if (entry->method == METHOD_STORED || entry->method == METHOD_DEFLATE) return DIO_OK;
    return dio_fail_with_fix(DIO_UNSUPPORTED, "", fix,
                             "\"%.300s\" in the archive is packed by method %u, not by Deflate; unpack it first",
                             entry->path + 1, entry->method);
}

dio_status dio_archive_unpack(model_archives *archives, model_builder *builder, archive_entry *entry,
                              model_bytes *out) {
    if (!entry->unpacked.data) {
        model_bytes bytes = entry->packed;
        DIO_TRY(check_readable(entry));
        if (entry->method == METHOD_DEFLATE) DIO_TRY(inflate(archives, builder, entry, &bytes));
        if (libdeflate_crc32(0, bytes.data, bytes.size) != entry->checksum) return damaged_entry(entry);
        entry->unpacked = bytes;
    }
    *out = entry->unpacked;
    return DIO_OK;
}

void dio_archives_free(model_archives *archives) {
    for (size_t i = 0; i < archives->blocks.count; i++) dio_free(archives->blocks.items[i]);
    dio_free(archives->blocks.items);
    dio_free(archives->by_path.slots);
    dio_free(archives->by_name.slots);
}
