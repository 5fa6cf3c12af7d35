// The marks that asynchronous work leaves on memory, and the accesses that come upon them too soon.
#include "async.h"
#include "machine/memory.h"

// An access to shared memory, as far as it has been compared.
typedef struct Visit {
    Touch touch;
    const Warp *warp;
    AsyncBlock *holder;
    Mark cleared[2]; // The last of a write and of a read that it was found to come after.
    Cell cleared_cell;
} Visit;

static bool is_op(const Site *site, const char *name) {
    return site->op && is_named(site->op->instruction->name, name);
}

static bool is_bulk(const Site *site) {
    return is_op(site, "cp.async.bulk") || is_op(site, "cp.reduce");
}

static void report_on(Cause cause, const Touch *touch, Cell other, Knowledge knowledge) {
    Party them = party_of(touch->thread, site_of_cell(other)->action);
    them.block = block_at(time_of(other));
    them.rank = rank_of(other);
    site_of_cell(other)->excused = true;
    report(
        (Finding){cause, touch->site, site_of_cell(other),
                  .party = party_of(touch->thread, touch->site->action), .other = them,
                  .region = touch->region, .address = touch->address, .element = touch->element,
                  .reason = knowledge == OTHERS_KNOW
                                ? "another thread has waited for it, but no barrier lies between "
                                  "that wait and this access"
                                : "no thread has waited for it yet"});
}

static void vet_mark(const Touch *touch, Mark mark) {
    if (is_reported(touch->site, MISSING_SYNC)) return;
    Knowledge knowledge = knowledge_of(touch->thread, mark.channel, time_of(mark.cell));
    if (knowledge == KNOWS_IT_DONE) return;
    const Site *theirs = site_of_cell(mark.cell);
    Cause cause = is_op(theirs, "wgmma")                          ? OVERWRITES_FACTOR
                  : !writes(theirs->action)                       ? OVERWRITES_SOURCE
                  : !is_shared(touch->region)                     ? BEFORE_BULK_STORE
                  : is_op(theirs, "cp.async") && !is_bulk(theirs) ? BEFORE_COPY
                                                                  : BEFORE_BULK_COPY;
    report_on(cause, touch, mark.cell, knowledge);
}

// Marks of an earlier block are too old to count.
static void come_upon(Visit *visit, Mark mark, bool is_read) {
    if (time_of(mark.cell) < visit->holder->start || mark.cell == visit->cleared[is_read].cell)
        return;
    visit->cleared[is_read] = mark;
    vet_mark(&visit->touch, mark);
}

static Piece *piece_at(const Visit *visit, uint64_t address) {
    return &visit->holder
                ->pieces[(holders_address(visit->warp->block, address) - SPACE_START(SHARED)) /
                         PIECE];
}

static Mark *write_mark(const Visit *visit) {
    return &piece_at(visit, visit->touch.address)->writes[visit->touch.address % PIECE / 4];
}

static void come_upon_reads(Visit *visit) {
    const Piece *piece = piece_at(visit, visit->touch.address);
    for (int i = 0; i < READERS; i++) come_upon(visit, piece->reads[i], true);
}

// False if the bytes are not all in one variable.
static bool go_to(Visit *visit, uint64_t address, size_t bytes) {
    Touch *touch = &visit->touch;
    touch->address = address;
    touch->bytes = (unsigned)bytes;
    if (touch->region && region_holds(touch->region, address, bytes)) return true;
    visit->holder = async_of(block_holding(visit->warp->block, address));
    touch->region = shared_near(touch->thread.block, address);
    return touch->region && region_holds(touch->region, address, bytes);
}

static Visit visit_by(const Warp *warp, unsigned lane, Action action, size_t element) {
    return (Visit){{thread_of(warp, lane), access_site(site_of(warp), action), .element = element},
                   .warp = warp};
}

// In global memory the cells serve as marks, for work of the thread's own block.
static void vet_global(Touch touch) {
    const AsyncBlock *block = touch.thread.block->async;
    touch.region = region_near(touch.address);
    if (!touch.region || touch.region->freed_at ||
        !region_holds(touch.region, touch.address, touch.bytes))
        return;
    Walk at = walk_of(touch.region, touch.address, touch.bytes);
    Cell cells[CELLS];
    for (int i = next_word(&at) ? recall(touch.region, &at, block->start, cells) : 0; i-- > 0;) {
        const Site *theirs = site_of_cell(cells[i]);
        if (!is_op(theirs, "cp") || !(writes(theirs->action) || writes(touch.site->action)) ||
            (theirs->action >= BLOCK_ATOMIC && touch.site->action >= BLOCK_ATOMIC) ||
            block_at(time_of(cells[i])) != touch.thread.block->number)
            continue;
        Queue queue = !is_bulk(theirs) ? COPIES : writes(theirs->action) ? BULK_WRITES : BULK_LOADS;
        vet_mark(&touch, (Mark){cells[i], queue_of(block, rank_of(cells[i]), queue)});
    }
}

void vet_marks(const Access *access) {
    const Warp *warp = access->warp;
    if (space_of(access->addresses[first_lane(access->lanes)]) > SHARED) return;
    Visit visit = visit_by(warp, 0, access->action, access->bytes);
    bool is_copy = is_op(visit.touch.site, "cp.async");
    bool stores = writes(access->action);
    if (is_copy) tick();
    EACH_LANE(lane, access->lanes) {
        uint64_t address = access->addresses[lane];
        visit.touch.thread.rank = rank_in_block(warp, lane);
        visit.touch.address = address;
        visit.touch.bytes = access->bytes;
        if (space_of(address) == GLOBAL && async_of(warp->block)->has_global_work)
            vet_global(visit.touch);
        if (space_of(address) != SHARED) continue;
        if (block_named(warp->block, address)) vet_neighbour(warp, lane, address);
        if (!go_to(&visit, address, access->bytes)) continue;
        visit.cleared[0].cell = visit.cleared[1].cell = 0; // What one lane knows, another may not.
        if (stores) come_upon_reads(&visit);
        for (; !is_copy && visit.touch.address < address + access->bytes;
             visit.touch.address += 4) {
            come_upon(&visit, *write_mark(&visit), false);
            if (stores) write_mark(&visit)->cell = 0;
        }
    }
}

void mark_copy(const Access *access) {
    const Warp *warp = access->warp;
    if (!is_named(warp->op->instruction->name, "cp.async")) return;
    Visit visit = visit_by(warp, 0, WRITE, access->bytes);
    async_of(warp->block)->has_global_work = true;
    EACH_LANE(lane, access->lanes) {
        Mark mark = {cell_of(now(), rank_in_block(warp, lane), visit.touch.site),
                     &async_warp(warp)->queues[lane][COPIES]};
        for (unsigned at = 0; at < access->bytes && go_to(&visit, access->addresses[lane] + at, 4);
             at += 4)
            *write_mark(&visit) = mark;
    }
}

static bool comes_after(const Visit *visit, Cell cell) {
    Thread thread = visit->touch.thread;
    unsigned rank = rank_of(cell);
    // A warp starts a wgmma as one.
    if (rank / WARP == thread.rank / WARP && is_op(visit->touch.site, "wgmma")) rank = thread.rank;
    return is_ordered(thread, time_of(cell), rank);
}

// The fence may be the writer's, or that of a thread that has waited for the write.
static bool is_fenced(const Visit *visit, Cell write) {
    EACH_BLOCK(block, visit->warp->block->cluster) {
        const AsyncWarp *warps = async_of(block)->warps;
        for (const AsyncWarp *warp = warps; warp < warps + block->warp_count; warp++) {
            Thread fencer = {block->observed, warp->proxy_fencer};
            unsigned rank =
                rank_of(write) / WARP == fencer.rank / WARP ? fencer.rank : rank_of(write);
            if (warp->proxy_fence > time_of(write) && is_ordered(fencer, time_of(write), rank))
                return true;
        }
    }
    return false;
}

// Of the piece that the visit is at, by wgmma or TMA.
static void read_piece(Visit *visit, Mark mark) {
    Touch *touch = &visit->touch;
    Piece *piece = piece_at(visit, touch->address);
    for (size_t i = 0; i < PIECE / 4; i++, touch->address += 4) {
        Cell write = touch->region->cells[LAST_WRITE][(touch->address - touch->region->start) / 4];
        come_upon(visit, piece->writes[i], false);
        if (!is_since(write, visit->holder->start) || write == visit->cleared_cell ||
            time_of(write) <= time_of(piece->writes[i].cell) ||
            is_reported(touch->site, MISSING_SYNC))
            continue;
        visit->cleared_cell = write;
        if (!comes_after(visit, write)) {
            report_on(READS_UNORDERED, touch, write, NONE_KNOWS);
        } else if (!is_fenced(visit, write)) {
            report_on(NO_PROXY_FENCE, touch, write, NONE_KNOWS);
        }
    }
    Mark *slot = piece->reads;
    for (Mark *each = slot; each < piece->reads + READERS && slot->channel != mark.channel;
         each++) {
        if (each->channel == mark.channel || each->cell < slot->cell) slot = each;
    }
    *slot = mark;
}

static void write_word(Visit *visit, Mark mark) {
    Touch *touch = &visit->touch;
    Walk at = walk_of(touch->region, touch->address, 4);
    Cell cells[CELLS];
    come_upon_reads(visit);
    for (int i = next_word(&at) ? recall(touch->region, &at, visit->holder->start, cells) : 0;
         i-- > 0;) {
        if (cells[i] == visit->cleared_cell ||
            (touch->site->action == ATOMIC && site_of_cell(cells[i])->action >= BLOCK_ATOMIC))
            continue;
        visit->cleared_cell = cells[i];
        if (!comes_after(visit, cells[i])) report_on(WRITES_UNORDERED, touch, cells[i], NONE_KNOWS);
    }
    mark_written(touch->region, &at);
    *write_mark(visit) = mark;
}

// A report names the first byte that is outside.
static void report_outside(const Warp *warp, Touch touch) {
    if (touch.region && region_holds(touch.region, touch.address, 1))
        touch.address = touch.region->start + touch.region->bytes;
    touch.bytes = (unsigned)touch.element;
    report_stray(warp, touch);
}

static void touch_global(const Bulk *bulk, Touch touch) {
    touch.region = region_near(touch.address);
    touch.changes = true;
    if (!touch.region || touch.region->freed_at ||
        !region_holds(touch.region, touch.address, touch.bytes)) {
        report_outside(bulk->warp, touch);
        return;
    }
    if (touch.site->action != WRITE && is_untouched(touch.region, touch.address, touch.bytes))
        report((Finding){
            READS_UNWRITTEN, touch.site, .party = party_of(touch.thread, touch.site->action),
            .region = touch.region, .address = touch.address, .element = touch.element});
    if (!writes(touch.site->action)) vet_global(touch);
    check_order(&touch);
}

void mark_bulk(const Bulk *bulk, Action action, uint64_t address, size_t bytes) {
    const Warp *warp = bulk->warp;
    Visit visit = visit_by(warp, bulk->lane, action, bulk->element);
    visit.touch.address = address;
    visit.touch.bytes = (unsigned)bytes;
    if (bytes && space_of(address) == GLOBAL && !bulk->repeats) touch_global(bulk, visit.touch);
    if (!bytes || space_of(address) != SHARED) return;
    const Mbarrier *mbarrier = bulk->barrier ? mbarrier_at(warp, bulk->lane, bulk->barrier) : NULL;
    Channel *queue = &async_warp(warp)->queues[bulk->lane][BULK_READS];
    if (!go_to(&visit, address, bytes)) {
        report_outside(warp, visit.touch);
        return;
    }
    if (bulk->barrier && !mbarrier) return;
    Mark mark = {cell_of(now(), visit.touch.thread.rank, visit.touch.site),
                 mbarrier ? &mbarrier->channel : queue};
    if (!mbarrier) queue->last_work = mark.cell;
    for (size_t at = 0; at < bytes; at += writes(action) ? 4 : PIECE) {
        visit.touch.address = address + at;
        (writes(action) ? write_word : read_piece)(&visit, mark);
    }
}

void mark_factors(const GroupProduct *product) {
    const Warp *warp = product->warp;
    Visit visit = visit_by(warp, 0, READ, (TYPES[product->type].bits + 7) / 8);
    Mark mark = {cell_of(now(), visit.touch.thread.rank, visit.touch.site),
                 &async_warp(warp)->products};
    for (unsigned i = 0; i < product->piece_count; i++) {
        if (go_to(&visit, SPACE_START(SHARED) + product->pieces[i], PIECE)) {
            read_piece(&visit, mark);
        } else if (!is_reported(visit.touch.site, OUT_OF_BOUNDS)) {
            report((Finding){
                FACTOR_OUTSIDE, visit.touch.site, .party = party_of(visit.touch.thread, READ),
                .region = visit.touch.region, .name = i < product->a_pieces ? "A" : "B"});
        }
    }
}

void vet_unfinished(const Block *block) {
    for (unsigned rank = 0; rank < block->grid->threads; rank++) {
        const Channel *queue = queue_of(async_of(block), rank, BULK_READS);
        Thread thread = {block->observed, rank};
        if (queue->last_work &&
            knowledge_of(thread, queue, time_of(queue->last_work)) == NONE_KNOWS)
            report((Finding){ENDS_BEFORE_STORE, site_of_cell(queue->last_work),
                             .party = party_of(thread, READ)});
    }
}
