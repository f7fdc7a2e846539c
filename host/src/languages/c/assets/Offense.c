// Your Offense moves the Pyromaniac. Burn as many trees as you can, and do not get caught.
//
// Play it with `host play {user} house`.

#include "matchbox.h"

// To remember something from one move to the next, use a static variable. Each game starts afresh.

// The host calls this once a step. You have three choices:
//
//   pyro_ignite(here)   set fire to the unburnt tree you stand on
//   pyro_to(cell)       step to a neighbouring cell, but not onto a fighter
//   pyro_pass()         stay where you are
//
// Anything else is illegal, and loses the game.
PyroMove next_pyro_move(const Board *board, Rng *rng) {
    Cell here = board_pyro(board);
    if (board_tree(board, here) == TREE_UNBURNT) return pyro_ignite(here);

    // This wanders at random, and you can do better. board_cells lists the trees that are left,
    // board_fighter(board, 1) is where a fighter stands, and cell_distance counts the steps to a cell.
    PyroMove moves[MAX_MOVES];
    int count = legal_pyro_moves(board, moves);
    return moves[rng_below(rng, count)];
}
