//! The ordinals of the calls of `submit!`.
//!
//! All entries that one call of a user's macro writes have that call's position, so their ordinals must rise.
//! But a plain count would change each entry whenever another is added before it. So the count jumps to a
//! number that depends only on the line, wherever a call is seen to be written out in a file.

use proc_macro2::Span;

#[derive(Default)]
pub struct Submissions {
    ordinal: u32,
    /// The file of the last call, if no macro wrote its first token.
    file: Option<String>,
}

impl Submissions {
    /// The ordinal of the call whose input begins at `start`.
    pub fn next(&mut self, start: Span) -> u32 {
        // Only a span's debug text shows its syntax context. Were that to change, all would be counted.
        let is_written_out = format!("{start:?}").starts_with("#0 ");
        let start = is_written_out.then(|| start.unwrap());
        self.advance(start.map(|start| (start.file(), start.line() as u32)))
    }

    fn advance(&mut self, written_at: Option<(String, u32)>) -> u32 {
        const PER_LINE: u32 = 256;
        let (file, line) = written_at.unzip();
        // No macro call spans two files.
        if matches!((&self.file, &file), (Some(last), Some(this)) if last != this) {
            self.ordinal = 0;
        }
        let of_line = line.unwrap_or(0).saturating_mul(PER_LINE);
        (self.ordinal, self.file) = (self.ordinal.saturating_add(1).max(of_line), file);
        self.ordinal
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn ordinals_rise_unless_the_file_is_seen_to_change() {
        let mut submissions = super::Submissions::default();
        let calls = [
            Some(("a", 9)),
            Some(("b", 2)),
            None,
            Some(("b", 2)),
            Some(("b", 3)),
            None,
            Some(("c", 1)),
        ];
        let ordinals =
            calls.map(|call| submissions.advance(call.map(|(file, line)| (file.to_owned(), line))));
        assert_eq!(ordinals, [2304, 512, 513, 514, 768, 769, 770]);
    }
}
