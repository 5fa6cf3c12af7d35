// The test driver's side: keeps the ranks, gives them work, and speaks for them.
#define _DEFAULT_SOURCE
#ifndef _WIN32
#include "team.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __CUEMU__
#include <cuemu.h>
#endif

enum { STARTING_SECONDS = 60, ENDING_SECONDS = 20, POLL_MS = 50 };

typedef struct Team {
    int ranks;
    pid_t mpirun; // 0 unless it is running.
    int links[MAX_RANKS];
    int logs[MAX_RANKS], mpirun_log; // Files that take what each of them prints.
} Team;

// One for each number of ranks, since make test takes several in turn. Idle ranks sleep.
static Team teams[MAX_RANKS + 1];
static Text folder; // Empty except while a team starts.

static void remove_folder(void) {
    if (!folder.chars[0]) return;
    for (int rank = 0; rank < MAX_RANKS; rank++) unlink(text("%s/%d", folder.chars, rank).chars);
    unlink(text("%s/link", folder.chars).chars);
    unlink(text("%s/mpirun", folder.chars).chars);
    rmdir(folder.chars);
    folder.chars[0] = '\0';
}

// Passes on what is new in a log. Returns whether there was anything.
static bool relay(int log) {
    char chunk[4096];
    bool any = false;
    fflush(stdout);
    for (ssize_t count = 0; (count = read(log, chunk, sizeof chunk)) > 0; any = true)
        fwrite(chunk, 1, (size_t)count, stderr);
    return any;
}

// A rank leaves when its link closes. mpirun is told too, if some may be waiting in MPI instead.
static void dismiss_all(bool by_force) {
    for (Team *team = teams; team <= teams + MAX_RANKS; team++) {
        for (int rank = 0; rank < team->ranks; rank++) shutdown(team->links[rank], SHUT_RDWR);
        if (team->mpirun && by_force) kill(team->mpirun, SIGTERM);
    }
    for (Team *team = teams; team <= teams + MAX_RANKS; team++) {
        for (int ms = 0; team->mpirun && waitpid(team->mpirun, NULL, WNOHANG) == 0; ms++) {
            if (ms == ENDING_SECONDS * 1000) kill(team->mpirun, SIGKILL);
            poll(NULL, 0, 1);
        }
        team->mpirun = 0;
    }
    remove_folder();
}

static void dismiss_at_exit(void) {
    dismiss_all(false);
}

// Ranks tend to fail together, so only one is quoted. The first that is missed may have been
// stopped by mpirun for another's fault; and after a crash, only mpirun may have anything to say.
static _Noreturn void lose_rank(Team *team, int rank) {
    int silent = 0;
    for (; silent < team->ranks && !relay(team->logs[rank]); silent++)
        rank = (rank + 1) % team->ranks;
    if (silent == team->ranks) {
        poll(NULL, 0, 10 * POLL_MS);
        relay(team->mpirun_log);
    }
    fprintf(stderr, "Rank %d of %d has ended, so the others are stopped.\n", rank, team->ranks);
    dismiss_all(true);
    exit(EXIT_FAILURE);
}

static _Noreturn void cannot_start(Team *team, const char *why) {
    dismiss_all(true);
    if (team->mpirun_log > 0) relay(team->mpirun_log);
    fprintf(stderr, "error: %s -n %d: %s\n", mpirun_name().chars, team->ranks, why);
    exit(EXIT_FAILURE);
}

static int await_rank(Team *team, int listener) {
    for (int waited = 0; waited < STARTING_SECONDS * 1000; waited += POLL_MS) {
        if (poll(&(struct pollfd){.fd = listener, .events = POLLIN}, 1, POLL_MS) > 0)
            return accept(listener, NULL, NULL);
        if (waitpid(team->mpirun, NULL, WNOHANG) == 0) continue;
        team->mpirun = 0;
        cannot_start(team, "it ended before the ranks had started");
    }
    cannot_start(team, "the ranks have not started within a minute");
}

static void start(Team *team, int ranks) {
    static bool registered;
    if (!registered) registered = atexit(dismiss_at_exit) == 0;
    team->ranks = ranks;
    for (int rank = 0; rank < ranks; rank++) team->links[rank] = -1;
    const char *temporary = getenv("TMPDIR");
    folder = text("%s/ranks-XXXXXX", temporary && *temporary ? temporary : "/tmp");
    int listener = mkdtemp(folder.chars) ? listen_in(folder.chars) : -1;
    if (listener < 0) cannot_start(team, "no socket for the ranks can be made in TMPDIR");

    Text log_name = text("%s/mpirun", folder.chars);
    int log = open(log_name.chars, O_WRONLY | O_CREAT | O_APPEND, 0600);
    team->mpirun_log = open(log_name.chars, O_RDONLY);
    pid_t mpirun = log < 0 ? -1 : start_mpirun(ranks, folder.chars, log);
    if (mpirun < 0) cannot_start(team, "the system refuses another file or process");
    team->mpirun = mpirun;
    close(log);

    for (int i = 0; i < ranks; i++) {
        int link = await_rank(team, listener);
        int place[2] = {0}; // Its rank, and how many it believes there are.
        if (!receive_all(link, place, sizeof place)) cannot_start(team, "a rank ended at once");
        if (place[1] != ranks)
            cannot_start(team, "it is not of the MPI that mpicc uses; name one, as in "
                               "MPICC=mpicc.mpich");
        fcntl(link, F_SETFD, FD_CLOEXEC);
        team->links[place[0]] = link;
        team->logs[place[0]] = open(text("%s/%d", folder.chars, place[0]).chars, O_RDONLY);
    }
    close(listener);
    remove_folder();
}

// The next rank to answer or to end. Waiting for them in order would miss the end of a later one.
static int next_to_speak(struct pollfd *waiting, int ranks) {
    while (true) {
        if (poll(waiting, (nfds_t)ranks, -1) <= 0) continue;
        for (int rank = 0; rank < ranks; rank++) {
            if (!waiting[rank].revents) continue;
            waiting[rank].fd = -1;
            return rank;
        }
    }
}

// The checker finds the same mistake in each rank, so the first one's report stands for all.
static void relay_logs(const Team *team, const Reply *replies) {
    int culprit = 0;
    while (culprit < team->ranks && replies[culprit].checker_errors == 0) culprit++;
    for (int rank = 0; rank < team->ranks; rank++) {
        if (culprit == team->ranks || rank == culprit) relay(team->logs[rank]);
        lseek(team->logs[rank], 0, SEEK_END);
    }
#ifdef __CUEMU__
    if (culprit < team->ranks) cuemu_errors_found += replies[culprit].checker_errors;
#endif
}

double run_on_ranks(int ranks, const Order *order, const float *in, float *out) {
    Team *team = &teams[ranks];
    if (!team->mpirun) start(team, ranks);
    size_t points = (size_t)order->nx * (size_t)order->ny;
    struct pollfd waiting[MAX_RANKS];
    for (int rank = 0; rank < ranks; rank++) {
        Share share = share_of(order, rank, ranks);
        int link = team->links[rank];
        if (!send_all(link, order, sizeof *order) ||
            !send_all(link, in + share.first_sent * points,
                      share.planes_sent * points * sizeof *in))
            lose_rank(team, rank);
        waiting[rank] = (struct pollfd){.fd = link, .events = POLLIN};
    }

    Reply replies[MAX_RANKS] = {0};
    double slowest = 0;
    for (int i = 0; i < ranks; i++) {
        int rank = next_to_speak(waiting, ranks);
        Share share = share_of(order, rank, ranks);
        int link = team->links[rank];
        if (!receive_all(link, &replies[rank], sizeof *replies) ||
            !receive_all(link, out + share.first * points, share.planes * points * sizeof *out))
            lose_rank(team, rank);
        if (replies[rank].ms > slowest) slowest = replies[rank].ms;
    }
    relay_logs(team, replies);
    return slowest;
}
#endif
