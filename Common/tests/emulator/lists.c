// Seeded property tests of how cuemu splits the values of options.
#include "driver/lists.h"
#include "base/random.h"

#include <stdio.h>
#include <string.h>

static const char *random_word(Random *random, const char *letters) {
    const char *word = "w";
    for (unsigned count = random_below(random, 6); count > 0; count--) {
        word = format("%s%c", word, letters[random_below(random, (unsigned)strlen(letters))]);
    }
    return word;
}

static bool are(Words words, const char *first, const char *second) {
    return words.count == 2 && !strcmp(words.items[0], first) && !strcmp(words.items[1], second);
}

int main(void) {
    Random random = {1};
    bool flags_survive = true;
    bool macros_survive = true;
    for (int round = 0; round < 2000; round++) {
        const char *first = random_word(&random, "a, \"'\\=");
        const char *second = random_word(&random, "a, '=");
        const char *list = format("%s, \"%s\"", escaped(first, ", \"'\\"), second);
        flags_survive &= are(split_quoted(list, ", "), first, second);

        first = random_word(&random, "a,1 =");
        second = format("f=g(%s)", random_word(&random, "a,1 "));
        Words macros = {0};
        add_macros(&macros, format("%s,%s", escaped(first, ","), second));
        macros_survive &= are(macros, format("-D%s", first), format("-D%s", second));
    }
    printf("%s: quoted and escaped flags come back whole\n", flags_survive ? "ok" : "FAIL");
    printf("%s: macros keep their own commas\n", macros_survive ? "ok" : "FAIL");
    return !flags_survive || !macros_survive;
}
