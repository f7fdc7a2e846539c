# Your {Role}. {task}
#
# Run it with `host critters {user}`.

from matchbox import Animal, Choice, Critter, Direction, GameRng, View


# Every {role} in the world is its own object. To remember something from one call to the next, give it an
# __init__ that sets some attributes.
class MyAnimal(Critter):
    # The character that stands for this animal on the map.
    def symbol(self) -> str:
        return "?"  # A placeholder: replace it.

    # Where to go: Direction.NORTH, SOUTH, EAST or WEST. `view` tells where you are and who is near, and
    # `rng` is chance, as in rng.choice(list(Direction)).
    def next_move(self, view: View, rng: GameRng) -> Direction:
        return Direction.EAST  # A placeholder: replace it.

    # One round of the Prisoner's Dilemma: Choice.COOPERATE or Choice.DEFECT. `last` is what the opponent
    # chose in the round before, and None in the first round.
    def decide(self, last: Choice | None, opponent: Animal, view: View, rng: GameRng) -> Choice:
        return last or Choice.DEFECT  # A placeholder: replace it.
