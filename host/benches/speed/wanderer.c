// `wanderer.rs` in C, and in C++.

#include "matchbox.h"

static struct Move step(struct Move *moves, int count, Cell here, Cell avoided, Rng *rng) {
    int kept = 0;
    for (int at = 0; at < count; at++) {
        if (!cell_equals(move_cell(moves[at]), here) && !cell_equals(move_cell(moves[at]), avoided)) moves[kept++] = moves[at];
    }
    return kept ? moves[rng_below(rng, kept)] : pyro_pass();
}

PyroMove next_pyro_move(const Board *board, Rng *rng) {
    PyroMove moves[MAX_MOVES];
    return step(moves, legal_pyro_moves(board, moves), board_pyro(board), board_pyro(board), rng);
}

FighterMove next_fighter_move(int fighter, const Board *board, Rng *rng) {
    FighterMove moves[MAX_MOVES];
    return step(moves, legal_fighter_moves(board, fighter, moves), board_fighter(board, fighter), board_pyro(board), rng);
}

struct Critter {
    char nothing;
};

char critter_symbol(void) { return 'W'; }
Direction next_critter_move(Critter *me, const View *view, Rng *rng) { return (Direction)rng_below(rng, 4); }
Choice critter_decide(Critter *me, Choice last, Animal opponent, const View *view, Rng *rng) { return last == DEFECT ? DEFECT : COOPERATE; }
