//! A perfect hash table from keys to addresses, which is built in the pool at its first use.
//!
//! The top bits of a key's hash pick a *pilot*, and those of the hash times the pilot pick a cell. The builder tries
//! pilots until no two keys share a cell. So a search reads one cell, and has no branch to mispredict.

use core::mem::MaybeUninit;
use core::sync::atomic::AtomicPtr;
use core::sync::atomic::Ordering::{Acquire, Release};
use core::{ptr, slice};

use super::Key;
use crate::gate::Gate;
use crate::pool;

#[repr(C)]
struct Cell<K: Key> {
    screen: K::Screen,
    /// Null if the cell is empty, and then the key is all zeros.
    value: *const (),
    key: MaybeUninit<K>,
}

/// One table. All calls on it must name one type of key.
pub struct Lookup([Table; pool::COPIES]);

struct Table {
    /// Null, or the address of the first cell plus the shift that leaves a hash's top bits. The pilots lie before
    /// the cells, in reverse.
    cells: AtomicPtr<u8>,
    builder: Gate,
}

impl Lookup {
    pub(crate) const fn new() -> Self {
        Self(
            [const {
                Table {
                    cells: AtomicPtr::new(ptr::null_mut()),
                    builder: Gate::new(),
                }
            }; pool::COPIES],
        )
    }

    #[inline]
    pub(crate) fn is_built(&self) -> bool {
        matches!(self.0.first(), Some(table) if !table.cells.load(Acquire).is_null())
    }

    /// The address that `query` leads to, or null. `None` if there is no table.
    ///
    /// # Safety
    /// [`Builder::build`] is only ever given keys of type `K`.
    #[inline]
    pub(crate) unsafe fn find<K: Key>(&self, query: K::Query<'_>) -> Option<*const ()> {
        let table = self.0.first()?.cells.load(Acquire);
        if table.is_null() {
            return None;
        }
        let (hash, shift) = (hash::<K>(query), (table.addr() % pool::ALIGN) as u32);
        // SAFETY: there are as many pilots and cells as the top bits can number, and a full cell has a key.
        unsafe {
            let cells = table.sub(shift as usize);
            let pilot = *cells.cast::<u32>().sub((hash >> shift) as usize + 1);
            let cell = &*cells.cast::<Cell<K>>().add(cell_of(hash, pilot, shift));
            let is_found =
                cell.screen == K::screen(hash) && K::is_in(&cell.key, !cell.value.is_null(), query);
            Some(if is_found { cell.value } else { ptr::null() })
        }
    }

    /// The right to build the table, which only the first caller gets. Others never wait for it.
    pub(crate) fn builder(&self) -> Option<Builder<'_>> {
        let table = self.0.first()?;
        (!table.builder.is_closed() && table.builder.enter()).then_some(Builder(table))
    }

    /// Leaves the table as a builder does that never goes on.
    #[cfg(test)]
    pub(super) fn abandon(&self) {
        assert!(self.0.iter().all(|table| table.builder.enter()));
    }
}

/// The one try at building a table.
pub(crate) struct Builder<'a>(&'a Table);

impl Builder<'_> {
    /// Builds the table of the `len` keys and addresses that `entry` gives. It gives up if two hashes are equal, as
    /// those of a repeated key are.
    pub(crate) fn build<K: Key>(self, len: usize, entry: impl Fn(usize) -> (K, *const ())) {
        let hash = |number| hash::<K>(entry(number).0.as_query());
        let Some((cells, shift)) = lay_out(len, size_of::<Cell<K>>(), &hash) else {
            return;
        };
        for number in 0..len {
            let ((key, value), hash) = (entry(number), hash(number));
            // SAFETY: as in `find`. No reader has the table yet.
            unsafe {
                let pilot = *cells.cast::<u32>().sub((hash >> shift) as usize + 1);
                cells
                    .cast::<Cell<K>>()
                    .add(cell_of(hash, pilot, shift))
                    .write(Cell {
                        screen: K::screen(hash),
                        value,
                        key: MaybeUninit::new(key),
                    });
            }
        }
        self.0
            .cells
            .store(cells.wrapping_add(shift as usize), Release);
    }
}

/// A key's own hash ends in one multiplication, which leaves keys such as 1, 2, 3 in clusters. A second spreads them.
#[inline]
fn hash<K: Key>(query: K::Query<'_>) -> u64 {
    K::hash(query).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

#[inline]
fn cell_of(hash: u64, pilot: u32, shift: u32) -> usize {
    (hash.wrapping_mul(pilot as u64) >> shift) as usize
}

/// # Safety
/// Zeros are a valid `T`.
#[inline]
unsafe fn zeros<T>(len: usize) -> Option<&'static mut [T]> {
    // SAFETY: the pool gives each caller its own aligned zeros.
    Some(unsafe {
        slice::from_raw_parts_mut(pool::take(len.checked_mul(size_of::<T>())?)?.cast(), len)
    })
}

/// Takes room for a table of `len` keys, and finds its pilots. It gives the first cell and the shift.
///
/// It is inlined so that only a program that has a map compiles it.
#[inline]
fn lay_out(len: usize, cell_size: usize, hash: &dyn Fn(usize) -> u64) -> Option<(*mut u8, u32)> {
    // The pilots must fill whole parts of the pool, so that the cells are aligned.
    let count = (len + len / 4)
        .next_power_of_two()
        .max(pool::ALIGN / size_of::<u32>());
    let shift = u64::BITS - count.ilog2();
    let table = pool::take(count.checked_mul(size_of::<u32>() + cell_size)?)?;
    // SAFETY: the table starts with that many pilots, and zeros are valid numbers.
    let (pilots, hashes, next, is_taken) = unsafe {
        let pilots = slice::from_raw_parts_mut(table.cast::<u32>(), count);
        (
            pilots,
            zeros::<u64>(len)?,
            zeros::<u32>(len)?,
            zeros::<bool>(count)?,
        )
    };

    // The keys of one pilot form a list. Until the pilot is found it holds the last key's number, counted from 1, twice.
    for number in 0..len {
        hashes[number] = hash(number);
        let pilot = &mut pilots[count - 1 - (hashes[number] >> shift) as usize];
        (next[number], *pilot) = (*pilot / 2, 2 * (number as u32 + 1));
    }
    // Long lists go first, while most cells are free.
    for shortest in [4, 3, 2, 1] {
        for pilot in pilots.iter_mut().filter(|pilot| **pilot % 2 == 0) {
            let mut list = [0; 16];
            let (mut listed, mut number) = (0, *pilot / 2);
            while number != 0 {
                *list.get_mut(listed)? = hashes[number as usize - 1];
                (listed, number) = (listed + 1, next[number as usize - 1]);
            }
            if listed >= shortest {
                *pilot = claim_cells(&list[..listed], is_taken, shift)?;
            }
        }
    }
    Some((table.wrapping_add(count * size_of::<u32>()), shift))
}

/// Finds an odd pilot that gives each of `hashes` a free cell, and takes those.
#[inline]
fn claim_cells(hashes: &[u64], is_taken: &mut [bool], shift: u32) -> Option<u32> {
    for attempt in 1..1_u32 << 12 {
        let (pilot, mut claimed) = (attempt.wrapping_mul(0x9e37_79b9) | 1, 0);
        while claimed < hashes.len() && !is_taken[cell_of(hashes[claimed], pilot, shift)] {
            is_taken[cell_of(hashes[claimed], pilot, shift)] = true;
            claimed += 1;
        }
        if claimed == hashes.len() {
            return Some(pilot);
        }
        for &hash in &hashes[..claimed] {
            is_taken[cell_of(hash, pilot, shift)] = false;
        }
    }
    None
}
