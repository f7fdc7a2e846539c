// Your {Role}. {task}
//
// Run it with `host critters {user}`.

#include "matchbox.h"

// Every {role} in the world has its own. Add fields for what it should remember; they start at 0.
struct Critter {
    int moves;
};

// The character that stands for this animal on the map.
char critter_symbol(void) {
    return '?'; // A placeholder: replace it.
}

// Where to go: NORTH, SOUTH, EAST or WEST. `view` tells where you are and who is near, and `rng` is chance,
// as in rng_below(rng, 4).
Direction next_critter_move(Critter *me, const View *view, Rng *rng) {
    me->moves++;
    return EAST; // A placeholder: replace it.
}

// One round of the Prisoner's Dilemma: COOPERATE or DEFECT. `last` is what the opponent chose in the round
// before, and NO_CHOICE in the first round.
Choice critter_decide(Critter *me, Choice last, Animal opponent, const View *view, Rng *rng) {
    return last == NO_CHOICE ? DEFECT : last; // A placeholder: replace it.
}
