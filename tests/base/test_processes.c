// Each test starts this program again, as a child that obeys one command for each message.
#include "support/test.h"

#include <diorama/platform.h>

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef _WIN32
#define die() _exit((int)0xC0000005)
#define CAUSE_OF_DEATH "Access violation (0xC0000005)"
#else
#define die() raise(SIGTERM)
#define CAUSE_OF_DEATH strsignal(SIGTERM)
#endif

// As a tool, it writes its last argument and then its input to the file that the first names, or else quotes it.
static int act_as_a_tool(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    if (!file) return fprintf(stderr, "%s\nmore", text), 3;
    dio_prepare_standard_streams();
    fputs(text, file);
    for (int byte; (byte = getchar()) != EOF;) fputc(byte, file);
    return fclose(file);
}

static const char *own_path;
#define AWKWARD "a \"b\" \\\\\"$HOME;%PATH% * é\\"

static int obey_parent(void) {
    dio_process parent;
    dio_journal journal = {0};
    const char *message = NULL;
    if (dio_process_open_parent(&parent)) return 1;
    while (!dio_process_receive(parent, INFINITY, &message)) {
        if (strcmp(message, "exit") == 0) _exit(7);
        if (strcmp(message, "die") == 0) die();
        if (strcmp(message, "crash") == 0) dio_exit_on_crash("", 9), abort();
        if (strncmp(message, "open ", 5) == 0) dio_journal_open(message + 5, &journal);
        if (strcmp(message, "append") == 0 && !dio_journal_lock(journal)) dio_journal_append(journal, "child;", 6);
        dio_journal_unlock(journal);
        dio_process_send(parent, message);
    }
    _exit(0);
}

static dio_process start_child(void) {
    dio_process child;
    assert_ok(dio_process_start_self((const char *[]){"test", "--child", NULL}, &child));
    return child;
}

static void assert_next_message(dio_process child, const char *expected) {
    const char *message = NULL;
    assert_ok(dio_process_receive(child, 60, &message));
    assert_non_null(message);
    assert_string_equal(message, expected);
}

static void messages_arrive_whole_and_in_order(void **state) {
    static char large[1 << 20];
    memset(large, 'x', sizeof large - 1);
    dio_process child = start_child();
    const char *message = "";
    assert_ok(dio_process_receive(child, 0.01, &message));
    assert_null(message);
    const char *const sent[] = {"one\ntwo", "", large};
    for (size_t i = 0; i < 3; i++) assert_ok(dio_process_send(child, sent[i]));
    for (size_t i = 0; i < 3; i++) assert_next_message(child, sent[i]);
    dio_process_destroy(child, NULL);
    assert_fails(dio_process_open_parent(&child), DIO_STATE, "no channel");
}

static dio_process_exit end_of(const char *command) {
    dio_process child = start_child();
    dio_process_exit end;
    const char *message = NULL;
    assert_ok(dio_process_send(child, command));
    assert_fails(dio_process_receive(child, 60, &message), DIO_IO, "gone");
    assert_fails(dio_process_send(child, "more"), DIO_IO, "cannot send");
    dio_process_destroy(child, &end);
    return end;
}

static void the_parent_learns_how_a_child_ended(void **state) {
#ifdef SIGCHLD
    signal(SIGCHLD, SIG_IGN);
#endif
    assert_int_equal(end_of("exit").status, 7);
    assert_int_equal(end_of("crash").status, 9);
    dio_process_exit killed = end_of("die");
    assert_int_equal(killed.status, -1);
    assert_string_equal(killed.reason, CAUSE_OF_DEATH);
}

static void assert_journal_holds(dio_journal journal, const char *expected) {
    char *text = NULL;
    size_t size = 0;
    assert_ok(dio_journal_read(journal, &text, &size));
    assert_string_equal(text, expected);
    dio_free(text);
}

static void a_journal_is_rewritten_only_by_one_who_is_alone(void **state) {
    char command[600] = "open ";
    strncat(command, scratch_path("journal"), sizeof command - 6);
    dio_journal journal;
    assert_ok(dio_journal_open(scratch_path("journal"), &journal));
    assert_fails(dio_journal_rewrite(journal, "", 0), DIO_STATE, "holds the lock");
    dio_process child = start_child();
    assert_ok(dio_process_send(child, command));
    assert_next_message(child, command);

    assert_ok(dio_journal_lock(journal));
    assert_false(dio_journal_is_alone(journal));
    assert_fails(dio_journal_rewrite(journal, "", 0), DIO_STATE, "alone");
    assert_ok(dio_process_send(child, "append"));
    dio_os_sleep(0.05); // time for the child to append, if the lock failed to stop it
    assert_ok(dio_journal_append(journal, "parent;", 7));
    dio_journal_unlock(journal);
    assert_next_message(child, "append");
    assert_journal_holds(journal, "parent;child;");

    dio_process_destroy(child, NULL);
    assert_ok(dio_journal_lock(journal));
    assert_ok(dio_journal_rewrite(journal, "new;", 4));
    assert_ok(dio_journal_append(journal, "more;", 5));
    assert_journal_holds(journal, "new;more;");
    dio_journal_close(journal);
}

typedef struct counter {
    dio_os_mutex mutex;
    int count;
} counter;

static void count_slowly(void *user) {
    counter *shared = user;
    dio_os_mutex_lock(shared->mutex);
    int before = shared->count;
    dio_os_sleep(0.005);
    shared->count = before + 1;
    dio_os_mutex_unlock(shared->mutex);
}

static void a_mutex_admits_one_thread_at_a_time(void **state) {
    counter shared = {0};
    dio_os_thread threads[4];
    assert_ok(dio_os_mutex_create(&shared.mutex));
    for (size_t i = 0; i < 4; i++) assert_ok(dio_os_thread_start(count_slowly, &shared, &threads[i]));
    for (size_t i = 0; i < 4; i++) dio_os_thread_join(threads[i]);
    dio_os_mutex_destroy(shared.mutex);
    assert_int_equal(shared.count, 4);
}

static void a_tool_turns_its_input_into_a_file(void **state) {
    dio_tool tool;
    char *bytes = NULL;
    size_t size = 0;
    assert_ok(dio_tool_start((const char *[]){own_path, "--tool", DIO_TOOL_RESULT, AWKWARD, NULL}, &tool));
    assert_ok(dio_tool_write(tool, "b\na\n", 4));
    assert_ok(dio_tool_finish(tool, &bytes, &size));
    assert_string_equal(bytes, AWKWARD "b\na\n");
    dio_free(bytes);
    assert_fails(dio_tool_finish(tool, &bytes, &size), DIO_STATE, "finished");
    dio_tool_destroy(tool);
}

static void a_tool_that_fails_is_quoted(void **state) {
    static char more_than_a_socket_holds[1 << 22];
    dio_tool tool;
    char *bytes = NULL;
    size_t size = 0;
    assert_fails(dio_tool_start((const char *[]){"no such program", NULL}, &tool), DIO_IO, "no such program");
    assert_ok(dio_tool_start((const char *[]){own_path, "--tool", "", "its words", NULL}, &tool));
    assert_fails(dio_tool_write(tool, more_than_a_socket_holds, sizeof more_than_a_socket_holds), DIO_IO,
                 "cannot write");
    assert_fails(dio_tool_finish(tool, &bytes, &size), DIO_IO, "status 3: its words");
    dio_tool_destroy(tool);
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "--child") == 0) return obey_parent();
    if (argc == 4) return act_as_a_tool(argv[2], argv[3]);
    own_path = argv[0];
    const struct CMUnitTest tests[] = {TEST(messages_arrive_whole_and_in_order),
                                       TEST(the_parent_learns_how_a_child_ended),
                                       TEST(a_journal_is_rewritten_only_by_one_who_is_alone),
                                       TEST(a_mutex_admits_one_thread_at_a_time),
                                       TEST(a_tool_turns_its_input_into_a_file),
                                       TEST(a_tool_that_fails_is_quoted)};
    begin_tests(argc, argv);
    return end_tests(cmocka_run_group_tests(tests, NULL, NULL));
}
