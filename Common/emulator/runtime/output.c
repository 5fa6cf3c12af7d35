// printf in kernels. As on a GPU, the text reaches stdout when the host next waits for the device.
#include "events.h"
#include "services.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Beyond this a GPU would begin to lose text. Here it is printed early.
enum { MOST_HELD = 8 << 20, LONGEST_CONVERSION = 64 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char *held;
static size_t held_bytes;
static FILE *holder;

static bool is_silent;

__attribute__((constructor)) static void read_silence(void) {
    is_silent = getenv("CUEMU_SILENT");
}

typedef struct Printing {
    const Warp *warp;
    unsigned lane;
    uint64_t next; // The address of the next argument, unless it has to be aligned.
    int count;
    FILE *text;
} Printing;

static uint64_t take_argument(Printing *printing, size_t bytes) {
    uint64_t value = 0;
    printing->next = round_up(printing->next, bytes);
    memcpy(&value, load_for(printing->warp, printing->lane, printing->next, bytes), bytes);
    printing->next += bytes;
    printing->count++;
    return value;
}

// Returns what follows it. One that a GPU does not know is printed as it stands.
static const char *print_conversion(Printing *printing, const char *start) {
    const char *width = start + 1 + strspn(start + 1, "#0- +");
    const char *rest = width + (*width == '*' ? 1 : strspn(width, "0123456789"));
    const char *size = rest + (*rest == '.' ? 1 + strspn(rest + 1, "0123456789") : 0);
    const char *end = size + strspn(size, "hlzjt");
    if (!*end || !strchr("cdiouxXpeEfFgGaAs", *end) || end - start > LONGEST_CONVERSION) {
        fputc('%', printing->text);
        return start + 1 + (start[1] == '%');
    }
    char conversion[2 * LONGEST_CONVERSION];
    if (*width == '*') {
        snprintf(conversion, sizeof conversion, "%.*s%d%.*s", (int)(width - start), start,
                 (int)take_argument(printing, sizeof(int)), (int)(end + 1 - rest), rest);
    } else {
        snprintf(conversion, sizeof conversion, "%.*s", (int)(end + 1 - start), start);
    }
    bool is_long = strchr("peEfFgGaAs", *end) || (size < end && *size != 'h');
    uint64_t bits = take_argument(printing, is_long ? sizeof(uint64_t) : sizeof(int));
    if (*end == 's') {
        fprintf(printing->text, conversion,
                bits ? string_for(printing->warp, printing->lane, bits) : "(null)");
    } else if (strchr("eEfFgGaA", *end)) {
        double real = 0;
        memcpy(&real, &bits, sizeof real);
        fprintf(printing->text, conversion, real);
    } else {
        fprintf(printing->text, conversion, bits);
    }
    return end + 1;
}

void flush_kernel_output(void) {
    if (!holder) return;
    fclose(holder);
    fwrite(held, 1, held_bytes, stdout);
    fflush(stdout);
    free(held);
    holder = NULL;
}

// Gives the number of arguments that it has used.
SERVICE(print_for_kernel) {
    if (!ARGUMENT_AT(uint64_t, 0)) return (uint64_t)-1;
    if (is_silent) return 0;
    const char *format = string_for(warp, lane, ARGUMENT_AT(uint64_t, 0));
    char *text = NULL;
    size_t bytes = 0;
    Printing printing = {warp, lane, ARGUMENT_AT(uint64_t, 1), 0, open_memstream(&text, &bytes)};
    if (!printing.text) stop_program("cuemu: out of memory");
    while (*format) {
        size_t plain = strcspn(format, "%");
        fwrite(format, 1, plain, printing.text);
        format = format[plain] ? print_conversion(&printing, format + plain) : format + plain;
    }
    fclose(printing.text);
    OBSERVE(printed, text, bytes);

    pthread_mutex_lock(&lock);
    if (!holder && !(holder = open_memstream(&held, &held_bytes)))
        stop_program("cuemu: out of memory");
    fwrite(text, 1, bytes, holder);
    if (ftell(holder) > MOST_HELD) flush_kernel_output();
    pthread_mutex_unlock(&lock);
    free(text);
    return (uint64_t)printing.count;
}
