//! The text around a picture: the title, the notes beside it and the keys below.

use crate::seats::{Conduct, Role, piece_name};
use crate::text;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// The colour of each side of a match-up.
pub const SIDES: [Color; 2] = [Color::Indexed(166), Color::Indexed(32)];

/// Lines of text, wrapped as they are added.
pub struct Panel {
    area: Rect,
    lines: Vec<Line<'static>>,
}

impl Panel {
    pub fn new(area: Rect) -> Self {
        Self {
            area,
            lines: Vec::new(),
        }
    }

    pub fn line(&mut self, line: impl Into<Line<'static>>) {
        self.lines.push(line.into());
    }

    pub fn gap(&mut self) {
        self.line("");
    }

    pub fn say(&mut self, words: &str, style: Style) {
        for line in text::harmless(words).replace('\t', "    ").lines() {
            let rows = wrap(line, self.area.width.into());
            self.lines
                .extend(rows.into_iter().map(|row| Line::styled(row, style)));
        }
    }

    /// The first line says what went wrong; the rest is advice.
    pub fn warn(&mut self, message: &str) {
        let (what, advice) = message.split_once('\n').unwrap_or((message, ""));
        self.say(what, Style::new().red().bold());
        self.say(advice, Style::new());
    }

    /// What a plugin printed in one step, if anything.
    pub fn printed(&mut self, name: &str, role: Role, conduct: &Conduct, step: u32) {
        let at_step = Vec::from_iter(conduct.printed.iter().filter(|one| one.step == step));
        let is_cut = conduct
            .dropped()
            .is_some_and(|[first, last]| (first..=last).contains(&step));
        let mut parts = Vec::from_iter(at_step.chunk_by(|a, b| a.by == b.by));
        parts.extend((parts.is_empty() && is_cut).then_some(&[][..]));
        for part in parts {
            let by = part.first().and_then(|one| one.by);
            let piece = by.map_or(String::new(), |by| format!(" as {}", piece_name(role, by)));
            self.gap();
            self.say(
                &format!("{name} ({role}) printed{piece}"),
                Style::new().dim(),
            );
            self.say(
                &String::from_iter(part.iter().map(|one| &*one.text)),
                Style::new(),
            );
        }
        if is_cut {
            self.say(
                "(too much to keep: output was dropped here)",
                Style::new().dim(),
            );
        }
    }

    /// What a plugin marked in one step, for a picture whose cells have no room for text.
    pub fn marked(&mut self, name: &str, conduct: &Conduct, step: u32) {
        let marks = conduct.marks.iter().filter(|mark| mark.step == step);
        let marks =
            Vec::from_iter(marks.map(|mark| format!("({},{}) {}", mark.x, mark.y, mark.text)));
        if !marks.is_empty() {
            self.gap();
            self.say(&format!("{name} marked"), Style::new().dim());
            self.say(&marks.join("\n"), Style::new());
        }
    }

    /// Draws it from line `scroll`, which is first brought into range.
    pub fn draw(self, frame: &mut Frame, scroll: &mut usize) {
        let height = usize::from(self.area.height);
        let hidden = self.lines.len().saturating_sub(height);
        *scroll = hidden.min(*scroll);
        let mut shown: Vec<Line> = self.lines.into_iter().skip(*scroll).take(height).collect();
        if let Some(last) = shown.last_mut().filter(|_| *scroll < hidden) {
            *last = format!("↓ {} more lines", hidden - *scroll + 1)
                .reversed()
                .into();
        }
        frame.render_widget(Paragraph::new(shown), self.area);
    }
}

/// Breaks after a space where it can, and keeps the spaces that line up a printed board.
fn wrap(line: &str, width: usize) -> Vec<String> {
    let (mut rows, mut row, mut used) = (Vec::new(), String::new(), 0);
    for word in line.split_inclusive(' ') {
        if used > 0 && used + word.trim_end().width() > width {
            rows.push(std::mem::take(&mut row));
            used = 0;
        }
        for c in word.chars() {
            let wide = c.width().unwrap_or(0);
            if used + wide > width && c != ' ' {
                rows.push(std::mem::take(&mut row));
                used = 0;
            }
            row.push(c);
            used += wide;
        }
    }
    rows.push(row);
    rows
}

/// "beavis (Offense) against house (Defense)", each in its side's colour.
pub fn versus([first, second]: [(&str, Role); 2]) -> Line<'static> {
    Line::from(vec![
        format!(" {}", text::one_line(first.0)).fg(SIDES[0]).bold(),
        format!(" ({}) against ", first.1).into(),
        text::one_line(second.0).fg(SIDES[1]).bold(),
        format!(" ({})", second.1).into(),
    ])
}

/// Each key, and what it does.
pub fn keys(keys: &[(&'static str, &'static str)]) -> Line<'static> {
    let spans = |&(key, does): &(&'static str, &str)| {
        [Span::raw(" "), key.bold(), format!(" {does} ").dim()]
    };
    keys.iter().flat_map(spans).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapping_loses_nothing_and_counts_wide_characters() {
        assert_eq!(wrap("one two three", 7), ["one two ", "three"]);
        assert_eq!(wrap("abcdefgh", 3), ["abc", "def", "gh"]);
        assert_eq!(wrap("狼狼狼", 5), ["狼狼", "狼"]);
        assert_eq!(wrap("  T  .", 9), ["  T  ."]);
    }
}
