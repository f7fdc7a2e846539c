// Three strategies in C. The host finds each by the functions that it defines.

#include "matchbox.h"

// The first of these moves that ends nearest to the goal.
static struct Move toward(Cell goal, const struct Move *moves, int count) {
    int best = 0;
    for (int at = 1; at < count; at++) {
        if (cell_distance(goal, move_cell(moves[at])) < cell_distance(goal, move_cell(moves[best]))) best = at;
    }
    return moves[best];
}

// Walks to the nearest tree, and sets it alight.
PyroMove next_pyro_move(const Board *board, Rng *rng) {
    Cell here = board_pyro(board), trees[64];
    int count = board_cells(board, TREE_UNBURNT, trees), nearest = 0;
    if (count == 0) return pyro_pass();
    for (int at = 1; at < count; at++) {
        if (cell_distance(here, trees[at]) < cell_distance(here, trees[nearest])) nearest = at;
    }
    mark(trees[nearest], "goal");
    // Igniting comes first among the legal moves, so it wins on the goal itself.
    PyroMove moves[MAX_MOVES];
    count = legal_pyro_moves(board, moves);
    return toward(trees[nearest], moves, count);
}

// Chases the Pyromaniac, with a random move now and then so that it is hard to predict.
FighterMove next_fighter_move(int fighter, const Board *board, Rng *rng) {
    FighterMove moves[MAX_MOVES];
    int count = legal_fighter_moves(board, fighter, moves);
    if (board_is_captured(board) || rng_below(rng, 100) < param("slips", 10)) return moves[rng_below(rng, count)];
    return toward(board_pyro(board), moves, count);
}

// A Wolf that steps onto any stranger beside it. It copies its opponent, until it has been cheated three times.
struct Critter {
    int cheated;
};

char critter_symbol(void) { return 'W'; }

Direction next_critter_move(Critter *me, const View *view, Rng *rng) {
    static const int offsets[4][2] = {{0, -1}, {0, 1}, {1, 0}, {-1, 0}};
    for (int way = NORTH; way <= WEST; way++) {
        Animal other = view_neighbor(view, offsets[way][0], offsets[way][1]);
        if (other.kind != KIND_NONE && !other.is_mine) return (Direction)way;
    }
    return (Direction)rng_below(rng, 4);
}

Choice critter_decide(Critter *me, Choice last, Animal opponent, const View *view, Rng *rng) {
    me->cheated += last == DEFECT;
    return me->cheated >= 3 || last == DEFECT ? DEFECT : COOPERATE;
}

void dilemma_ended(Critter *me, Choice last) { me->cheated = 0; }
