#include "commands.h"
#include "failure.h"
#include "options/flags.h"
#include "options/generate/generate.h"

#include <diorama/gpu.h>
#include <diorama/platform.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

const command commands[] = {
    {COMMAND_RENDER, "render", "MODEL -o OUT", 1, 1,
     "Writes a picture of a model or a scene.json, or a sequence of them. - is standard input.",
     "diorama render chair.glb -o chair.png --size 1600x1200 --background '#f4f1ea'", run_render},
    {COMMAND_VIEW, "view", "[MODEL]", 0, 1, "Shows a model in a window.", "diorama view fox.glb --animation Run",
     run_view},
    {COMMAND_INFO, "info", "MODEL [--json]", 1, 1, "Tells what a model holds, and what is wrong with it.",
     "diorama info chair.glb --json", run_info},
    {COMMAND_BATCH, "batch", "MODEL_OR_DIR... --out-dir DIR", 0, SIZE_MAX,
     "Writes a picture of every model. With - or no model, reads paths from standard input.",
     "diorama batch models --out-dir thumbnails --size 256x256 --format webp", run_batch},
    {COMMAND_SERVE, "serve", "[FLAG...]", 0, 0,
     "Keeps the device open, and answers each line of JSON on standard input with one on standard output.",
     "echo '{\"model\": \"chair.glb\", \"out\": \"chair.png\"}' | diorama serve --size 512x512", run_serve},
    {COMMAND_ADAPTERS, "adapters", "[--json]", 0, 0, "Lists the GPUs and software drivers, the fastest first.",
     "diorama adapters --backend vulkan", run_adapters},
};
const size_t command_count = COUNT_OF(commands);

const command *find_command(const char *name) {
    for (const command *row = commands; row < commands + command_count; row++) {
        if (strcmp(row->name, name) == 0) return row;
    }
    set_failure("there is no command '%s'; see `diorama help`", name);
    return NULL;
}

static int run_command(const command *chosen, char **arguments, size_t count) {
    settings given;
    int exit_status = EXIT_SUCCESS;
    if (!parse_command_line(chosen, arguments, count, &given)) {
        set_failure("%s; see `diorama help %s`", failure_text(), chosen->name);
        exit_status = report_failure(EXIT_USAGE);
    } else if (given.help) {
        print_help(chosen);
    } else {
        if (chosen->id != COMMAND_INFO) dio_gpu_prepare(); // while there is only one thread
        exit_status = chosen->run(&given);
    }
    settings_free(&given);
    return exit_status;
}

static int run_help(const char *topic) {
    const command *chosen = topic ? find_command(topic) : NULL;
    if (topic && !chosen) return report_failure(EXIT_USAGE);
    print_help(chosen);
    return EXIT_SUCCESS;
}

static int dispatch(char **arguments, size_t count) {
    if (count == 0) {
        set_failure("name a command, as in `diorama render MODEL -o OUT.png`; see `diorama help`");
        return report_failure(EXIT_USAGE);
    }
    const char *name = arguments[0];
    if (strcmp(name, "help") == 0 || strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0) {
        return run_help(arguments[1]);
    }
    if (strcmp(name, "--version") == 0) {
        printf("diorama %s\n", dio_version());
        return EXIT_SUCCESS;
    }
    if (strcmp(name, "--generate") == 0) return run_generate(arguments + 1, count - 1);
    const command *chosen = find_command(name);
    return chosen ? run_command(chosen, arguments + 1, count - 1) : report_failure(EXIT_USAGE);
}

// Drivers crash or abort when an allocation fails, and under a limit that is by far the likeliest cause.
static void explain_crashes_under_a_limit(void) {
    uint64_t limit = dio_get_memory_limit();
    if (!limit) return;
    char *message = text_printf("diorama: crashed, probably out of memory: this process is limited to %llu MiB; raise "
                                "the limit (ulimit -v)\n",
                                (unsigned long long)(limit >> 20));
    dio_exit_on_crash(message, EXIT_FAILURE);
    free(message);
}

int main(int argc, char **argv) {
    dio_prepare_standard_streams();
    explain_crashes_under_a_limit();
    int exit_status = dispatch(argv + 1, argc > 1 ? (size_t)argc - 1 : 0);
    if (fflush(stdout) == 0 && !ferror(stdout)) return exit_status;
    set_failure("cannot write to standard output: %s", strerror(errno));
    return report_failure(EXIT_FAILURE);
}
