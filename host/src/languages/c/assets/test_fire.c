// The README says how to run these. A debugger can step from here into your strategy.

#include <assert.h>

#include "Defense.c"
#include "Offense.c"

int main(void) {
    // A cell is . no tree, T unburnt, i ignited, B burning, # burnt or D doused. P, 1 or 2 follows the cell on
    // which the Pyromaniac or a fighter stands.
    Board board = board_parse(".  .  .  .  .  .  .  . "
                              ".  .  TP T  .  .  .  . "
                              ".  .  .  T  .  .  .  . "
                              ".  .  .  #  B  i1 T  . "
                              ".  .  .  .  .  .  .  . "
                              ".  .  .  .  .  .  .  . "
                              ".  .  .  .  .  .  .  . "
                              ".  .  .  .  .  .  .  .2");
    Rng rng = rng_new(1);
    PyroMove ignites = next_pyro_move(&board, &rng);
    assert(ignites.flag && cell_equals(move_cell(ignites), cell_at(2, 1)));
    FighterMove douses = next_fighter_move(1, &board, &rng);
    assert(douses.flag && cell_equals(move_cell(douses), cell_at(5, 3)));
    puts("All tests passed.");
    return 0;
}
