#include "dataset/colmap.h"
#include "dataset/nerf.h"

const dataset_file dataset_files[] = {
    {"transforms.json", DATASET_NERF, FORMAT_JSON, write_nerf_transforms},
    {"sparse/0/cameras.txt", DATASET_COLMAP, FORMAT_TEXT, write_colmap_cameras},
    {"sparse/0/images.txt", DATASET_COLMAP, FORMAT_TEXT, write_colmap_images},
    {"sparse/0/points3D.txt", DATASET_COLMAP, FORMAT_TEXT, write_colmap_points},
    {0},
};
