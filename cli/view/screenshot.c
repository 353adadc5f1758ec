#include "view/screenshot.h"

#include "failure.h"
#include "render/overwrite.h"

#include <stdlib.h>
#include <string.h>

bool write_screenshot(const model_file *model, dio_image image, char **out_path) {
    void *bytes = NULL;
    size_t size = 0;
    *out_path = NULL;
    if (!ok(dio_image_encode(image, NULL, &bytes, &size))) return false;
    input_set inputs = {0}; // a texture that is missing has a free name
    input_set_add_model(&inputs, model);
    const char *name = file_name_of(model->path), *ending = strrchr(name, '.');
    dio_status status = DIO_STATE;
    for (unsigned number = 1; status == DIO_STATE; number++) {
        free(*out_path);
        *out_path = text_printf("%.*s-%u.png", ending ? (int)(ending - name) : (int)strlen(name), name, number);
        if (check_not_an_input(&inputs, *out_path)) status = dio_create_file(*out_path, bytes, size);
    }
    input_set_free(&inputs);
    dio_free(bytes);
    return ok(status);
}
