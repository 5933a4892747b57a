//! Standard output: colour, tables, JSON and a reader that leaves early.

mod json;
pub mod outcome;
mod table;

pub use table::{Columns, Table};

use std::fmt::{self, Display};
use std::io::{self, BufWriter, ErrorKind, StdoutLock, Write};

use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};
use linkage_inspect::text::Escaped;

pub const PLAIN: Style = Style::new();
pub const HEADING: Style = Style::new().bold();
pub const NAME: Style = AnsiColor::Cyan.on_default();
pub const FAINT: Style = Style::new().dimmed();
pub const WARNING: Style = AnsiColor::Yellow.on_default();

/// Buffered standard output. Text from a binary goes through [`Output::paint`], [`Output::table`] or
/// [`Output::json`], which escape it.
pub struct Output {
    buffer: BufWriter<Pipe>,
    colour: bool,
}

impl Output {
    pub fn stdout() -> Self {
        let stdout = io::stdout().lock();
        let colour = AutoStream::choice(&stdout) != ColorChoice::Never;
        // Without colour nothing is painted, and a stream that strips escapes would damage a binary stub.
        let stream = if colour {
            AutoStream::always(stdout)
        } else {
            AutoStream::always_ansi(stdout)
        };
        Self {
            colour,
            buffer: BufWriter::with_capacity(1 << 16, Pipe(Some(stream))),
        }
    }

    /// `text`, escaped, and in `style` on a terminal.
    pub fn paint<'a>(&self, style: Style, text: &'a str) -> Painted<'a> {
        Painted(if self.colour { style } else { PLAIN }, text)
    }

    /// Writes `text`, painted, as one line.
    pub fn line(&mut self, style: Style, text: &str) -> io::Result<()> {
        let painted = self.paint(style, text);
        writeln!(self, "{painted}")
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.flush()
    }
}

impl Write for Output {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.buffer.write(bytes)
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.buffer.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.buffer.flush()
    }
}

/// See [`Output::paint`].
pub struct Painted<'a>(Style, &'a str);

impl Display for Painted<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(style, text) = *self;
        write!(formatter, "{style}{}{style:#}", Escaped(text))
    }
}

/// Discards what follows a closed pipe, so that a command stays quiet and keeps its own exit status.
struct Pipe(Option<AutoStream<StdoutLock<'static>>>);

impl Pipe {
    fn attempt(
        &mut self,
        action: impl FnOnce(&mut AutoStream<StdoutLock<'static>>) -> io::Result<()>,
    ) -> io::Result<()> {
        match self.0.as_mut().map_or(Ok(()), action) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => {
                self.0 = None;
                Ok(())
            }
            result => result,
        }
    }
}

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|stdout| stdout.write_all(bytes))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(|stdout| stdout.flush())
    }
}
