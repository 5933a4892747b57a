//! The ELF notes that lead to presence records.

use crate::Abi;

const OWNER: &[u8] = linkage::format::ELF_PRESENCE_OWNER.to_bytes_with_nul();
const HEADER_LEN: usize = 12;
const OFFSET_AT: usize = HEADER_LEN + OWNER.len();

/// The addresses of the records that `notes` announce, which lie at `address`.
///
/// This searches instead of walking the notes, as mold puts notes of two alignments in one segment.
pub(crate) fn in_notes(abi: Abi, address: u64, notes: &[u8]) -> impl Iterator<Item = u64> {
    let candidates = notes.windows(OFFSET_AT + 4).enumerate().step_by(4);
    candidates.filter_map(move |(start, note)| {
        let number = |offset: usize| abi.integer(&note[offset..offset + 4]) as i32;
        let is_ours = (number(0), number(4)) == (OWNER.len() as i32, 4)
            && &note[HEADER_LEN..OFFSET_AT] == OWNER;
        let field = address.wrapping_add((start + OFFSET_AT) as u64);
        is_ours.then(|| field.wrapping_add_signed(number(OFFSET_AT).into()))
    })
}
