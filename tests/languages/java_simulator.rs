//! Players in Java, against the games that the forest-fire course's original simulator refereed.

use crate::support::{Class, root};
use serde_json::Value;

#[test]
#[ignore = "needs a JDK"]
fn scripted_players_give_the_original_simulators_results() {
    let lines = std::fs::read_to_string(root().join("tests/data/fire-games.jsonl")).unwrap();
    let games: Vec<Value> = lines
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let class = Class::new();
    class
        .write("sam.java", scripted(&games))
        .run("build sam")
        .ok();
    let replay = |(number, game): (usize, &Value)| {
        let rows = game["forest"]
            .as_array()
            .unwrap()
            .iter()
            .map(|row| row.as_str().unwrap());
        class.write(&format!("{number}.txt"), Vec::from_iter(rows).join("\n"));
        let (sam, steps) = (format!("sam:game={number}"), &game["step_limit"]);
        let played = class.json(&format!(
            "play {sam} {sam} --forest {number}.txt --steps {steps} --jobs 1"
        ));
        for seen in played["rounds"][0]["games"].as_array().unwrap() {
            for fact in ["burned", "steps", "captured", "final"] {
                assert_eq!(
                    seen[fact], game["expect"][fact],
                    "{fact} of game {number}: {seen}"
                );
            }
            let forfeit = &seen["forfeits"][0];
            assert!(
                forfeit.is_null() || forfeit["kind"] == "illegal_move",
                "{seen}"
            );
            assert_eq!(forfeit["side"], game["expect"]["illegal"], "game {number}");
        }
    };
    assert_eq!(games.len(), 220);
    std::thread::scope(|scope| {
        for first in 0..2 {
            let share = games.iter().enumerate().skip(first).step_by(2);
            scope.spawn(|| share.for_each(replay));
        }
    });
}

/// Players that each make their own share of the moves of the game that the param `game` names.
fn scripted(games: &[Value]) -> String {
    let script = |game: &Value| {
        let moves = game["moves"].as_array().unwrap().iter();
        let words = moves.map(|one| one.to_string().replace(['[', ']'], ""));
        format!("\"{}\",", Vec::from_iter(words).join(" "))
    };
    format!(
        r#"class Scripted implements Offense, Defense {{
    static final String[] GAMES = {{ {} }};
    final String[] moves = GAMES[Matchbox.param("game", 0)].split(" ");
    int next;
    public PyroMove getInitialPosition() {{ return new PyroMove(0, 0, false); }}
    public FighterMove getInitialPosition(int i) {{ return new FighterMove(5 + i, 7, false); }}
    public PyroMove move() {{
        String[] move = moves[3 * next++].split(",");
        return move.length == 1 ? null : new PyroMove(Integer.parseInt(move[0]), Integer.parseInt(move[1]), move[2].equals("true"));
    }}
    public FighterMove move(int i) {{
        if (i == 1) {{
            boolean pyroHasMoved = false;
            for (int at = 0; at < 64; at++) pyroHasMoved |= Game.getOccupancyStatus(at % 8, at / 8) == Game.PYRO;
            next += pyroHasMoved ? 1 : 0;
        }}
        String[] move = moves[next++].split(",");
        return move.length == 1 ? null : new FighterMove(Integer.parseInt(move[0]), Integer.parseInt(move[1]), move[2].equals("true"));
    }}
}}"#,
        String::from_iter(games.iter().map(script))
    )
}
