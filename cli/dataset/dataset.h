// The files that describe all the pictures of a model to other programs. Each is made from a record of every picture.
#pragma once

#include "options/settings.h"
#include "scene/scene.h"

#include <diorama/batch.h>

// A point of the model that a picture shows.
typedef struct seen_point {
    double x, y; // in the picture
    dio_dvec3 position;
    uint8_t color[3];
} seen_point;

// It owns all that it points to.
typedef struct picture_record {
    char *file, *depth_file; // from the dataset's folder; the second may be NULL
    dio_shot_view view;      // as it was drawn
    seen_point *points;      // for COLMAP
    size_t point_count;
    dio_object_truth *objects; // with --labels: one for each of the scene's, with OpenGL's axes
    json_t *masks;             // for COCO: each one's, encoded
} picture_record;

typedef struct dataset {
    picture_record *pictures;
    uint32_t count;
    const composed_scene *scene;
    double depth_scale; // what a 16-bit PNG stores for a depth of 1
} dataset;

typedef struct dataset_file {
    const char *name; // from the dataset's folder
    dataset_kind kind;
    file_format format;
    char *(*write)(const dataset *all); // the caller frees the text
    bool names_pictures;
} dataset_file;

// Ends with a NULL name.
extern const dataset_file dataset_files[];

// These refuse a view that the chosen formats cannot describe: this one, or any of --views.
bool check_dataset_view(const settings *given, const dio_shot_view *view);
bool check_dataset_views(const settings *given);

void dataset_free(dataset *all);
