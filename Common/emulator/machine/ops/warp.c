// The calls that lanes of a warp make together: shuffles, votes, matches and reductions. Lanes
// wait for all that their masks name, which may make the same call at another place.
#include "ops.h"

#include <stdio.h>
#include <string.h>

typedef void Collective(Meeting *meeting);

static void shuffle(Meeting *meeting) {
    EACH_LANE(lane, meeting->lanes) {
        int source = shuffle_source(meeting->op->variant, (int)lane, meeting->operands[1][lane],
                                    meeting->operands[2][lane]);
        meeting->truths |= (Lanes)(source >= 0) << lane;
        if (source < 0) source = (int)lane;
        meeting->results[lane] = meeting->operands[0][source];
        if ((meeting->lanes & meeting->masks[lane]) >> source & 1) continue;
        if (!(meeting->lanes >> source & 1)) meeting->results[lane] = 0;
        TELL(shuffle_undefined, meeting, lane, (unsigned)source, &meeting->results[lane]);
    }
}

static Lanes partners_of(const Meeting *meeting, unsigned lane) {
    return meeting->lanes & meeting->masks[lane];
}

static void vote(Meeting *meeting) {
    EACH_LANE(lane, meeting->lanes) {
        Lanes partners = partners_of(meeting, lane);
        Lanes ayes = meeting->results[lane] = meeting->votes & partners;
        const bool answers[] = {ayes == partners, ayes != 0, ayes == partners || ayes == 0, false};
        meeting->truths |= (Lanes)answers[meeting->op->variant - 1] << lane;
    }
}

static uint64_t first_operand(const Meeting *meeting, unsigned lane) {
    return meeting->wide ? meeting->wide[lane] : meeting->operands[0][lane];
}

static void match(Meeting *meeting) {
    EACH_LANE(lane, meeting->lanes) {
        Lanes equal = 0;
        EACH_LANE(other, partners_of(meeting, lane)) {
            equal |= (Lanes)(first_operand(meeting, other) == first_operand(meeting, lane))
                     << other;
        }
        bool all_are = equal == partners_of(meeting, lane);
        meeting->results[lane] = all_are || meeting->op->variant == 1 ? equal : 0;
        meeting->truths |= (Lanes)all_are << lane;
    }
}

static uint32_t combine(const Op *op, uint32_t a, uint32_t b) {
    bool is_less = integer_of(op->type, a) < integer_of(op->type, b);
    const uint32_t results[] = {a + b, is_less ? a : b, is_less ? b : a, a & b, a | b, a ^ b};
    return results[op->variant - 1];
}

static void reduce(Meeting *meeting) {
    Lanes last = 0;
    uint32_t total = 0;
    EACH_LANE(lane, meeting->lanes) {
        Lanes partners = partners_of(meeting, lane) | 1u << lane;
        if (partners != last) total = meeting->operands[0][first_lane(partners)];
        EACH_LANE(other, partners != last ? partners & (partners - 1) : 0) {
            total = combine(meeting->op, total, meeting->operands[0][other]);
        }
        last = partners;
        meeting->results[lane] = total;
    }
}

static void elect(Meeting *meeting) {
    EACH_LANE(lane, meeting->lanes) {
        meeting->results[lane] = first_lane(partners_of(meeting, lane) | 1u << lane);
        meeting->truths |= (Lanes)(meeting->results[lane] == lane) << lane;
    }
}

static void only_wait(Meeting *meeting) {
    (void)meeting;
}

static const uint32_t *masks_of(const Op *op, const Warp *warp) {
    return values_in(warp, op->slots[op->instruction->operand_count - 1]);
}

// Points the meeting at the operands in the running frame.
static void take_operands(Meeting *meeting, const Op *op) {
    const Instruction *instruction = op->instruction;
    for (unsigned k = instruction->result_count, i = 0; k + 1 < instruction->operand_count;
         k++, i++) {
        Slot slot = op->slots[k];
        if (slot.bytes == 0) meeting->votes = truths_in(meeting->warp, slot);
        if (slot.bytes == 8) meeting->wide = values_in(meeting->warp, slot);
        if (slot.bytes == 4) meeting->operands[i] = values_in(meeting->warp, slot);
    }
}

static void give_results(const Meeting *meeting, const Op *op, Lanes lanes) {
    for (unsigned k = 0; k < op->instruction->result_count; k++) {
        if (op->slots[k].bytes == 0)
            set_truths(meeting->warp, op->slots[k], lanes, meeting->truths);
        EACH_LANE(lane, op->slots[k].bytes ? lanes : 0) {
            set_value(meeting->warp, op->slots[k], lane, meeting->results[lane]);
        }
    }
}

static void hold(Meeting *meeting) {
    TELL(call_completes, meeting);
    ((Collective *)meeting->op->detail)(meeting);
}

const Op *meet(const Op *op, Warp *warp) {
    const uint32_t *masks = masks_of(op, warp);
    Lanes named = 0;
    EACH_LANE(lane, warp->lanes) named |= masks[lane];
    warp->op = op;
    TELL(call_reached, warp, masks);
    if (named & warp->live & ~warp->lanes) {
        EACH_LANE(lane, warp->lanes) warp->masks[lane] = masks[lane];
        warp->calling |= warp->lanes;
        pause_at(warp, op, AT_CALL);
        settle_calls(warp);
        return PAUSE;
    }
    Meeting meeting = {.warp = warp, .op = op, .lanes = warp->lanes, .masks = masks};
    take_operands(&meeting, op);
    hold(&meeting);
    give_results(&meeting, op, warp->lanes);
    return op + 1;
}

// Completes a call for lanes that wait, in whichever paths they are.
static void complete(Warp *warp, const Op *op, Lanes lanes) {
    uint32_t operands[3][WARP] = {{0}};
    uint64_t wide[WARP] = {0};
    Meeting meeting = {warp, op, lanes, warp->masks, {operands[0], operands[1], operands[2]},
                       NULL, 0,  0,     {0}};
    Path paths[WARP];
    unsigned count = 0;
    for (unsigned i = warp->path_count; i-- > 0;) {
        Path *path = &warp->paths[i];
        if (!(path->lanes & lanes)) continue;
        paths[count++] = (Path){path->op, path->frame, path->lanes & lanes, READY};
        if (!(path->lanes &= ~lanes)) take_path(warp, i);
    }
    for (const Path *path = paths; path < paths + count; path++) {
        Meeting part = {.warp = warp};
        warp->banks[FRAME_BANK] = path->frame->registers;
        take_operands(&part, path->op);
        meeting.votes |= part.votes & path->lanes;
        if (part.wide) meeting.wide = wide;
        EACH_LANE(lane, path->lanes) {
            if (part.wide) wide[lane] = part.wide[lane];
            for (int i = 0; i < 3; i++)
                operands[i][lane] = part.operands[i] ? part.operands[i][lane] : 0;
        }
    }
    hold(&meeting);
    for (Path *path = paths; path < paths + count; path++) {
        warp->banks[FRAME_BANK] = path->frame->registers;
        give_results(&meeting, path->op++, path->lanes);
        park(warp, *path);
    }
    warp->calling &= ~lanes;
}

static Lanes lanes_calling(const Warp *warp, const Op *op) {
    Lanes lanes = 0;
    for (const Path *path = warp->paths; path < warp->paths + warp->path_count; path++) {
        if (path->wait == AT_CALL && path->op->opcode == op->opcode &&
            path->op->variant == op->variant)
            lanes |= path->lanes;
    }
    return lanes;
}

// The waiting lanes of this call whose partners all wait there too, with the same mask.
static Lanes lanes_ready(const Warp *warp, const Op *op) {
    Lanes ready = lanes_calling(warp, op);
    for (Lanes before = 0; ready != before;) {
        before = ready;
        EACH_LANE(lane, before) {
            EACH_LANE(other, warp->masks[lane] & warp->live) {
                if (!(ready >> other & 1) || warp->masks[other] != warp->masks[lane])
                    ready &= ~(1u << lane);
            }
        }
    }
    return ready;
}

void settle_calls(Warp *warp) {
    for (unsigned i = 0; i < warp->path_count; i++) {
        const Op *op = warp->paths[i].op;
        Lanes ready = warp->paths[i].wait == AT_CALL ? lanes_ready(warp, op) : 0;
        if (!ready) continue;
        complete(warp, op, ready);
        settle_calls(warp);
        return;
    }
}

void break_call_deadlock(Warp *warp) {
    unsigned lane = first_lane(warp->calling);
    const Path *path = warp->paths;
    while (!(path->lanes >> lane & 1)) path++;
    if (!machine_observer.call_deadlock) {
        fprintf(stderr,
                "cuemu: %s: a warp intrinsic's mask names lanes that never call it, which "
                "can hang a GPU\n",
                plain_name(warp->block->grid->program->kernel->name));
        raise_fault(warp, TRAPPED);
    }
    Lanes partners = lanes_calling(warp, path->op);
    Lanes absent = warp->masks[lane] & warp->live & ~partners;
    if (absent) machine_observer.call_deadlock(warp, lane, absent);
    complete(warp, path->op, partners);
    warp->block->ready |= 1u << warp->index;
}

static bool bind_collective(Linker *linker, Op *op) {
    const Instruction *instruction = op->instruction;
    Slot *slots = (Slot *)op->slots;
    for (unsigned k = instruction->result_count; k < instruction->operand_count; k++) {
        bool is_first = k == instruction->result_count && k + 1 < instruction->operand_count;
        unsigned bytes = is_first && op->detail == vote ? 0 : is_first && op->type == B64 ? 8 : 4;
        slots[k] = slot_for(linker, &instruction->operands[k], bytes);
    }
    op->variant = variant_among(op, op->opcode->modifiers);
    op->flags |=
        (op->detail == shuffle ? SHUFFLES : 0) | (op->detail == only_wait ? ORDERS_LANES : 0);
    op->run = meet;
    return true;
}

static const Op *active_mask(const Op *op, Warp *warp) {
    EACH_LANE(lane, warp->lanes) set_value(warp, op->slots[0], lane, warp->lanes);
    return op + 1;
}

const Opcode WARP_OPCODES[] = {
    {"shfl.sync", ONE(B32), "up down bfly idx", NULL, bind_collective, MAY_PAUSE, shuffle},
    {"vote.sync", ONE(B32) | ONE(PRED), "all any uni ballot", NULL, bind_collective, MAY_PAUSE,
     vote},
    {"match.sync", BITS, "any all", NULL, bind_collective, MAY_PAUSE, match},
    {"redux.sync", BITS | INTEGERS, "add min max and or xor", NULL, bind_collective, MAY_PAUSE,
     reduce},
    {"elect.sync", 0, "", NULL, bind_collective, MAY_PAUSE, elect},
    {"bar.warp.sync", 0, "", NULL, bind_collective, MAY_PAUSE, only_wait},
    {"activemask", ONE(B32), NULL, NULL, bind_handler, 0, active_mask},
    {0}};
