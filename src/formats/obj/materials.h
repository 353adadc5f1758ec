// MTL, the files that hold an OBJ's materials.
#pragma once

#include "base/text.h"
#include "formats/fbx/importer.h"
#include "formats/obj/lines.h"

// Starts zeroed. Release `text.chars` and `known.slots` with dio_free.
typedef struct obj_libraries {
    dio_text text;       // of them all, one after another
    const char *folder;  // of the first, relative to the model's; NULL until one is read
    const char *missing; // the first that is not there
    dio_table known;     // by the address of their bytes
    size_t count;
    bool is_blenders;
} obj_libraries;

// Reads the files that an "mtllib" line names.
dio_status dio_obj_add_libraries(model_files *files, const obj_line *line, obj_libraries *libraries);
// Where those are not there, a model that was renamed along with its library finds that under its own name.
dio_status dio_obj_finish_libraries(model_files *files, obj_libraries *libraries);

dio_status dio_obj_read_material(scene_importer *self, const obj_libraries *libraries, const ufbx_material *from,
                                 model_material *out, loose_maps *out_maps);
