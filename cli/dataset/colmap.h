// A sparse model in the text files of COLMAP's "Output Format".
#pragma once

#include "dataset/dataset.h"

// Gives the record some points of the surface that its picture shows, which Gaussian splatting starts from. `color` may
// be null. The more pictures there are, the fewer each gets.
bool sample_points(dio_image depth, dio_image color, uint32_t picture_count, picture_record *record);

char *write_colmap_cameras(const dataset *all);
char *write_colmap_images(const dataset *all);
char *write_colmap_points(const dataset *all);
