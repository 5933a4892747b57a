//! Aligned columns.

use std::io::{self, Write};

use linkage_inspect::text::Escaped;
use unicode_width::UnicodeWidthStr;

use super::{HEADING, NAME, Output, PLAIN};

/// A longer cell pushes its own row along, and does not widen every other.
const WIDEST_COLUMN: usize = 72;

/// Rows of text under headings. The first column is highlighted.
pub struct Table {
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(headings: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let mut table = Self { rows: Vec::new() };
        table.row(headings);
        table
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = impl Into<String>>) {
        self.rows.push(cells.into_iter().map(Into::into).collect());
    }

    fn column_widths(&self) -> Vec<usize> {
        let mut widths = Vec::new();
        for row in &self.rows {
            widths.resize(widths.len().max(row.len()), 0);
            for (widest, cell) in widths.iter_mut().zip(row) {
                *widest = width(cell).min(WIDEST_COLUMN).max(*widest);
            }
        }
        widths
    }
}

fn width(cell: &str) -> usize {
    Escaped(cell).to_string().width()
}

impl Output {
    /// Writes `table`, with every cell escaped.
    pub fn table(&mut self, table: &Table) -> io::Result<()> {
        let widths = table.column_widths();
        for (line, row) in table.rows.iter().enumerate() {
            // Padding is written only before a cell with text, so that no line ends in spaces.
            let mut padding = 0;
            for (column, cell) in row.iter().enumerate() {
                let style = match (line, column) {
                    (0, _) => HEADING,
                    (_, 0) => NAME,
                    _ => PLAIN,
                };
                if !cell.is_empty() {
                    let painted = self.paint(style, cell);
                    write!(self, "{}{painted}", " ".repeat(padding))?;
                    padding = 0;
                }
                padding += widths[column].saturating_sub(width(cell)) + 2;
            }
            writeln!(self)?;
        }
        Ok(())
    }
}
