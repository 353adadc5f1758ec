// Loading a model: the content says which format it is, and that format's reader feeds the builder.
#include "base/platform/paths.h"
#include "formats/format.h"

typedef struct load {
    model_builder builder;
    model_files files;
    dio_saved_error earlier_error; // the thread's, which a load that succeeds leaves as it was
} load;

static dio_status read_model(load *self, model_bytes file, dio_model *out) {
    DIO_TRY(dio_read_model(file, &self->files, &self->builder));
    return dio_builder_publish(&self->builder, out);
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
    if (!self->files.folder)
        self->files.folder = dio_arena_string(&self->builder.scratch, path, (size_t)(dio_name_in_path(path) - path));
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
