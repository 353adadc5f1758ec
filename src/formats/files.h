// The files that a model may read: itself, and what it names inside its folder or the root. A model in an archive may
// read only the archive.
#pragma once

#include "base/platform/locale.h"
#include "formats/archive.h"
#include "formats/paths.h"

// Starts zeroed, but for the first three fields.
typedef struct model_files {
    model_builder *builder;
    const char *folder;      // where relative names start; NULL if the model has none
    dio_saved_locale locale; // the application's, in which its `read` callback runs

    const char *own_name; // the model's, without its folder; NULL if it has none
    model_archives archives;
    const char *package; // the path at which the innermost of those lies among the entries: "/" for the outermost
    size_t failed_searches;

    bool has_confines, is_in_archive;
    model_path real_folder, real_root;
    dio_table known;          // by the hash of the path that the model names
    dio_table listings;       // the folders that were searched for another letter case, and their entries
    dio_table images;         // those that parts/materials.c has added, by their names
    DIO_ARRAY(void *) blocks; // released with the rest
} model_files;

// Reads the model's own file, wherever it is. Here and below, bytes last until dio_model_files_free.
dio_status dio_model_files_read_own(model_files *files, const char *path, model_bytes *out);

// Reads a file that the model names, once however often it is named, and lists it in DIO_MODEL_FILES even if it is
// missing. With `out` NULL it is only listed. The name may have backslashes, and any letter case if only one file fits.
// Errors have no path, and quote `label`. A name that leads outside is DIO_GLTF_URI.
dio_status dio_model_files_fetch(model_files *files, const char *name, const char *label, model_bytes *out);

// Whether dio_model_files_fetch would find the file. It lists nothing, and fails only for want of memory.
dio_status dio_model_files_has(model_files *files, const char *name, bool *out);

// Looks inside the root for a file that an exporter has named by where it lay on another machine; search.c says where.
// `folder` is that of the file that names it, relative to the model's. *out_name is for dio_model_files_fetch, lasts as
// long as the builder, and is the name as it was meant if no file fits.
dio_status dio_model_files_search(model_files *files, const char *folder, const char *name, const char **out_name);

// Reads an entry of one of `archives`, and makes it the model: names are from now on relative to it.
dio_status dio_model_files_enter(model_files *files, archive_entry *entry, model_bytes *out);

// Takes over a block from dio_allocate, also if it fails. NULL is DIO_OUT_OF_MEMORY.
dio_status dio_model_files_adopt(model_files *files, void *block);

void dio_model_files_free(model_files *files);
