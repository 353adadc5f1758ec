// Annotations for object detection, as COCO's "Data format" has them.
#pragma once

#include "dataset/dataset.h"

// Gives a record that has its objects their masks. `ids` has an object's id, or 0, for each pixel.
void encode_coco_masks(const uint32_t *ids, size_t object_count, picture_record *record);

char *write_coco_annotations(const dataset *all);
