//! The template of `#[describe(summary = "…")]`.

linkage_attr_macros::summary_parser!();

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
        let text = |text: &str| Piece::Text(text.to_owned());
        let field = |name: &str| Piece::Field(name.to_owned());
        split(template, text, field).map(|pieces| Self { pieces })
    }
}
