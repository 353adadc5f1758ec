// Stands in for ffmpeg.exe in tests/cli/test_pipes.py. Its file is the size of its input and its arguments, as JSON.
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **arguments) {
    if (getenv("BREAK")) {
        fputs("Unknown encoder\n", stderr);
        return EXIT_FAILURE;
    }
    long size = 0;
    _setmode(_fileno(stdin), _O_BINARY);
    while (getchar() != EOF) size++;
    FILE *file = fopen(arguments[count - 1], "wb");
    if (!file) return EXIT_FAILURE;
    fprintf(file, "[%ld", size);
    for (int i = 1; i < count; i++) {
        fputs(", \"", file);
        for (const char *at = arguments[i]; *at; at++) fprintf(file, "\\u%04x", (unsigned char)*at);
        fputc('"', file);
    }
    fputs("]\n", file);
    return fclose(file);
}
