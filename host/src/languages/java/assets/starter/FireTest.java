// Run these with `javac *.java && java FireTest`. A debugger can step from here into your strategy.

public class FireTest {
    // A cell is . no tree, T unburnt, i ignited, B burning, # burnt or D doused. P, 1 or 2 follows the cell on
    // which the Pyromaniac or a fighter stands.
    private static final String BOARD = String.join("\n",
            ".  .  .  .  .  .  .  .",
            ".  .  TP T  .  .  .  .",
            ".  .  .  T  .  .  .  .",
            ".  .  .  #  B  i1 T  .",
            ".  .  .  .  .  .  .  .",
            ".  .  .  .  .  .  .  .",
            ".  .  .  .  .  .  .  .",
            ".  .  .  .  .  .  .  .2");

    public static void main(String[] arguments) {
        Matchbox.show(Matchbox.Board.parse(BOARD));
        PyroMove ignition = new {name}Offense().move();
        expect("it ignites the tree that it stands on", ignition != null && ignition.getIgnite());
        FighterMove dousing = new {name}Defense().move(1);
        expect("it douses the fire that it stands in", dousing != null && dousing.getDouse());

        Matchbox.Board start = Matchbox.Board.random(new Matchbox.Rng(1));
        Matchbox.Board end = start.playOut(new {name}Offense(), new Matchbox.House());
        expect("it burns something in a whole game", end.burned() > 0);
        System.out.println("All tests passed.");
    }

    private static void expect(String what, boolean holds) {
        if (!holds) {
            throw new AssertionError("expected that " + what);
        }
    }
}
