// In a browser, the larger readers are WebAssembly modules of their own, which the page fetches when a file needs one.
// web/readers.js links such a module into the program: it shares the memory, and calls the functions listed here.
// One that is missing from the list is named in the browser's LinkError.
#include "base/text.h"
#include "formats/format.h"
#include "formats/letter_case.h"

#include <diorama/color.h>
#include <diorama/transform.h>

#include <stdio.h>
#include <stdlib.h>

typedef struct lent_function {
    const char *name;
    void (*function)(void);
} lent_function;

// A module's function, or NULL if the page has not fetched it. `lent` ends with a NULL name.
model_reader *dio_js_find_reader(const char *module, const char *function, const lent_function *lent);

// clang-format off
#define LEND(function) {#function, (void (*)(void))(function)}
static const lent_function lent[] = {
    LEND(dio_allocate_raw), LEND(dio_archive_open), LEND(dio_archive_unpack), LEND(dio_arena_allocate),
    LEND(dio_builder_add_animation), LEND(dio_builder_add_camera), LEND(dio_builder_add_channel),
    LEND(dio_builder_add_image), LEND(dio_builder_add_light), LEND(dio_builder_add_loose_material),
    LEND(dio_builder_add_material), LEND(dio_builder_add_mesh), LEND(dio_builder_add_name), LEND(dio_builder_add_node),
    LEND(dio_builder_add_skin), LEND(dio_builder_add_source), LEND(dio_builder_borrow), LEND(dio_builder_borrow_text),
    LEND(dio_builder_complete), LEND(dio_builder_grow), LEND(dio_builder_keep), LEND(dio_builder_keep_text),
    LEND(dio_builder_room), LEND(dio_builder_set_space), LEND(dio_builder_spend), LEND(dio_builder_warn),
    LEND(dio_check_model_limit), LEND(dio_decompose_matrix), LEND(dio_format_path), LEND(dio_free), LEND(dio_grow),
    LEND(dio_has_ending), LEND(dio_hash), LEND(dio_hash_in_lower_case), LEND(dio_is_usd), LEND(dio_is_zip),
    LEND(dio_join_path), LEND(dio_last_error), LEND(dio_light_init), LEND(dio_model_files_fetch),
    LEND(dio_model_files_has), LEND(dio_model_files_search), LEND(dio_model_plain_material), LEND(dio_model_plain_node),
    LEND(dio_name_in_path), LEND(dio_raise), LEND(dio_refuse_splats), LEND(dio_same_ignoring_case), LEND(dio_srgb),
    LEND(dio_table_get), LEND(dio_table_put), LEND(dio_text_append),

    LEND(acos), LEND(asin), LEND(atan), LEND(atan2), LEND(cos), LEND(fmax), LEND(fmaxf), LEND(fmin), LEND(fminf),
    LEND(free), LEND(ldexp), LEND(malloc), LEND(memchr), LEND(memcmp), LEND(nextafter), LEND(pow), LEND(qsort),
    LEND(realloc), LEND(round), LEND(sin), LEND(snprintf), LEND(strchr), LEND(strcmp), LEND(strcspn), LEND(strlen),
    LEND(strncmp), LEND(strrchr), LEND(strspn), LEND(strstr), LEND(strtod), LEND(strtoul), LEND(strtoull), LEND(tan),
    {NULL, NULL},
};
// clang-format on

static dio_status read_with(const char *module, const char *function, model_bytes file, model_files *files) {
    model_reader *reader = dio_js_find_reader(module, function, lent);
    if (reader) return reader(file, files, files->builder);
    return dio_fail_with_fix(DIO_UNSUPPORTED, "",
                             "Name the model, with its usual ending, in the \"files\" option of run().",
                             "the page has not fetched the reader of %s", files->builder->model->info.format);
}

#define FORWARD(module, function)                                                       \
    dio_status function(model_bytes file, model_files *files, model_builder *builder) { \
        (void)builder;                                                                  \
        return read_with(module, #function, file, files);                               \
    }

FORWARD("3mf", dio_read_3mf)
FORWARD("fbx", dio_read_fbx)
FORWARD("fbx", dio_read_obj)
FORWARD("ply", dio_read_ply)
FORWARD("usd", dio_read_usd)
