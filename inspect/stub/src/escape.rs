//! Makes text from an untrusted file safe to print.

use std::fmt::{self, Display};

/// Whether a terminal would act on `character`, or reorder the line around it, instead of showing it.
pub fn is_hazardous(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
        )
}

/// Shows text on one line, with each [hazardous](is_hazardous) character as a Rust escape.
///
/// ```
/// # mod linkage_inspect { pub use linkage_inspect_stub::escape as text; }
/// use linkage_inspect::text::Escaped;
///
/// assert_eq!(Escaped("é\x1b[2J\n").to_string(), r"é\u{1b}[2J\n");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut shown = 0;
        for (index, hazard) in self.0.match_indices(is_hazardous) {
            write!(
                formatter,
                "{}{}",
                &self.0[shown..index],
                hazard.escape_default()
            )?;
            shown = index + hazard.len();
        }
        formatter.write_str(&self.0[shown..])
    }
}
