#include "dataset/bop.h"
#include "dataset/coco.h"
#include "dataset/colmap.h"
#include "dataset/nerf.h"

const dataset_file dataset_files[] = {
    {"transforms.json", DATASET_NERF, FORMAT_JSON, write_nerf_transforms, true},
    {"sparse/0/cameras.txt", DATASET_COLMAP, FORMAT_TEXT, write_colmap_cameras, false},
    {"sparse/0/images.txt", DATASET_COLMAP, FORMAT_TEXT, write_colmap_images, true},
    {"sparse/0/points3D.txt", DATASET_COLMAP, FORMAT_TEXT, write_colmap_points, false},
    {"annotations.json", DATASET_COCO, FORMAT_JSON, write_coco_annotations, true},
    {"scene_camera.json", DATASET_BOP, FORMAT_JSON, write_bop_cameras, false},
    {"scene_gt.json", DATASET_BOP, FORMAT_JSON, write_bop_poses, false},
    {"scene_gt_info.json", DATASET_BOP, FORMAT_JSON, write_bop_visibility, false},
    {0},
};
