//! Turns each sheet of an `.xlsx`, `.xls` or `.ods` file into CSV.

use super::{MAX_BYTES, MAX_ROWS, split::MAX_COLUMNS};
use crate::text;
use calamine::{Data, Reader, SheetType, SheetVisible, Sheets};
use std::error::Error;
use std::io::Cursor;

const MAX_UNPACKED_BYTES: u64 = 128 << 20;

pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

/// The name and the CSV of each sheet that is in view and not empty.
pub fn sheets(bytes: &[u8]) -> Result<Vec<(String, String)>, Box<dyn Error>> {
    if let Ok(zip) = zip::ZipArchive::new(Cursor::new(bytes))
        && zip.decompressed_size() > Some(MAX_UNPACKED_BYTES.into())
    {
        return Err(format!(
            "it unpacks to more than {}",
            text::bytes(MAX_UNPACKED_BYTES)
        )
        .into());
    }
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes))?;
    let mut sheets = Vec::new();
    for sheet in workbook.sheets_metadata().to_vec() {
        if (sheet.typ, sheet.visible) != (SheetType::WorkSheet, SheetVisible::Visible) {
            continue;
        }
        let mut csv = Csv::default();
        // Only this format tells which numbers are shown as percentages.
        if let Sheets::Xlsx(workbook) = &mut workbook {
            let mut cells = workbook.worksheet_cells_reader(&sheet.name)?;
            while let Some((cell, style)) = cells.next_cell_with_style_id()? {
                let format = cells
                    .styles()
                    .get(style)
                    .and_then(|style| style.number_format.as_ref());
                let is_percent = format.is_some_and(|format| {
                    format.format_code.ends_with('%') && !format.format_code.ends_with("\\%")
                });
                let (row, column) = cell.get_position();
                csv.put(
                    (row as usize, column as usize),
                    &cell.get_value().clone().into(),
                    is_percent,
                )?;
            }
        } else {
            let range = workbook.worksheet_range(&sheet.name)?;
            let top = range.start().unwrap_or_default().0 as usize;
            for (row, column, value) in range.used_cells() {
                csv.put((top + row, column), value, false)?;
            }
        }
        if !csv.text.is_empty() {
            sheets.push((sheet.name, csv.text + "\n"));
        }
    }
    Ok(sheets)
}

/// Each row is on the line with its number.
#[derive(Default)]
struct Csv {
    text: String,
    /// The row and the column of the last cell.
    at: (usize, usize),
}

impl Csv {
    fn put(&mut self, place: (usize, usize), value: &Data, is_percent: bool) -> Result<(), String> {
        // A formula's result has noise in digits that no spreadsheet shows.
        let shown = |number: f64| (number * 1e9).round() / 1e9;
        let cell = match value {
            Data::Empty => return Ok(()),
            Data::Float(number) if is_percent => format!("{}%", shown(number * 100.0)),
            Data::Float(number) if number.fract() != 0.0 => shown(*number).to_string(),
            Data::DateTime(time) => {
                let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
            value => value.to_string(),
        };
        if place.0 > MAX_ROWS || place.1 >= MAX_COLUMNS || self.text.len() as u64 > MAX_BYTES {
            return Err(format!(
                "a sheet has more than {MAX_ROWS} rows, {MAX_COLUMNS} columns or {}",
                text::bytes(MAX_BYTES)
            ));
        } else if place <= self.at && !self.text.is_empty() {
            return Err("its cells are out of order".into());
        }
        let column = if place.0 == self.at.0 { self.at.1 } else { 0 };
        self.text += &"\n".repeat(place.0 - self.at.0);
        self.text += &",".repeat(place.1 - column);
        self.text += &super::write::cell(&cell, b',', false);
        self.at = place;
        Ok(())
    }
}
