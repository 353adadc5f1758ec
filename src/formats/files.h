// The files that a model may read: itself, and what it names inside its folder or the root.
#pragma once

#include "base/platform/locale.h"
#include "formats/paths.h"
#include "model/builder/builder.h"

// Starts zeroed, but for the first three fields.
typedef struct model_files {
    model_builder *builder;
    const char *folder;      // where relative names start; NULL if the model has none
    dio_saved_locale locale; // the application's, in which its `read` callback runs

    bool has_confines;
    model_path real_folder, real_root;
    dio_table known;          // by the hash of the path that the model names
    dio_table listings;       // the folders that were searched for another letter case, and their entries
    DIO_ARRAY(void *) blocks; // released with the rest
} model_files;

// Reads the model's own file, wherever it is. Here and below, bytes last until dio_model_files_free.
dio_status dio_model_files_read_own(model_files *files, const char *path, model_bytes *out);

// Reads a file that the model names, once however often it is named, and lists it in DIO_MODEL_FILES even if it is
// missing. With `out` NULL it is only listed. The name may have backslashes, and any letter case if only one file fits.
// Errors have no path, and quote `label`. A name that leads outside is DIO_GLTF_URI.
dio_status dio_model_files_fetch(model_files *files, const char *name, const char *label, model_bytes *out);

// Takes over a block from dio_allocate, also if it fails. NULL is DIO_OUT_OF_MEMORY.
dio_status dio_model_files_adopt(model_files *files, void *block);

void dio_model_files_free(model_files *files);
