//! Damages an input in ways that a seed decides.

use fastrand::Rng;

/// Numbers that sit on the edges of sizes, counts and addresses.
const EDGES: [u64; 12] = [
    0,
    1,
    2,
    0x7f,
    0xff,
    0xffff,
    0x10_0000,
    0x7fff_ffff,
    0xffff_ffff,
    1 << 40,
    i64::MAX as u64,
    u64::MAX,
];

/// A valid input.
pub struct Original {
    pub bytes: Vec<u8>,
    /// Binaries are mostly padding, so mutations start from bytes that are not zero.
    busy: Vec<usize>,
}

impl Original {
    pub fn new(bytes: Vec<u8>) -> Self {
        let busy = (0..bytes.len())
            .filter(|&index| bytes[index] != 0)
            .collect();
        Self { bytes, busy }
    }

    pub fn mutant(&self, seed: u64) -> Vec<u8> {
        let mut random = Rng::with_seed(seed);
        let mut bytes = self.bytes.clone();
        for _ in 0..random.u32(1..=6) {
            self.overwrite(&mut bytes, &mut random);
        }
        let place = self.place(&mut random);
        let end = bytes.len().min(place + random.usize(1..64));
        match random.u32(..20) {
            0 => bytes.truncate(place),
            1 => drop(bytes.drain(place..end)),
            2 => drop(bytes.splice(
                place..place,
                self.bytes[place..end].repeat(random.usize(1..200)),
            )),
            _ => {}
        }
        bytes
    }

    fn place(&self, random: &mut Rng) -> usize {
        self.busy[random.usize(..self.busy.len())]
    }

    fn overwrite(&self, bytes: &mut [u8], random: &mut Rng) {
        let (place, width) = (self.place(random), 1 << random.usize(..4));
        let edge = EDGES[random.usize(..EDGES.len())];
        let (start, replacement) = match random.u32(..6) {
            0 => (place, vec![bytes[place] ^ 1 << random.u32(..8)]),
            1 => (
                place,
                vec![bytes[place].wrapping_add_signed(random.i8(-24..=24))],
            ),
            2 => (place + random.usize(..16), vec![random.u8(..)]),
            3 => (place - place % width, edge.to_le_bytes()[..width].to_vec()),
            4 => (
                place - place % width,
                edge.to_be_bytes()[8 - width..].to_vec(),
            ),
            // Another word of the file is often a valid pointer, which makes cycles and confuses types.
            _ => {
                let source = self.place(random);
                (
                    place - place % width,
                    self.bytes[source - source % width..]
                        .iter()
                        .take(width)
                        .copied()
                        .collect(),
                )
            }
        };
        bytes
            .iter_mut()
            .skip(start)
            .zip(replacement)
            .for_each(|(byte, new)| *byte = new);
    }
}
