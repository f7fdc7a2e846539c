//! The forest in character cells. Every state has a shape of its own, so colour is never needed.

use super::rules::side_of;
use crate::seats::Mark;
use crate::terminal::panel::{Panel, SIDES};
use crate::text;
use plugin_api::{Board, Cell, Piece, Tree};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};

/// The least that is left for the notes beside the board.
const NOTES_WIDTH: u16 = 20;

/// Each tree's picture in a cell one, two and three rows high.
fn art(tree: Tree, rows: u16) -> &'static [&'static str] {
    let sizes: [&[&str]; 3] = match tree {
        Tree::Absent => [&[" · "], &["", "·"], &["", "", "·"]],
        Tree::Unburnt => [&["▟█▙"], &["▟█▙", "┃"], &["▟█▙", "▟███▙", "┃"]],
        Tree::Ignited => [&["▟*▙"], &["▟*▙", "┃"], &["▟*▙", "▟███▙", "┃"]],
        Tree::Burning => [&["▲▲▲"], &["▲▲▲", "▒█▒"], &["▲ ▲", "▲▲▲▲▲", "▒▒█▒▒"]],
        Tree::Burnt => [&["╲│╱"], &["╲│╱", "▁┃▁"], &["╲ ╱", "╲│╱", "▁▁┃▁▁"]],
        Tree::Doused => [&["≈≈≈"], &["≈≈≈", "┃"], &["≈≈≈", "≈≈≈≈≈", "┃"]],
    };
    sizes[usize::from(rows) - 1]
}

fn paint(tree: Tree, dark_square: bool) -> Style {
    let ground = if dark_square { 234 } else { 235 };
    let (ink, paper) = match tree {
        Tree::Absent => (240, ground),
        Tree::Unburnt => (71, ground),
        Tree::Ignited => (220, 94),
        Tree::Burning => (226, 160),
        Tree::Burnt => (246, 232),
        Tree::Doused => (123, 24),
    };
    Style::new()
        .fg(Color::Indexed(ink))
        .bg(Color::Indexed(paper))
}

pub fn colour(piece: Piece) -> Color {
    SIDES[side_of(piece)]
}

fn badge(piece: Piece) -> Span<'static> {
    let badge = format!("[{}]", piece.symbol());
    let badge = badge.fg(colour(piece)).bg(Color::Indexed(231));
    badge.reversed().bold()
}

/// Draws the board as large as fits, and returns the notes beside it, which start with the score.
/// `pointed` is a cell to point at: the piece to move, or the target of an illegal move. Each of `marks`
/// comes with the piece that made it.
pub fn draw(
    frame: &mut Frame,
    area: Rect,
    board: &Board,
    pointed: Option<Cell>,
    marks: &[(Piece, &Mark)],
) -> Panel {
    let fits =
        |rows: &u16| 8 * rows + 2 <= area.height && 16 * rows + 13 + NOTES_WIDTH <= area.width;
    let rows = [3, 2].into_iter().find(fits).unwrap_or(1);
    let columns = 2 * rows + 1;
    let [body, key] =
        Layout::vertical([Constraint::Max(8 * rows + 2), Constraint::Length(1)]).areas(area);
    let mut put = |line: Line, x: u16, y: u16| {
        let place = Rect::new(body.x + x, body.y + y, line.width() as u16, 1);
        frame.render_widget(line, place.intersection(body));
    };
    for n in 0..8 {
        put(n.to_string().dim().into(), 3 + n * columns + rows, 0);
        put(n.to_string().dim().into(), 1, 1 + n * rows + rows / 2);
    }
    for cell in Cell::all() {
        let (left, top) = (3 + cell.x() as u16 * columns, 1 + cell.y() as u16 * rows);
        let (tree, bottom) = (board.tree(cell), top + rows - 1);
        let style = paint(tree, (cell.x() + cell.y()) % 2 == 0);
        for (y, row) in (top..).zip(art(tree, rows)) {
            put(
                Line::styled(format!("{row:^0$}", columns.into()), style),
                left,
                y,
            );
        }
        let is_here = |one: &&(Piece, &Mark)| (one.1.x, one.1.y) == (cell.x(), cell.y());
        if let Some((piece, mark)) = marks.iter().rfind(is_here) {
            let shown = String::from_iter(mark.text.chars().map(text::narrow).take(columns.into()));
            put(
                shown.fg(Color::Indexed(231)).bg(colour(*piece)).into(),
                left,
                top,
            );
        }
        match board.occupant(cell) {
            // In one row there is only room to cover the tree's middle.
            Some(piece) if rows == 1 => put(
                badge(piece).content(piece.symbol().to_string()).into(),
                left + 1,
                top,
            ),
            Some(piece) => put(badge(piece).into(), left + rows - 1, bottom),
            None => {}
        }
        if pointed == Some(cell) {
            for (arrow, x) in [("►", left), ("◄", left + columns - 1)] {
                put(arrow.fg(Color::Indexed(231)).bold().into(), x, bottom);
            }
        }
    }
    frame.render_widget(legend(), key);
    let taken = 8 * columns + 5;
    let width = body.width.saturating_sub(taken + 1);
    let height = body.height.saturating_sub(1);
    let mut notes = Panel::new(Rect::new(body.x + taken, body.y + 1, width, height));
    for line in score(board, width) {
        notes.line(line);
    }
    notes.gap();
    notes
}

fn legend() -> Line<'static> {
    let trees = [
        (Tree::Unburnt, "unburnt"),
        (Tree::Ignited, "ignited"),
        (Tree::Burning, "burning"),
        (Tree::Burnt, "burnt"),
        (Tree::Doused, "doused"),
    ];
    let entries = trees.into_iter().flat_map(|(tree, name)| {
        [
            Span::styled(art(tree, 1)[0], paint(tree, true)),
            format!(" {name}  ").dim(),
        ]
    });
    std::iter::once(Span::raw("   ")).chain(entries).collect()
}

/// The trees burned so far, in words and as a bar.
fn score(board: &Board, width: u16) -> [Line<'static>; 2] {
    let (burned, trees) = (board.burned(), board.trees().len());
    let width = usize::from(width.min(32));
    let filled = (burned * width).div_ceil(trees.max(1));
    [
        format!("Burned {burned} of {trees}").bold().into(),
        Line::from(vec![
            "█".repeat(filled).fg(SIDES[0]),
            "░".repeat(width - filled).green(),
        ]),
    ]
}

/// A piece's name at the start of a sentence.
pub fn title(piece: Piece) -> &'static str {
    ["Pyromaniac", "Fighter 1", "Fighter 2"][piece.index()]
}
