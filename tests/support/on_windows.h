// What the suites use of POSIX and of cmocka 2, for the build for Windows. Every test file there starts with this. A
// test that needs a link or a pipe is skipped where it makes one, and tests/windows has its own for those cases.
#pragma once

#define _USE_MATH_DEFINES

#include <io.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define setenv(name, value, replaces) _putenv_s(name, value)
#define mkdir(path, mode) mkdir(path)
#define mkdtemp(pattern) (_mktemp(pattern) && mkdir(pattern, 0) == 0 ? (pattern) : NULL)
#define symlink(target, path) ((void)(target), (void)(path), skip(), 0)
#define mkfifo(path, mode) ((void)(path), skip(), 0)
#define assert_int_in_range assert_in_range
