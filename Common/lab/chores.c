// The commands that only hand over to other programs.
#include "base/system.h"
#include "lab.h"

#include <sys/stat.h>

int cuemu(void) {
    build(emulator(""), "cuemu", (Words){0});
    say("cuemu is at %s", rooted("build/bin/cuemu"));
    return 0;
}

// Not every shell expands the tilde of PREFIX=~/folder.
static const char *absolute(const char *path) {
    if (same(path, "~") || starts_with(path, "~/"))
        return format("%s%s", setting("HOME", ""), path + 1);
    return *path == '/' ? path : format("%s/%s", realpath(".", NULL), path);
}

// The prefix is laid out like build/, since cuemu finds its parts relative to itself.
int install(void) {
    static const char *const PARTS[][3] = {{"bin", "cuemu", "755"},
                                           {"lib", "libcuemu*.a", "644"},
                                           {"include/cuemu", "*.h", "644"},
                                           {"lib/cuemu", "*", NULL}};
    if (is_among("PREFIX=", joined(typed_variables(), " ")))
        refuse("PREFIX is empty: give a folder, such as PREFIX=~/.local");
    const char *prefix = absolute(argument_or("PREFIX", setting("PREFIX", "/usr/local")));
    const char *staging = argument_or("DESTDIR", setting("DESTDIR", NULL));
    const char *place = format("%s%s", staging ? absolute(staging) : "", prefix);
    build(emulator(""), "cuemu", (Words){0});
    umask(022);
    for (size_t i = 0; i < COUNT_OF(PARTS); i++) {
        const char *folder = format("%s/%s", place, PARTS[i][0]);
        if (run(WORDS("mkdir", "-p", folder), NULL, "/dev/null") != 0 || access(folder, W_OK) != 0)
            refuse("cannot write to %s; give a PREFIX of your own, such as ~/.local", folder);
        Words files = files_like(rooted("build/%s", PARTS[i][0]), PARTS[i][1]);
        EACH_WORD (file, files) *file = rooted("build/%s/%s", PARTS[i][0], *file);
        Words copy = PARTS[i][2] ? WORDS("install", "-m", PARTS[i][2]) : WORDS("cp", "-RPf");
        if (run(both(both(copy, files), WORDS(folder)), NULL, NULL) != 0) return EXIT_REFUSED;
    }
    say("cuemu is at %s/bin/cuemu", place);
    if (!staging && !strstr(format(":%s:", setting("PATH", "")), format(":%s/bin:", prefix)))
        say("That folder is not on your PATH; add it, or call cuemu by this path.");
    return 0;
}

// The files that git tracks; in a folder that came from an archive, those that it would.
int dist(void) {
    const char *archive = rooted("build/pmpp-lab.tar.gz");
    const char *draft = format("%s.draft", archive);
    Words tar =
        split("tar --exclude=mine.cu --exclude=mine-*.cu --exclude=.progress --exclude=./build "
              "--exclude=./cmake-build-* --exclude=./out --exclude=__pycache__ "
              "--ignore-failed-read --transform=s,^\\([.]/\\|[.]$\\)\\?,pmpp-lab/, -czf",
              " ");
    const char *tracked = temporary_file("", exists(rooted(".git")) ? "" : ".");
    if (exists(rooted(".git")) &&
        run(WORDS("git", "-C", rooted("."), "ls-files", "-z"), tracked, NULL) != 0)
        return EXIT_REFUSED;
    ADD(&tar, draft, "-C", rooted("."), "--null", "-T", tracked);
    if (run(tar, NULL, NULL) != 0 || rename(draft, archive) != 0) return EXIT_REFUSED;
    say("The archive is %s", archive);
    return 0;
}

static void need_python(int minor, const char *module, const char *remedy) {
    const char *test =
        format("import sys, %s; sys.exit(sys.version_info < (3, %d))", module, minor);
    if (run(WORDS("python3", "-c", test), NULL, "/dev/null") != 0)
        refuse("make %s needs python3, 3.%d or later%s", command_name(), minor, remedy);
}

// The pins are recorded last, so a set-up that was cut short starts over.
int book(void) {
    const char *tools = rooted("build/book-tools");
    const char *python = format("%s/bin/python", tools);
    const char *record = format("%s/pins", tools);
    const char *packages = rooted("scripts/book/requirements.txt");
    const char *pins = read_text(packages);
    if (!exists(python) || !exists(record) || !same(read_text(record), pins)) {
        need_python(10, "ensurepip", ", with venv (Debian: apt install python3-venv)");
        say("Fetching MkDocs into %s ...", tools);
        if (run(WORDS("python3", "-m", "venv", "--clear", tools), NULL, NULL) != 0)
            return EXIT_REFUSED;
        const char *log = format("%s/pip.log", tools);
        if (run(WORDS(python, "-m", "pip", "install", "--no-compile", "-r", packages), log, log))
            refuse("make book could not fetch its packages with pip, which needs the network once; "
                   "see %s",
                   log);
        write_text(record, pins);
    }
    setenv("PYTHONPATH", format("%s:%s", rooted("scripts/book"), rooted("scripts/docs")), 1);
    setenv("PYTHONPYCACHEPREFIX", format("%s/cache", tools), 1);
    const char *settings = rooted("scripts/book/mkdocs.yml");
    if (run(WORDS(python, "-m", "mkdocs", "build", "--quiet", "-f", settings), NULL, NULL) != 0)
        return EXIT_REFUSED;
    say("The book is %s", rooted("build/book/index.html"));
    return 0;
}

int report(void) {
    if (argument("FILE"))
        refuse("FILE=%s: make report is for exercises; use make run FILE=", argument("FILE"));
    const char *page = argument("OUTPUT");
    if (page && !has_ending(page, ".html"))
        refuse("OUTPUT=%s: the report is a web page; give a name that ends in .html", page);
    if (page && same_file(page, argument_or("BASE", "")))
        refuse("OUTPUT=%s: that is the BASE file, which would be lost; choose another", page);
    if (page) vet_output_file(page);
    need_python(9, "os", " (Debian: apt install python3); make run prints the tables without it");
    Words folders = chosen_folders();
    Backend backend = choose_backend();
    vet_own_variables(backend, folders);
    setenv("PMPP_VETTED", "yes", 1); // The report runs single exercises, with the same variables.
    build(backend, "facts", folders);
    Words command = WORDS("python3", "-B", rooted("scripts/report/main.py"), make_folder(),
                          joined(folders, " "), variant_of(backend),
                          backend.why_emulated ? backend.why_emulated : "", c_compiler(),
                          cxx_compiler(), nvcc());
    return run(both(command, typed_variables()), NULL, NULL);
}
