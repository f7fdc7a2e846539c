// Your Defense moves the two fighters. Save as many trees as you can.
//
// Play it with `host play {user} house`.

#include "matchbox.h"

// To remember something from one move to the next, use a static variable. Each game starts afresh.

// The host calls this twice a step: `fighter` is 1, then 2. The choices:
//
//   fighter_douse(here)   douse the unburnt, ignited or burning tree you stand on
//   fighter_to(cell)      step to a neighbouring cell, but not onto your partner
//   fighter_pass()        stay where you are
//
// Anything else is illegal, and loses the game. Stepping onto the Pyromaniac captures it.
FighterMove next_fighter_move(int fighter, const Board *board, Rng *rng) {
    Cell here = board_fighter(board, fighter);
    Tree tree = board_tree(board, here);
    if (tree == TREE_UNBURNT || tree == TREE_IGNITED || tree == TREE_BURNING) return fighter_douse(here);

    // This wanders at random, and you can do better. board_pyro(board) is where the Pyromaniac stands,
    // unless board_is_captured(board), and board_fighter(board, 3 - fighter) is your partner.
    FighterMove moves[MAX_MOVES];
    int count = legal_fighter_moves(board, fighter, moves);
    return moves[rng_below(rng, count)];
}
