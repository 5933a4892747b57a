//! The binary notes in which firmware keeps what only tools read. Their fields are not aligned.

use super::numbered;

/// The version of the format that has these notes, and the newest.
pub const VERSION: u8 = 3;

/// The first bytes of each, which a reader of text notes takes for one of a later version. The number of bytes in
/// the rest follows, as a little-endian `u32`.
pub const PREFIX: [u8; 9] = *b"linkage3\0";

numbered! {
    /// The first byte of the rest. Then comes a `u64`, which a table or an origin shares with its pieces.
    NoteKind {
        /// A `u32` offset, and the bytes that belong there.
        Piece = 1,
        /// Four words: two pairs of bounds. Its pieces hold a descriptor, at [`DESCRIPTOR`].
        Table = 2,
        /// The address of a record, and its line, column and ordinal as `u32`. Its pieces hold its text.
        Origin = 3,
    }
}

/// How a note with `fields` bytes after its `u64` gives its size.
pub const fn size_field(fields: usize) -> u32 {
    (1 + 8 + fields as u32).to_le()
}

/// The offset of the descriptor in a table's pieces. Offsets stand for addresses there, so nothing lies at 0.
pub const DESCRIPTOR: usize = 16;
