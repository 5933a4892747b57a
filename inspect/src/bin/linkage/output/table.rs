//! Aligned columns.

use std::io::{self, Write};

use linkage_inspect::text::Escaped;
use unicode_width::UnicodeWidthStr;

use super::{HEADING, NAME, Output, PLAIN, Style};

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
}

/// The widths of a table that is too long to keep: measure every row, then write every row.
#[derive(Default)]
pub struct Columns(Vec<usize>);

impl Columns {
    pub fn measure(&mut self, row: &[String]) {
        self.0.resize(self.0.len().max(row.len()), 0);
        for (widest, cell) in self.0.iter_mut().zip(row) {
            *widest = width(cell).min(WIDEST_COLUMN).max(*widest);
        }
    }
}

fn width(cell: &str) -> usize {
    match cell.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        true => cell.len(),
        false => Escaped(cell).to_string().width(),
    }
}

impl Output {
    /// Writes `table`, with every cell escaped.
    pub fn table(&mut self, table: &Table) -> io::Result<()> {
        let mut columns = Columns::default();
        table.rows.iter().for_each(|row| columns.measure(row));
        self.headings(&columns, &table.rows[0])?;
        table.rows[1..]
            .iter()
            .try_for_each(|row| self.row(&columns, row))
    }

    pub fn headings(&mut self, columns: &Columns, cells: &[String]) -> io::Result<()> {
        self.cells(columns, cells, [HEADING, HEADING])
    }

    pub fn row(&mut self, columns: &Columns, cells: &[String]) -> io::Result<()> {
        self.cells(columns, cells, [NAME, PLAIN])
    }

    fn cells(
        &mut self,
        columns: &Columns,
        cells: &[String],
        [first, rest]: [Style; 2],
    ) -> io::Result<()> {
        // Padding is written only before a cell with text, so that no line ends in spaces.
        let mut padding = 0;
        for (index, (cell, widest)) in cells.iter().zip(&columns.0).enumerate() {
            if !cell.is_empty() {
                let painted = self.paint(if index == 0 { first } else { rest }, cell);
                write!(self, "{}{painted}", " ".repeat(padding))?;
                padding = 0;
            }
            padding += widest.saturating_sub(width(cell)) + 2;
        }
        writeln!(self)
    }
}
