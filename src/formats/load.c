// Loading a model: the content says which format it is, and that format's reader feeds the builder.
#include "formats/format.h"

// The first that recognises a file reads it, so those with a signature come before those that can only guess.
static const model_format *const formats[] = {&dio_gltf_format, &dio_stl_format};

typedef struct load {
    model_builder builder;
    model_files files;
    dio_saved_error earlier_error; // the thread's, which a load that succeeds leaves as it was
} load;

static const char *why_unknown(model_bytes file) {
    if (starts_with(file, "\xff\xfe") || starts_with(file, "\xfe\xff")) return "the file is UTF-16; save it as UTF-8";
    if (starts_with(file, "version https://git-lfs")) return "the file is a Git LFS pointer, not the model itself";
    file = without_byte_order_mark(file);
    for (size_t i = 0; i < file.size; i++) {
        if (file.data[i] > ' ') return "the file is neither glTF nor GLB nor STL";
    }
    return "the file is empty";
}

static dio_status read_model(load *self, model_bytes file, dio_model *out) {
    for (size_t i = 0; i < DIO_COUNT_OF(formats); i++) {
        if (!formats[i]->recognises(file)) continue;
        self->builder.invalid = formats[i]->invalid;
        DIO_TRY(formats[i]->read(file, &self->files, &self->builder));
        return dio_builder_publish(&self->builder, out);
    }
    return dio_fail_with_fix(DIO_GLTF_INVALID, "", "Export the model as glTF 2.0 or STL.", "%s", why_unknown(file));
}

// `end` must follow, even if this fails. Errors are muted in between, since some become warnings.
static dio_status begin(load *self, const dio_model_options *options, const char *label) {
    dio_save_error(&self->earlier_error);
    dio_mute_errors();
    self->files = (model_files){.builder = &self->builder, .locale = dio_enter_c_locale()};
    DIO_TRY(dio_builder_start(&self->builder, options, label));
    self->files.folder = self->builder.options.folder;
    return DIO_OK;
}

static dio_status end(load *self, dio_status status) {
    dio_saved_error error;
    dio_save_error(&error);
    dio_model_files_free(&self->files);
    dio_builder_free(&self->builder);
    dio_leave_c_locale(self->files.locale);
    dio_unmute_errors();
    if (!status) {
        dio_restore_error(&self->earlier_error);
        return DIO_OK;
    }
    return dio_fail_with_fix(status == DIO_MODEL_INVALID ? self->builder.invalid : status,
                             *error.path.text ? error.path.text : self->builder.label, error.fix, "%s", error.message);
}

static dio_status load_file(load *self, const char *path, dio_model *out) {
    const char *slash = strrchr(path, '/');
    if (!self->files.folder)
        self->files.folder = dio_arena_string(&self->builder.scratch, path, slash ? (size_t)(slash - path) + 1 : 0);
    if (!self->files.folder) return DIO_OUT_OF_MEMORY;
    model_bytes file;
    DIO_TRY(dio_model_files_read_own(&self->files, path, &file));
    return read_model(self, file, out);
}

dio_status dio_model_load(const char *path, const dio_model_options *options, dio_model *out) {
    DIO_REQUIRE(path);
    DIO_REQUIRE(out);
    load self;
    dio_status status = begin(&self, options, path);
    return end(&self, status ? status : load_file(&self, path, out));
}

static dio_status load_bytes(load *self, model_bytes file, dio_model *out) {
    const dio_model_options *options = &self->builder.options;
    if (!self->files.folder && options->read) self->files.folder = "";
    DIO_TRY(dio_check_model_limit((double)file.size, "bytes", (double)options->max_file_bytes, "max_file_bytes"));
    self->builder.model->info.file_bytes = file.size;
    return read_model(self, file, out);
}

dio_status dio_model_load_memory(const void *bytes, size_t size, const dio_model_options *options, dio_model *out) {
    DIO_REQUIRE(bytes);
    DIO_REQUIRE(out);
    load self;
    dio_status status = begin(&self, options, "bytes");
    return end(&self, status ? status : load_bytes(&self, (model_bytes){bytes, size}, out));
}
