// What a program around Diorama needs of the operating system: files, folders, processes and threads. The command
// uses this header instead of the system's own. diorama.h does not include it. Layer: base.
//
// Paths are UTF-8, with '/' between their parts. On Windows, a path that is given may have '\' too, and be of any
// length. What the system refuses is DIO_IO, with its reason in the message.
#ifndef DIORAMA_PLATFORM_H
#define DIORAMA_PLATFORM_H

#include <diorama/base.h>

// ---- The text of paths ----

// Of the part that says where a path starts: "/", and on Windows also "C:/", "C:" or "//server/share/". 0 if it has
// none.
DIO_API size_t dio_path_root_length(const char *path);

// On Windows, turns each '\' into '/'. Elsewhere it is a character like any other, and stays.
DIO_API void dio_path_use_slashes(char *path);

// Whether Windows takes a part after the root for something else than a file, as it does NUL.png and a.png:b, or
// forbids it. No file is written under such a name. False on other systems.
DIO_API bool dio_path_has_reserved_name(const char *path);

// ---- Files ----

typedef enum dio_file_kind {
    DIO_FILE_NONE, // nothing has the name, or it is a link that leads nowhere
    DIO_FILE_REGULAR,
    DIO_FILE_FOLDER,
    DIO_FILE_SPECIAL, // a pipe, a device or a socket
} dio_file_kind;

// A moment by the file system's clock, since 1970.
typedef struct dio_file_time {
    int64_t seconds, nanoseconds;
} dio_file_time;

// Its layout is frozen. Everything is 0 for DIO_FILE_NONE.
typedef struct dio_file_info {
    dio_file_kind kind;
    bool is_link;            // the path's last part is a link; the other fields are of what it leads to
    uint64_t volume, number; // both are equal if, and only if, two paths lead to one file
    uint64_t size;
    dio_file_time modified; // of the content; programs can set it, and copies may keep it
    dio_file_time touched;  // of any change to the file; programs cannot set it
} dio_file_info;

// Follows links. A file that does not exist is no error.
DIO_API dio_status dio_get_file_info(const char *path, dio_file_info *out);

// The earliest time that a file would get if it were changed now.
DIO_API dio_file_time dio_file_time_now(void);

// Reads a regular file of at most `max_size` bytes (else DIO_LIMIT), and puts a NUL after them. Anything else, such as
// a pipe, is refused without blocking. Release *out_bytes with dio_free.
DIO_API dio_status dio_read_file(const char *path, size_t max_size, char **out_bytes, size_t *out_size);

// Reads up to `size` bytes of a regular file, from `offset` on. *out_size is less where the file ends.
DIO_API dio_status dio_read_file_part(const char *path, uint64_t offset, void *bytes, size_t size, size_t *out_size);

// Writes a temporary file beside `path` and renames it, so the file appears whole or not at all. A file that is
// replaced passes on its permissions, and its owner where the system allows. A link is replaced, not followed.
DIO_API dio_status dio_write_file(const char *path, const void *bytes, size_t size);

// The same, but never replaces anything: DIO_STATE if the name is taken, even by a link that leads nowhere.
DIO_API dio_status dio_create_file(const char *path, const void *bytes, size_t size);

// Fails as dio_write_file would for a bad name or folder, and leaves nothing behind.
DIO_API dio_status dio_check_writable(const char *path);

// Removes a file, a link or an empty folder.
DIO_API dio_status dio_remove_file(const char *path);

// ---- Folders ----

// Makes the folder, and the missing ones above it. One that exists is no error.
DIO_API dio_status dio_create_folder(const char *path);

// `name` has no folder in front, and lasts for the call, which may use the library.
typedef void (*dio_folder_entry_fn)(const char *name, void *user);

// Calls `visit` for each entry but "." and "..", in the order of the names' bytes.
DIO_API dio_status dio_list_folder(const char *path, dio_folder_entry_fn visit, void *user);

// The absolute path of something that exists, with no link, "." or ".." in it. Release *out with dio_free.
DIO_API dio_status dio_resolve_path(const char *path, char **out);

// ---- Journals ----
//
// A journal is a file that several processes append to. Its locks are between processes: open a file once in each, and
// use it from one thread at a time. On a file system without locks, appends still work but no process is ever alone.
DIO_HANDLE_TYPE(dio_journal);

// Creates the file if it does not exist.
DIO_API dio_status dio_journal_open(const char *path, dio_journal *out);
DIO_API void dio_journal_close(dio_journal journal);

// Waits until no other process holds the lock. While this one does, no other can open the journal.
DIO_API dio_status dio_journal_lock(dio_journal journal);
DIO_API void dio_journal_unlock(dio_journal journal);

// Whether no other process has it open. That stays true for as long as the lock is held.
DIO_API bool dio_journal_is_alone(dio_journal journal);

// The whole content, with a NUL after it. Release *out_bytes with dio_free.
DIO_API dio_status dio_journal_read(dio_journal journal, char **out_bytes, size_t *out_size);

// Adds the bytes at the end, in one piece. A full disk may leave a part of them there.
DIO_API dio_status dio_journal_append(dio_journal journal, const void *bytes, size_t size);

// Replaces the content as dio_write_file does. DIO_STATE unless this process holds the lock and is alone. The lock is
// given up and taken again, so another process may have appended by the time that this returns.
DIO_API dio_status dio_journal_rewrite(dio_journal journal, const void *bytes, size_t size);

// ---- Processes ----
//
// A dio_process is a channel for messages of text, to a child process or from a child to its parent.
DIO_HANDLE_TYPE(dio_process);

// Runs the program's own executable as a child, with the same environment and standard streams. `arguments` is its
// argv, which ends with NULL. The child calls dio_process_open_parent. If SIGCHLD was ignored, it no longer is.
DIO_API dio_status dio_process_start_self(const char *const *arguments, dio_process *out);

// DIO_STATE if dio_process_start_self did not start this process.
DIO_API dio_status dio_process_open_parent(dio_process *out);

// Waits until the whole message is under way. Any number of threads may send while one receives. DIO_IO if the other
// process has gone.
DIO_API dio_status dio_process_send(dio_process process, const char *message);

// Waits up to `timeout`, which may be INFINITY, for the next message. *out_message is NULL if none came, and otherwise
// lasts until the next call. DIO_IO once the other process has gone and its messages have been received.
DIO_API dio_status dio_process_receive(dio_process process, double timeout, const char **out_message);

// Its layout is frozen.
typedef struct dio_process_exit {
    int32_t status;  // the exit status, or -1 if it was killed or crashed
    char reason[60]; // then the system's words for that, such as "Segmentation fault"
} dio_process_exit;

// Closes the channel. A child is killed if it still runs, and waited for. `out_exit` may be NULL.
DIO_API void dio_process_destroy(dio_process process, dio_process_exit *out_exit);

// ---- Other programs ----
//
// A dio_tool is another program, such as an encoder, that turns the bytes on its standard input into one file.
DIO_HANDLE_TYPE(dio_tool);

// Among a tool's arguments, this stands for the path of the file that it is to write, in which it may seek. The file
// exists already, in no folder of the user's, and ends with the tool.
#define DIO_TOOL_RESULT "<result>"

// Looks for the program `arguments[0]` on the search path, and starts it. `arguments` ends with NULL. No shell is
// involved, so each argument arrives as it is.
DIO_API dio_status dio_tool_start(const char *const *arguments, dio_tool *out);

// Waits until it has taken the bytes. DIO_IO if it has stopped reading; dio_tool_finish then tells why.
DIO_API dio_status dio_tool_write(dio_tool tool, const void *bytes, size_t size);

// Ends its input, waits for it, and reads its file. Release *out_bytes with dio_free. If its exit status is not 0, the
// result is DIO_IO, and the message quotes the first line of its standard error. A second call is DIO_STATE.
DIO_API dio_status dio_tool_finish(dio_tool tool, char **out_bytes, size_t *out_size);

// Kills it if it still runs.
DIO_API void dio_tool_destroy(dio_tool tool);

// ---- This process ----

// Call this first in main. If the program was started with a standard stream closed, the next file that it opened
// would take that stream's place, and receive its messages. Such a stream stays unusable, but its place is taken.
// On Windows, files and pipes then pass bytes unchanged, and a console takes UTF-8 and escape sequences.
DIO_API void dio_prepare_standard_streams(void);

typedef enum dio_stream { DIO_STREAM_INPUT, DIO_STREAM_OUTPUT, DIO_STREAM_ERROR } dio_stream;

// False for a file, a pipe, or a stream that is closed.
DIO_API bool dio_stream_is_terminal(dio_stream stream);

// Of the file, the pipe or the device that the stream leads to. DIO_FILE_NONE if it is closed.
DIO_API dio_status dio_get_stream_info(dio_stream stream, dio_file_info *out);

// The most memory that the process may map, as `ulimit -v` or `ulimit -d` sets it; 0 if there is no limit.
DIO_API uint64_t dio_get_memory_limit(void);

// From now on a crash or an abort, such as a driver's, prints `message` on standard error and ends the process with
// `exit_status`. The message is copied, up to 511 bytes. Call it while there is only one thread.
DIO_API void dio_exit_on_crash(const char *message, int exit_status);

// ---- Threads and the clock ----

DIO_HANDLE_TYPE(dio_os_thread);
DIO_HANDLE_TYPE(dio_os_mutex);

// DIO_LIMIT if the system has no thread to give, as in a browser.
DIO_API dio_status dio_os_thread_start(void (*function)(void *user), void *user, dio_os_thread *out);

// Waits for the function to return, and releases the thread.
DIO_API void dio_os_thread_join(dio_os_thread thread);

// A mutex is not recursive. Locking a null or dead one does nothing.
DIO_API dio_status dio_os_mutex_create(dio_os_mutex *out);
DIO_API void dio_os_mutex_lock(dio_os_mutex mutex);
DIO_API void dio_os_mutex_unlock(dio_os_mutex mutex);
DIO_API void dio_os_mutex_destroy(dio_os_mutex mutex);

// At least 1.
DIO_API uint32_t dio_os_core_count(void);

// Seconds on a clock that never goes back, from an arbitrary start.
DIO_API double dio_os_seconds(void);

// Blocks the calling thread for at least that long.
DIO_API void dio_os_sleep(double seconds);

#endif
