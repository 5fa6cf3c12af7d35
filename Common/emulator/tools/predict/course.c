// Turns the landmarks that a warp has passed into its course through the machine code. A landmark
// that the last pieces do not account for calls for another piece, and the shortest way there.
#include "sample.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

// Calls lead to the slow paths of divisions and roots, which few numbers take.
enum { CALL_DETOUR = 1000, UNREACHED = INT_MAX / 2 };

typedef struct Route {
    unsigned length, previous;
} Route;

static bool relax(const Code *code, Route *routes, unsigned from, unsigned length, bool loops) {
    const Piece *piece = &code->pieces[from];
    bool has_changed = false;
    for (const unsigned *to = piece->next; to < piece->next + piece->next_count; to++) {
        if ((*to <= from && !loops) || length >= routes[*to].length) continue;
        routes[*to] = (Route){length, from};
        has_changed = true;
    }
    return has_changed;
}

static const Route *routes_from(Code *code, unsigned start, bool loops) {
    Route **routes = &code->pieces[start].routes[loops];
    if (*routes) return *routes;
    *routes = new_array(code->piece_count, sizeof(Route));
    for (size_t i = 0; i < code->piece_count; i++) (*routes)[i].length = UNREACHED;
    for (bool has_changed = relax(code, *routes, start, 0, loops); has_changed;) {
        has_changed = false;
        for (unsigned i = 0; i < code->piece_count; i++) {
            const Piece *piece = &code->pieces[i];
            if (i == start || !piece->is_passable) continue;
            unsigned length = (*routes)[i].length + (unsigned)(piece->end - piece->first) +
                              (piece->end[-1].role == CALLS ? CALL_DETOUR : 0);
            has_changed |= relax(code, *routes, i, length, loops);
        }
    }
    return *routes;
}

static void run_piece(Code *code, WarpTrace *warp, unsigned index) {
    const Piece *piece = &code->pieces[index];
    *PUSH(warp->course, warp->course_length) = index;
    for (const Holding *each = piece->holdings; each < piece->holdings + piece->holding_count;
         each++) {
        Landmark *landmark = each->landmark;
        landmark->credit = each->count;
        landmark->slot = each->first_slot;
        landmark->slots_start = warp->course_length;
        landmark->piece = piece;
    }
    for (size_t i = 0; i < piece->slot_count; i++) *PUSH(warp->course, warp->course_length) = 0;
}

// NOLINTNEXTLINE(misc-no-recursion): it is as deep as the route has pieces.
static void run_route(Code *code, WarpTrace *warp, const Route *routes, unsigned from,
                      unsigned to) {
    if (routes[to].length < UNREACHED && routes[to].previous != from)
        run_route(code, warp, routes, from, routes[to].previous);
    run_piece(code, warp, to);
}

static unsigned count_in(const Piece *piece, const Landmark *landmark) {
    for (size_t i = 0; i < piece->holding_count; i++) {
        if (piece->holdings[i].landmark == landmark) return piece->holdings[i].count;
    }
    return 0;
}

// Whether the warp has as many turns left as the piece has copies.
static bool fills(const Piece *piece, const Note *note, const Note *end, unsigned copies) {
    for (const Note *next = note; next < end && copies > 0; next++) {
        if (next->landmark == note->landmark)
            copies--;
        else if (next->landmark->is_sure && !count_in(piece, next->landmark))
            break;
    }
    return copies == 0;
}

// The most unrolled one that the warp fills, or else the least; of equals, the nearest.
static unsigned choose_piece(const Code *code, const Route *routes, const Note *note,
                             const Note *end) {
    const Landmark *landmark = note->landmark;
    unsigned best = landmark->pieces[0];
    int best_merit = INT_MIN;
    for (size_t i = 0; landmark->piece_count > 1 && i < landmark->piece_count; i++) {
        unsigned index = landmark->pieces[i];
        unsigned copies = count_in(&code->pieces[index], landmark);
        int merit = copies == 1 || fills(&code->pieces[index], note, end, copies) ? (int)copies
                                                                                  : -(int)copies;
        if (merit < best_merit ||
            (merit == best_merit && routes[index].length >= routes[best].length))
            continue;
        best = index;
        best_merit = merit;
    }
    return best;
}

static void fill_slot(WarpTrace *warp, const Note *note) {
    Landmark *landmark = note->landmark;
    landmark->credit--;
    if (landmark->is_stretch) return;
    while (landmark->piece->slots[landmark->slot] != landmark) landmark->slot++;
    warp->course[landmark->slots_start + landmark->slot++] = note->request;
}

void plot_course(Code *code, WarpTrace *warp) {
    for (size_t i = 0; i < code->landmark_count; i++) code->landmarks[i]->credit = 0;
    unsigned last = 0;
    unsigned rank = 0;
    bool has_looped = false;
    run_piece(code, warp, last);
    const Note *end = warp->notes + warp->note_count;
    for (const Note *note = warp->notes; note < end; note++) {
        Landmark *landmark = note->landmark;
        if (landmark->is_sure) {
            unsigned place = 2 * landmark->rank + !landmark->is_stretch + 1;
            has_looped |= place <= rank;
            rank = place;
        }
        if (landmark->is_sure && !landmark->credit) {
            const Route *routes = routes_from(code, last, has_looped);
            unsigned next = choose_piece(code, routes, note, end);
            // A piece's accesses tell better than a stretch whether it runs.
            if (landmark->is_stretch && !code->pieces[next].is_passable) continue;
            run_route(code, warp, routes, last, next);
            last = next;
            has_looped = false;
        }
        if (landmark->credit) fill_slot(warp, note);
    }
    free(warp->notes);
    warp->notes = NULL;
}
