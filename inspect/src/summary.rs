//! The template of `#[describe(summary = "…")]`.

/// A one-line summary of a struct.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    /// What to show, in order.
    pub pieces: Vec<Piece>,
}

/// A part of a [`Summary`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    /// Text to show as it is.
    Text(String),
    /// The name of a field whose value to show.
    Field(String),
}

impl Summary {
    /// Splits a template. `None` means that a brace is unmatched.
    ///
    /// ```
    /// use linkage_inspect::{Piece, Summary};
    ///
    /// let summary = Summary::parse("{{{id}").unwrap();
    /// assert_eq!(summary.pieces, [Piece::Text("{".into()), Piece::Field("id".into())]);
    /// ```
    pub fn parse(template: &str) -> Option<Self> {
        let mut pieces = Vec::new();
        let mut rest = template;
        while !rest.is_empty() {
            let text_len = rest.find(['{', '}']).unwrap_or(rest.len());
            let (piece, after) = if text_len > 0 {
                (Piece::Text(rest[..text_len].to_owned()), &rest[text_len..])
            } else if rest.starts_with("{{") || rest.starts_with("}}") {
                (Piece::Text(rest[..1].to_owned()), &rest[2..])
            } else {
                let (name, after) = rest.strip_prefix('{')?.split_once('}')?;
                (Piece::Field(name.to_owned()), after)
            };
            pieces.push(piece);
            rest = after;
        }
        Some(Self { pieces })
    }
}
