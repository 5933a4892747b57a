//! Goes through the values of one registry. Nothing here is generic, so all types share its code.

use core::ops::Range;
use core::ptr::NonNull;
use core::slice;
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::Relaxed;

use super::table::{self, Member};
use crate::gate::Lazy;
use crate::ordered::Lookup;
use crate::pool;

/// Remembers where one registry's records are in the order of the home table, and what is built from them.
pub struct Ranks {
    found: Lazy,
    start: AtomicUsize,
    len: AtomicUsize,
    /// The addresses of its values, in order. A record is larger than a cache line, so a walk that reads
    /// these instead takes less than half the time.
    listed: pool::List,
    pub(super) by_key: Lookup,
}

impl Ranks {
    /// Ranks that have not been looked for.
    #[expect(clippy::new_without_default, reason = "only statics hold this")]
    pub const fn new() -> Self {
        Self {
            found: Lazy::new(),
            start: AtomicUsize::new(0),
            len: AtomicUsize::new(0),
            listed: pool::List::new(),
            by_key: Lookup::new(),
        }
    }

    /// Those of `registry`. It panics if two of its records have one key.
    #[inline]
    fn of(&self, registry: u64) -> Range<usize> {
        self.found.ensure(|| self.find(registry));
        let start = self.start.load(Relaxed);
        start..start + self.len.load(Relaxed)
    }

    #[inline]
    fn listed(&self) -> Option<&'static [NonNull<()>]> {
        // SAFETY: `find` always lists the same statics.
        unsafe { self.listed.get() }
    }

    fn find(&self, registry: u64) {
        let (index, Range { start, end }) = (table::home(), table::ranks(registry));
        for rank in start + 1..end {
            table::refuse_clash(index.sorted(rank - 1), index.sorted(rank));
        }
        self.start.store(start, Relaxed);
        self.len.store(end - start, Relaxed);
        self.listed
            .fill(end - start, |offset| index.sorted(start + offset).value);
    }
}

/// The addresses of the values of one registry. Only one of its fields has any.
#[derive(Clone)]
pub(super) struct Walk {
    listed: slice::Iter<'static, NonNull<()>>,
    unlisted: Option<Step>,
}

// SAFETY: the addresses are of statics, whose type is `Sync`.
unsafe impl Send for Walk {}
// SAFETY: as above.
unsafe impl Sync for Walk {}

/// A record, and its rank if it was found in the home table alone.
#[derive(Clone, Copy)]
struct Step {
    member: &'static Member,
    rank: usize,
}

impl Walk {
    #[inline]
    pub(super) fn new(registry: u64, ranks: &Ranks) -> Self {
        let (listed, unlisted) = match pool::EXISTS.then(|| all(ranks, registry)).flatten() {
            Some(listed) => (listed, None),
            None => (&[][..], first(registry, ranks)),
        };
        Self {
            listed: listed.iter(),
            unlisted,
        }
    }

    #[inline]
    pub(super) fn next(&mut self) -> Option<NonNull<()>> {
        if let Some(address) = self.listed.next() {
            return Some(*address);
        }
        let step = self.unlisted?;
        self.unlisted = following(step);
        // SAFETY: it is a static's address.
        Some(unsafe { NonNull::new_unchecked(step.member.value.cast_mut()) })
    }

    pub(super) fn size_hint(&self) -> (usize, Option<usize>) {
        match self.unlisted {
            Some(_) => (1, None),
            None => self.listed.size_hint(),
        }
    }
}

/// The values of a registry, if they can be listed. Inlined for each of many types, it would crowd the CPU's cache.
#[inline(never)]
fn all(ranks: &Ranks, registry: u64) -> Option<&'static [NonNull<()>]> {
    table::is_alone().then_some(())?;
    ranks.listed().or_else(|| list(ranks, registry))
}

#[cold]
#[inline(never)]
fn list(ranks: &Ranks, registry: u64) -> Option<&'static [NonNull<()>]> {
    ranks.of(registry);
    ranks.listed()
}

#[cold]
fn first(registry: u64, ranks: &Ranks) -> Option<Step> {
    let (first, rank) = if table::is_alone() {
        let rank = ranks.of(registry).start;
        (table::home().at(rank), rank)
    } else {
        (
            table::first_not(&|member| member.key.registry < registry),
            0,
        )
    };
    let first = first.filter(|first| first.key.registry == registry);
    first.map(|member| Step { member, rank })
}

/// With several tables, each step searches them all. A table is never taken out again.
#[cold]
fn following(Step { member, rank }: Step) -> Option<Step> {
    let next = match table::is_alone() {
        true => table::home().at(rank + 1),
        false => table::following(member),
    };
    Some(Step {
        member: next.filter(|next| next.key.registry == member.key.registry)?,
        rank: rank + 1,
    })
}
