// Wavefront OBJ. ufbx reads it, after one quick pass over the lines for what ufbx leaves out: all the material
// libraries, the numbers of smoothing groups, and vertices that no face uses, which are a point cloud.
#include "formats/obj/materials.h"
#include "formats/parts/nodes.h"

typedef struct obj_reader {
    scene_importer importer;
    model_bytes file;
    obj_libraries libraries;
    size_t vertex_count, normal_count;
    bool has_elements, has_groups, lacks_normals;

    // Where the search for smoothing groups has come to.
    model_bytes unsmoothed;
    uint32_t group;
} obj_reader;

// The start of the file shows whether a copy is worth making.
static dio_status tidy_if_needed(obj_reader *self) {
    model_bytes start = {self->file.data, DIO_MIN(self->file.size, 1 << 16)};
    bool is_needed = !memchr(start.data, '\n', start.size);
    for (obj_line line; take_line(&start, &line);) {
        is_needed |= *line.keyword == 'v' && memchr(line.rest, ',', (size_t)(line.end - line.rest));
        is_needed |= has_keyword(&line, "mtllib") && line.rest == line.end;
    }
    if (!is_needed) return DIO_OK;
    char *copy = NULL;
    DIO_TRY(dio_builder_borrow(self->importer.builder, self->file.size, 1, &copy));
    dio_obj_tidy(memcpy(copy, self->file.data, self->file.size), self->file.size);
    self->file.data = (const unsigned char *)copy;
    return DIO_OK;
}

static dio_status survey(obj_reader *self) {
    obj_line line;
    for (model_bytes rest = self->file; take_line(&rest, &line);) {
        self->vertex_count += has_keyword(&line, "v");
        self->normal_count += has_keyword(&line, "vn");
        self->has_groups |= has_keyword(&line, "s");
        self->has_elements |= has_keyword(&line, "f") || has_keyword(&line, "l") || has_keyword(&line, "p");
        if (has_keyword(&line, "mtllib")) DIO_TRY(dio_obj_add_libraries(self->importer.files, &line, &self->libraries));
    }
    return DIO_OK;
}

// Most programs write colours from 0 to 1, and some from 0 to 255.
static void find_color_range(polygon_mesh *mesh) {
    for (size_t i = 0; i < mesh->colors.count; i++) {
        dio_dvec3 color = vector_of(&mesh->colors, i);
        if (color.x > 2 || color.y > 2 || color.z > 2) mesh->color_range = 255;
    }
}

// ---- Point clouds ----

static dio_status read_points(obj_reader *self, polygon_mesh *mesh) {
    model_builder *builder = self->importer.builder;
    size_t count = self->vertex_count, vertex = 0, normal = 0;
    double (*positions)[3] = NULL, (*normals)[3] = NULL, (*colors)[3] = NULL;
    DIO_TRY(dio_builder_borrow(builder, count, sizeof *positions, &positions));
    if (self->normal_count == count) DIO_TRY(dio_builder_borrow(builder, count, sizeof *normals, &normals));
    obj_line line;
    for (model_bytes rest = self->file; take_line(&rest, &line);) {
        if (normals && has_keyword(&line, "vn")) dio_obj_read_numbers(&line, normals[normal++], 3);
        if (!has_keyword(&line, "v")) continue;
        double numbers[6] = {0};
        size_t found = dio_obj_read_numbers(&line, numbers, 6);
        if (found < 3) DIO_TRY(dio_obj_blame_line(self->file));
        if (found == 6 && !colors) DIO_TRY(dio_builder_borrow(builder, count, sizeof *colors, &colors));
        if (found == 6) memcpy(colors[vertex], numbers + 3, sizeof *colors);
        memcpy(positions[vertex++], numbers, sizeof *positions);
    }
    *mesh = (polygon_mesh){.positions = {positions, count, .width = 3, .is_double = true},
                           .corner_count = count,
                           .face_count = count,
                           .face_size = 1,
                           .normals = {normals, count, .width = 3, .is_double = true},
                           .colors = {colors, colors ? count : 0, .width = 3, .is_double = true}};
    return DIO_OK;
}

static dio_status read_cloud(obj_reader *self) {
    model_builder *builder = self->importer.builder;
    polygon_mesh mesh;
    polygon_parts parts;
    uint32_t material = 0, index = 0;
    DIO_TRY(read_points(self, &mesh));
    find_color_range(&mesh);
    mesh.origin = dio_origin_for(&mesh.positions);
    DIO_TRY(dio_split_polygons(builder, &mesh, NULL, 0, &parts));
    if (parts.count) DIO_TRY(dio_plain_material_for(builder, &self->importer.plain, parts.items, &material));
    DIO_TRY(dio_add_polygon_mesh(builder, NULL, parts, &material, NULL, &index));
    DIO_TRY(dio_add_mesh_node(builder, NULL, index, DIO_NO_INDEX, mesh.origin));
    return dio_builder_complete(builder);
}

// ---- Smoothing groups ----

static bool is_polygon(const obj_line *line) {
    const char *third = line->rest;
    for (int i = 0; i < 2; i++) third = skip_spaces(skip_word(third, line->end), line->end);
    return has_keyword(line, "f") && ((third < line->end && *third != '#') || line->end[-1] == '\\');
}

// ufbx keeps the polygons in the file's order, so each one's group is that of the next such line.
static uint32_t group_of_next_polygon(obj_reader *self) {
    for (obj_line line; take_line(&self->unsmoothed, &line) && !is_polygon(&line);) {
        if (!has_keyword(&line, "s")) continue;
        double number = line.end - line.rest == 2 && memcmp(line.rest, "on", 2) == 0;
        dio_obj_read_numbers(&line, &number, 1);
        self->group = number > 0 && number <= UINT32_MAX ? (uint32_t)number : 0;
    }
    return self->group;
}

// A file that has neither normals nor groups says nothing of its edges, and gets the builder's normals.
static dio_status adjust_mesh(scene_importer *importer, polygon_mesh *mesh) {
    obj_reader *self = importer->context;
    uint32_t *groups = NULL;
    find_color_range(mesh);
    if (!self->has_groups || !self->lacks_normals) return DIO_OK;
    DIO_TRY(dio_builder_borrow(importer->builder, mesh->face_count, sizeof *groups, &groups));
    for (size_t i = 0; i < mesh->face_count; i++)
        groups[i] = face_of(mesh, i).corner_count >= 3 ? group_of_next_polygon(self) : 0;
    return mesh->normals.values ? DIO_OK : dio_smooth_polygons(importer->builder, mesh, groups);
}

// ---- The file ----

static dio_status read_material(scene_importer *importer, const ufbx_material *from, model_material *out,
                                loose_maps *out_maps, bool *out_is_known) {
    const obj_libraries *libraries = &((const obj_reader *)importer->context)->libraries;
    *out_is_known = from->props.props.count || from->textures.count;
    return *out_is_known ? dio_obj_read_material(importer, libraries, from, out, out_maps) : DIO_OK;
}

static dio_status read_elements(obj_reader *self) {
    scene_importer *importer = &self->importer;
    DIO_TRY(dio_obj_finish_libraries(importer->files, &self->libraries));
    if (self->libraries.folder) importer->folder = self->libraries.folder;
    ufbx_load_opts options = {.file_format = UFBX_FILE_FORMAT_OBJ,
                              .obj_mtl_data = {self->libraries.text.chars, self->libraries.text.length}};
    DIO_TRY(dio_ufbx_load(importer, self->file, options, "OBJ"));
    for (size_t i = 0; i < importer->scene->meshes.count; i++)
        self->lacks_normals |= !importer->scene->meshes.data[i]->vertex_normal.exists;
    self->unsmoothed = self->file;
    return dio_ufbx_add_nodes(importer);
}

static dio_status read_obj(obj_reader *self) {
    DIO_TRY(tidy_if_needed(self));
    DIO_TRY(survey(self));
    if (!self->has_elements) return read_cloud(self);
    dio_status status = read_elements(self);
    if (status == DIO_MODEL_INVALID) DIO_TRY(dio_obj_blame_line(self->file));
    return status ? status : dio_builder_complete(self->importer.builder);
}

dio_status dio_read_obj(model_bytes file, model_files *files, model_builder *builder) {
    obj_reader self = {.importer = {files, builder, "", read_material, adjust_mesh, .context = &self},
                       .file = without_byte_order_mark(file)};
    dio_status status = read_obj(&self);
    dio_ufbx_free(&self.importer);
    dio_free(self.libraries.text.chars);
    dio_free(self.libraries.known.slots);
    return status;
}
