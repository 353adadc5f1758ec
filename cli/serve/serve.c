// `diorama serve`. This process reads the requests and writes the replies, and touches no driver. A child renders, and
// is replaced if it crashes or hangs.
#include "child.h"
#include "commands.h"
#include "failure.h"
#include "serve/worker.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_REQUEST = 64 << 20 }; // bytes

typedef struct server {
    const settings *given;
    dio_process worker;
    bool is_ready; // the worker has opened its device
} server;

// ---- The worker ----

typedef enum news { NEWS_MESSAGE, NEWS_DEATH, NEWS_SILENCE } news;

// Unless it is a message, the worker has been ended and a failure says why. The caller releases *out.
static news hear_worker(server *self, double timeout, json_t **out) {
    const char *text = NULL;
    const bool is_gone = dio_process_receive(self->worker, timeout, &text) != DIO_OK;
    *out = text ? json_loads(text, 0, NULL) : NULL;
    const char *last_words = json_string_value(json_object_get(*out, "error"));
    if (text && !last_words) return NEWS_MESSAGE;
    char *end = child_end(&self->worker);
    self->is_ready = false;
    set_failure("%s", last_words ? last_words : is_gone ? end : "the rendering process stopped answering");
    free(end);
    return last_words || is_gone ? NEWS_DEATH : NEWS_SILENCE;
}

static bool wait_until_ready(server *self) {
    if (self->is_ready) return true;
    if (!self->worker.id && !child_start("serve", self->given, &self->worker)) return false;
    json_t *message = NULL;
    self->is_ready = hear_worker(self, self->given->timeout + CHILD_START_ALLOWANCE, &message) == NEWS_MESSAGE;
    json_decref(message);
    return self->is_ready;
}

// ---- One request ----

static json_t *failed_reply(const char *status) {
    return must(json_pack("{ss so s[]}", "status", status, "error", json_text(failure_text()), "warnings"));
}

// *out_began tells whether the worker got as far as to begin on it.
static json_t *ask_worker(server *self, json_t *request, bool *out_began) {
    *out_began = false;
    if (!wait_until_ready(self)) return failed_reply("failed");
    child_send(self->worker, json_incref(request));
    for (;; *out_began = true) {
        json_t *message = NULL;
        const news heard = hear_worker(self, self->given->timeout, &message);
        json_t *reply = json_incref(json_object_get(message, "reply"));
        json_decref(message);
        if (reply) return reply;
        if (heard == NEWS_DEATH) return failed_reply("crashed");
        if (heard == NEWS_MESSAGE) continue;
        *out_began = true;
        set_failure("gave up after the --timeout of %g s", self->given->timeout);
        return failed_reply("timeout");
    }
}

// A worker that died between two requests costs neither. The next one opens its device while the client reads.
static json_t *reply_to(server *self, json_t *request) {
    bool has_begun;
    json_t *reply = ask_worker(self, request, &has_begun);
    if (!has_begun) {
        json_decref(reply);
        reply = ask_worker(self, request, &has_begun);
    }
    if (!self->worker.id) child_start("serve", self->given, &self->worker);
    return reply;
}

static json_t *find_id(json_t *request) {
    const char *key;
    json_t *value;
    json_object_foreach(request, key, value) {
        if (same_ignoring_case(key, "id")) return value;
    }
    return NULL;
}

static json_t *answer_line(server *self, const char *line, size_t length) {
    json_error_t error = {.text = "it is longer than the limit of 64 MiB"};
    json_t *request =
        length > LONGEST_REQUEST ? NULL : json_loadb(line, length, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &error);
    json_t *answer = must(json_pack("{sO?}", "id", find_id(request)));
    if (json_is_object(request)) {
        json_object_update_new(answer, reply_to(self, request));
    } else {
        set_failure("a request must be a JSON object on one line, in UTF-8%s%s", request ? "" : ": ",
                    request ? "" : error.text);
        json_object_update_new(answer, failed_reply("failed"));
    }
    json_decref(request);
    return answer;
}

// ---- The stream ----

// Keeps at most one byte more than the limit. False at the end of the input.
static bool read_line(text_buffer *line) {
    int byte;
    line->length = 0;
    text_append(line, "%s", "");
    while ((byte = getchar()) != EOF && byte != '\n') {
        if (line->length <= LONGEST_REQUEST) text_push(line, (char)byte);
    }
    return byte != EOF || line->length;
}

// Until the input ends, or nobody takes the replies.
static void answer_lines(server *self) {
    text_buffer line = {0};
    while (!ferror(stdout) && read_line(&line)) {
        size_t start = strncmp(line.chars, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
        start += strspn(line.chars + start, " \t\r");
        if (start == line.length) continue;
        print_json(
            answer_line(self, line.chars + start, line.length > LONGEST_REQUEST ? line.length : line.length - start));
        fflush(stdout);
    }
    free(line.chars);
}

int run_serve(settings *given) {
    dio_process parent;
    if (dio_process_open_parent(&parent) == DIO_OK) return run_serve_worker(given, parent);
    server self = {.given = given};
    if (!wait_until_ready(&self)) return report_failure(EXIT_FAILURE);
    answer_lines(&self);
    child_dismiss(&self.worker);
    return EXIT_SUCCESS;
}
