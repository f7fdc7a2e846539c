// Three strategies in C++. The host finds each by the functions that it defines.

#include <algorithm>
#include <vector>

#include "matchbox.h"

// The first of these moves that ends nearest to the goal.
static Move toward(Cell goal, const std::vector<Move> &moves) {
    auto is_nearer = [&](Move a, Move b) { return cell_distance(goal, move_cell(a)) < cell_distance(goal, move_cell(b)); };
    return *std::min_element(moves.begin(), moves.end(), is_nearer);
}

// Walks to the nearest tree, and sets it alight.
PyroMove next_pyro_move(const Board *board, Rng *) {
    std::vector<Cell> trees(64);
    trees.resize(board_cells(board, TREE_UNBURNT, trees.data()));
    if (trees.empty()) return pyro_pass();
    auto is_nearer = [here = board_pyro(board)](Cell a, Cell b) { return cell_distance(here, a) < cell_distance(here, b); };
    Cell goal = *std::min_element(trees.begin(), trees.end(), is_nearer);
    mark(goal, "goal");
    // Igniting comes first among the legal moves, so it wins on the goal itself.
    std::vector<PyroMove> moves(MAX_MOVES);
    moves.resize(legal_pyro_moves(board, moves.data()));
    return toward(goal, moves);
}

// Chases the Pyromaniac, with a random move now and then so that it is hard to predict.
FighterMove next_fighter_move(int fighter, const Board *board, Rng *rng) {
    std::vector<FighterMove> moves(MAX_MOVES);
    int count = legal_fighter_moves(board, fighter, moves.data());
    moves.resize(count);
    if (board_is_captured(board) || rng_below(rng, 100) < param("slips", 10)) return moves[rng_below(rng, count)];
    return toward(board_pyro(board), moves);
}

// A Wolf that steps onto any stranger beside it. It copies its opponent, until it has been cheated three times.
struct Critter {
    int cheated = 0;
};

char critter_symbol() { return 'W'; }

Direction next_critter_move(Critter *, const View *view, Rng *rng) {
    struct Way { Direction direction; int dx, dy; };
    for (auto [direction, dx, dy] : {Way{NORTH, 0, -1}, Way{SOUTH, 0, 1}, Way{EAST, 1, 0}, Way{WEST, -1, 0}}) {
        Animal other = view_neighbor(view, dx, dy);
        if (other.kind != KIND_NONE && !other.is_mine) return direction;
    }
    return static_cast<Direction>(rng_below(rng, 4));
}

Choice critter_decide(Critter *me, Choice last, Animal, const View *, Rng *) {
    me->cheated += last == DEFECT;
    return me->cheated >= 3 || last == DEFECT ? DEFECT : COOPERATE;
}

void dilemma_ended(Critter *me, Choice) { me->cheated = 0; }
