// Orders a function's basic blocks: each after all that lead to it, and each loop in one piece.
#include "base/arrays.h"
#include "ptx.h"

#include <stdlib.h>

typedef struct Node {
    size_t first, end;        // Its instructions, without a closing `bra`.
    const Instruction *bra;   // That one, or null.
    struct Node **successors; // The one that it falls into, if any, is the last.
    size_t successor_count;
    struct Node *back; // For the first block of a loop: the added one that returns to it.

    unsigned region, visit, lowest; // For the search of loops.
    bool on_stack, is_placed, in_loop, goes_back;
    size_t position, address;
} Node;

typedef struct List {
    Node **items;
    size_t count;
} List;

// Tarjan's search for strongly connected components, among the nodes of one region.
typedef struct Search {
    unsigned region, visits;
    List stack;
    List *components; // Each after all that it leads to.
    size_t component_count;
} Search;

typedef struct Flow {
    Function *function;
    Node **node_at; // By instruction, where a block starts.
    List order;
    unsigned regions;
} Flow;

static void append(List *list, Node *node) {
    *PUSH(list->items, list->count) = node;
}

static bool leaves(const Instruction *instruction) {
    const char *name = instruction->name;
    return instruction->is_unreadable || is_named(name, "bra") || is_named(name, "brx") ||
           is_named(name, "ret") || is_named(name, "exit") || is_named(name, "trap");
}

static Node *node_at(Flow *flow, size_t instruction) {
    if (!flow->node_at[instruction]) flow->node_at[instruction] = NEW(Node);
    flow->node_at[instruction]->first = instruction;
    return flow->node_at[instruction];
}

static void find_blocks(Flow *flow) {
    const Instruction *code = flow->function->code;
    size_t count = flow->function->code_count;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || leaves(&code[i - 1])) node_at(flow, i);
        for (unsigned k = 0; k < code[i].operand_count; k++) {
            if (code[i].operands[k].kind == LABEL) node_at(flow, code[i].operands[k].index);
        }
    }
    Node *node = flow->node_at[0];
    for (size_t i = 0; i < count; i++) {
        if (flow->node_at[i]) node = flow->node_at[i];
        if (i + 1 < count && !flow->node_at[i + 1]) continue;
        node->bra = is_named(code[i].name, "bra") && !code[i].is_unreadable ? &code[i] : NULL;
        node->end = node->bra ? i : i + 1;
        for (unsigned k = 0; k < code[i].operand_count; k++) {
            if (code[i].operands[k].kind != LABEL) continue;
            *PUSH(node->successors, node->successor_count) =
                flow->node_at[code[i].operands[k].index];
        }
        if (!leaves(&code[i]) || code[i].guard.kind)
            *PUSH(node->successors, node->successor_count) = flow->node_at[i + 1];
    }
}

// Later blocks are visited first, so that the compiler's order stays where it can.
static Node *next_unvisited(const Search *search, const Node *node) {
    Node *next = NULL;
    for (size_t i = 0; i < node->successor_count; i++) {
        Node *other = node->successors[i];
        if (other->region == search->region && !other->visit &&
            (!next || other->first > next->first))
            next = other;
    }
    return next;
}

static void close_node(Search *search, Node *node) {
    for (size_t i = 0; i < node->successor_count; i++) {
        const Node *other = node->successors[i];
        if (other->region == search->region && other->on_stack && other->lowest < node->lowest)
            node->lowest = other->lowest;
    }
    if (node->lowest != node->visit) return;
    List *component = PUSH(search->components, search->component_count);
    *component = (List){0};
    for (Node *member = NULL; member != node;) {
        member = search->stack.items[--search->stack.count];
        member->on_stack = false;
        append(component, member);
    }
}

// Without recursion, since an unrolled kernel may have a hundred thousand blocks in a row.
static void search_from(Search *search, Node *start) {
    List trail = {0};
    for (Node *next = start; next || trail.count > 0;) {
        if (next) {
            next->visit = next->lowest = ++search->visits;
            next->on_stack = true;
            append(&search->stack, next);
            append(&trail, next);
        } else {
            close_node(search, trail.items[--trail.count]);
        }
        next = trail.count > 0 ? next_unvisited(search, trail.items[trail.count - 1]) : NULL;
    }
    free(trail.items);
}

static void place(Flow *flow, Node *node) {
    node->is_placed = true;
    node->position = flow->order.count;
    append(&flow->order, node);
}

static void place_region(Flow *flow, Node *head, unsigned region);

// The search entered a loop by the node that it closed last.
static void place_component(Flow *flow, const List *component) {
    Node *head = component->items[component->count - 1];
    bool is_loop = component->count > 1;
    for (size_t i = 0; i < head->successor_count; i++) is_loop |= head->successors[i] == head;
    if (!is_loop) {
        place(flow, head);
        return;
    }
    unsigned region = ++flow->regions;
    for (size_t i = 0; i < component->count; i++) {
        Node *member = component->items[i];
        member->region = region;
        member->visit = 0;
        member->in_loop = true;
    }
    place_region(flow, head, region);
    head->back = NEW(Node);
    head->back->goes_back = head->back->in_loop = true;
    *PUSH(head->back->successors, head->back->successor_count) = head;
    place(flow, head->back);
}

// Places `head`, and then what it leads to within the region without passing it again.
static void place_region(Flow *flow, Node *head, unsigned region) {
    Search search = {.region = region};
    head->region = ++flow->regions;
    place(flow, head);
    for (Node *next = NULL; (next = next_unvisited(&search, head));) search_from(&search, next);
    while (search.component_count-- > 0) {
        place_component(flow, &search.components[search.component_count]);
        free(search.components[search.component_count].items);
    }
    free(search.components);
    free(search.stack.items);
}

typedef struct Output {
    Instruction *code;
    size_t count;
} Output;

// Until the addresses are known, a label holds the position of its block.
static size_t position_of(const Node *from, const Node *to) {
    return to->position <= from->position && !from->goes_back ? to->back->position : to->position;
}

static void add_branch(Output *output, Instruction like, size_t position) {
    like.operands = NEW(Operand);
    *like.operands = (Operand){.kind = LABEL, .index = position};
    like.operand_count = 1;
    *PUSH(output->code, output->count) = like;
}

// A loop stands at its first line.
static const Source *source_of_loop(const Flow *flow, const Node *back) {
    const Source *first = NULL;
    for (size_t at = back->successors[0]->position; at < back->position; at++) {
        const Node *node = flow->order.items[at];
        const Instruction *last = node->bra;
        if (!last || !last->source || (!last->guard.kind && node->successors[0]->position > at))
            continue;
        const Source *own = own_source(last->source);
        if (!first || (own && (!own_source(first) || own->line < own_source(first)->line)))
            first = last->source;
    }
    return first;
}

static void emit(const Flow *flow, const Node *node, Output *output) {
    const Instruction *code = flow->function->code;
    if (node->goes_back) {
        add_branch(output, (Instruction){.name = "loop", .source = source_of_loop(flow, node)},
                   node->successors[0]->position);
        return;
    }
    size_t used = 0;
    for (size_t i = node->first; i < node->end; i++) {
        *PUSH(output->code, output->count) = code[i];
        for (unsigned k = 0; k < code[i].operand_count; k++) {
            Operand *operand = &code[i].operands[k];
            if (operand->kind == LABEL)
                operand->index = position_of(node, node->successors[used++]);
        }
    }
    if (used == node->successor_count) return;
    size_t otherwise = position_of(node, node->successors[node->successor_count - 1]);
    if (node->bra && node->bra->guard.kind) {
        Instruction branch = *node->bra;
        size_t taken = position_of(node, node->successors[0]);
        bool inverts = taken < otherwise;
        branch.guard.negated ^= inverts;
        add_branch(output, branch, inverts ? otherwise : taken);
        if (inverts) otherwise = taken;
    }
    if (otherwise != node->position + 1)
        add_branch(output, (Instruction){.name = "bra"}, otherwise);
}

void order_code(Function *function) {
    Flow flow = {.function = function, .node_at = new_array(function->code_count, sizeof(Node *))};
    find_blocks(&flow);
    Node entry = {.successors = flow.node_at, .successor_count = 1};
    place_region(&flow, &entry, 0);

    Output output = {0};
    for (size_t at = 0; at < flow.order.count; at++) {
        Node *node = flow.order.items[at];
        node->address = output.count;
        emit(&flow, node, &output);
        for (size_t i = node->address; i < output.count; i++)
            output.code[i].in_loop = node->in_loop;
    }
    for (size_t i = 0; i < output.count; i++) {
        const Instruction *instruction = &output.code[i];
        for (unsigned k = 0; k < instruction->operand_count; k++) {
            Operand *operand = &instruction->operands[k];
            if (operand->kind != LABEL) continue;
            operand->index = flow.order.items[operand->index]->address;
            output.code[operand->index].starts_block = true;
        }
        output.code[i].starts_block |= i == 0 || leaves(instruction - 1);
    }
    function->code = output.code;
    function->code_count = output.count;
    free(flow.order.items);
    free(flow.node_at);
}
