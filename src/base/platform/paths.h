// The text of paths, and what each system's files share.
#pragma once

#include <diorama/platform.h>

// What follows the last separator, or the drive.
const char *dio_name_in_path(const char *path);

// A name beside `path` that no other write is using. Release *out with dio_free.
dio_status dio_name_temporary(const char *path, uint64_t process_id, char **out);

// These raise their error, and return it.
dio_status dio_fail_name_is_taken(const char *path);
dio_status dio_fail_not_replaceable(const char *path);

// Each system has its own. A folder that exists is no error.
dio_status dio_create_one_folder(const char *path);
