//! Writes a constant's bytes into the section of notes, which is not loaded.
//!
//! rustc gives every static a section that is loaded, so only the assembler can write there, and it takes nothing
//! from a constant but numbers. So each piece of the bytes gets an instance of one generic function, whose
//! assembly has those numbers as its operands. Nothing calls the functions, and the linker drops them.

use crate::format::unloaded::{NoteKind, PREFIX, size_field};

/// Bytes for tools to read.
pub trait Unloaded {
    /// What a reader finds their pieces by.
    const ID: u64;
    /// All of them.
    const BYTES: &'static [u8];
}

when! { assembler {
    const PIECE: usize = 128;

    /// How many pieces `U` has.
    pub const fn piece_count<U: Unloaded>() -> usize {
        U::BYTES.len().div_ceil(PIECE)
    }

    /// Picks the instance of `$function` whose last const argument is the hexadecimal digit `$digit`.
    macro_rules! by_digit {
        ($digit:expr, $function:ident $arguments:tt $($call:tt)?) => {
            by_digit!(@arms $digit, $function $arguments [$($call)?] 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
        };
        (@arms $digit:expr, $function:ident $arguments:tt $call:tt $($each:literal)*) => {
            match $digit % 16 {
                $($each => by_digit!(@one $function $arguments $each $call),)*
                _ => unreachable!(),
            }
        };
        (@one $function:ident [$($argument:ident),*] $last:literal [$($call:tt)?]) => {
            $function::<$($argument,)* $last> $($call)?
        };
    }

    /// The function for each piece of `U`. rustc compiles only the instances that the result holds.
    pub const fn pieces<U: Unloaded, const COUNT: usize>() -> [extern "C" fn(); COUNT] {
        const fn second<U: Unloaded, const A: usize>(index: usize) -> extern "C" fn() {
            by_digit!(index >> 4, third[U, A](index))
        }
        const fn third<U: Unloaded, const A: usize, const B: usize>(index: usize) -> extern "C" fn() {
            by_digit!(index, piece[U, A, B])
        }
        assert!(COUNT <= 1 << 12, "a set's description is larger than 512 KiB");
        let (mut pieces, mut index) = ([piece::<U, 0, 0, 0> as extern "C" fn(); COUNT], 0);
        while index < COUNT {
            pieces[index] = by_digit!(index >> 8, second[U](index));
            index += 1;
        }
        pieces
    }

    /// Writes the piece whose index has the hexadecimal digits `A`, `B` and `C`.
    extern "C" fn piece<U: Unloaded, const A: usize, const B: usize, const C: usize>() {
        // SAFETY: there is no instruction.
        unsafe {
            core::arch::asm!(
                ".pushsection .linkage.notes,\"R\",%progbits",
                ".asciz \"linkage3\"",
                ".long {}",
                ".byte {}",
                ".quad {}",
                ".long {}",
                ".octa {}, {}, {}, {}, {}, {}, {}, {}",
                ".popsection",
                const size_field(4 + piece_of(U::BYTES, start(A, B, C)).len()),
                const NoteKind::Piece as u8,
                const U::ID,
                const start(A, B, C),
                const sixteen(U::BYTES, start(A, B, C)),
                const sixteen(U::BYTES, start(A, B, C) + 16),
                const sixteen(U::BYTES, start(A, B, C) + 32),
                const sixteen(U::BYTES, start(A, B, C) + 48),
                const sixteen(U::BYTES, start(A, B, C) + 64),
                const sixteen(U::BYTES, start(A, B, C) + 80),
                const sixteen(U::BYTES, start(A, B, C) + 96),
                const sixteen(U::BYTES, start(A, B, C) + 112),
                options(nomem, nostack, preserves_flags),
            );
        }
    }

    const fn start(a: usize, b: usize, c: usize) -> usize {
        (a << 8 | b << 4 | c) * PIECE
    }

    const fn piece_of(bytes: &[u8], start: usize) -> &[u8] {
        match bytes.split_at_checked(start) {
            Some((_, rest)) if rest.len() > PIECE => rest.split_at(PIECE).0,
            Some((_, rest)) => rest,
            None => &[],
        }
    }

    /// The 16 bytes at `start`. Zeros stand for those past the end, and a reader skips zeros between notes.
    const fn sixteen(bytes: &[u8], start: usize) -> u128 {
        let (rest, mut padded) = (piece_of(bytes, start), [0; 16]);
        match rest.first_chunk() {
            Some(whole) => padded = *whole,
            None => padded.split_at_mut(rest.len()).0.copy_from_slice(rest),
        }
        u128::from_ne_bytes(padded)
    }

    const _: () = assert!(matches!(&PREFIX, b"linkage3\0"));
} else {
    /// Without an assembler a note can only be a static, and so is loaded. This is one with its only piece.
    #[repr(C, packed)]
    pub struct LoadedNote<Fields, const LEN: usize>(Head, Fields, Head, u32, [u8; LEN]);

    #[repr(C, packed)]
    struct Head([u8; 9], u32, u8, u64);

    // SAFETY: the program never reads it.
    unsafe impl<Fields, const LEN: usize> Sync for LoadedNote<Fields, LEN> {}

    /// The fields of a table's or an origin's note.
    #[repr(C, packed)]
    pub struct Fields<const WORDS: usize, const NUMBERS: usize>(pub [*const (); WORDS], pub [u32; NUMBERS]);

    /// The note of `kind` for `U`, which has `LEN` bytes.
    pub const fn loaded_note<U: Unloaded, F, const LEN: usize>(kind: NoteKind, fields: F) -> LoadedNote<F, LEN> {
        let own = Head(PREFIX, size_field(size_of::<F>()), kind as u8, U::ID);
        let piece = Head(PREFIX, size_field(4 + LEN), NoteKind::Piece as u8, U::ID);
        LoadedNote(own, fields, piece, 0, *U::BYTES.first_chunk().unwrap())
    }
} }
