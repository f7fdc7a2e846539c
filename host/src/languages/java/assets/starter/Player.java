// Your player. The rules are in the file that ends in .game.rs.
//
// Play it with `host play {user} house`.

import java.util.List;

// The host makes a new object of this class for every game. Keep what you want to remember in its fields.
{class} implements Matchbox.Player {
    // Returns one of `moves`. Try System.out.println(view + " " + moves) to see what they hold. To look
    // ahead, Matchbox.imagine(view) gives a whole game to try moves in, if the game has that.
    public String move(Matchbox.Value view, List<String> moves) {
        return Matchbox.rng().choice(moves); // This chooses by chance: you can do better.
    }
}
