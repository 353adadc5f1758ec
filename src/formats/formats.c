// The list of formats. The content says which one a file has, and its name does not.
#include "formats/format.h"

// The build defines these as 0 or 1, by the option DIORAMA_FORMATS.
#if !DIO_READS_FBX
#define dio_read_fbx NULL
#endif
#if !DIO_READS_OBJ
#define dio_read_obj NULL
#endif
#if !DIO_READS_PLY
#define dio_read_ply NULL
#endif
#if !DIO_READS_3MF
#define dio_read_3mf NULL
#endif
#if !DIO_READS_USD
#define dio_read_usd NULL
#endif
#if !DIO_READS_ZIP
#define dio_read_zip NULL
#endif

typedef struct model_format {
    const char *name;
    model_signature *recognises;
    model_reader *read; // NULL if the build has left it out
    bool is_guessed;    // it has no signature, so the formats that are known and not read are ruled out first
} model_format;

// The first that recognises a file reads it, so those with a signature come before those that can only guess.
static const model_format formats[] = {
    {"zip", dio_is_zip, dio_read_zip, false}, {"FBX", dio_is_fbx, dio_read_fbx, false},
    {"USD", dio_is_usd, dio_read_usd, false}, {"PLY", dio_is_ply, dio_read_ply, false},
    {"3MF", dio_is_3mf, dio_read_3mf, false}, {"glTF", dio_is_gltf, dio_read_gltf, false},
    {"STL", dio_is_stl, dio_read_stl, true},  {"OBJ", dio_is_obj, dio_read_obj, true},
};

static const model_format *format_of(model_bytes file) {
    for (size_t i = 0; i < DIO_COUNT_OF(formats); i++) {
        if (formats[i].recognises(file)) return &formats[i];
    }
    return NULL;
}

bool dio_is_model(model_bytes file) {
    return format_of(file) != NULL;
}

static const char *why_unknown(model_bytes file) {
    if (starts_with(file, "\xff\xfe") || starts_with(file, "\xfe\xff")) return "the file is UTF-16; save it as UTF-8";
    if (starts_with(file, "version https://git-lfs")) return "the file is a Git LFS pointer, not the model itself";
    if (dio_has_text(file, 512, "<html") || dio_has_text(file, 512, "<!DOCTYPE html"))
        return "the file is a web page, not the model itself";
    if (dio_has_text(file, 4096, "newmtl ")) return "the file holds only materials (MTL); open the OBJ that names it";
    file = without_byte_order_mark(file);
    for (size_t i = 0; i < file.size; i++) {
        if (file.data[i] > ' ') return "the file is not glTF, GLB, OBJ, FBX, STL, PLY, 3MF, USD or a zip of one";
    }
    return "the file is empty";
}

dio_status dio_read_model(model_bytes file, model_files *files, model_builder *builder) {
    const model_format *format = format_of(file);
    if (!format || format->is_guessed) DIO_TRY(dio_refuse_known_format(file, format ? NULL : files->own_name));
    if (!format)
        return dio_fail_with_fix(DIO_GLTF_INVALID, "", "Export the model as glTF 2.0.", "%s", why_unknown(file));
    if (!format->read) {
        return dio_fail_with_fix(
            DIO_UNSUPPORTED, "", "Export the model as glTF 2.0, or use a build that has the reader.",
            "the file is %s, and this build has no reader for that (DIORAMA_FORMATS)", format->name);
    }
    builder->model->info.format = format->name;
    return format->read(file, files, builder);
}
