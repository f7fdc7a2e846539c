// Your {Role}. {task}
//
// Run it with `host critters {user}`.

// Every {role} in the world is its own object. Keep what it should remember in its fields.
{class} implements Critter {
    // The character that stands for this animal on the map.
    public char getChar() {
        return '?'; // A placeholder: replace it.
    }

    // Where to go from (x, y): NORTH, SOUTH, EAST or WEST. Math.random() is chance, and
    // CritterModel.neighbor(dx, dy) tells who is near.
    public int getMove(int x, int y) {
        return EAST; // A placeholder: replace it.
    }

    // One round of the Prisoner's Dilemma: true cooperates, and false defects. `lastgame` is -1 in the first
    // round, and then 1 if the opponent cooperated in the round before and 0 if not.
    @SuppressWarnings("rawtypes")
    public boolean decide(int lastgame, Class animal) {
        return lastgame == 1; // A placeholder: replace it.
    }
}
