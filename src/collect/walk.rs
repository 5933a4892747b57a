//! Goes through the values of one registry. Nothing here is generic, so all types share its code.

use core::ops::Range;
use core::slice;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicPtr, AtomicUsize};

use super::table::{self, Member};
use crate::gate::Lazy;

/// How many values [`BY_RANK`] has room for. Where memory is paged, the unused part costs none.
const ROOM: usize = if holds!(bare) || holds!(wasm) {
    0
} else {
    1 << 16
};

/// The addresses of the values of the home table, in order. A record is larger than a cache line, so a walk that
/// reads these instead takes less than half the time.
static BY_RANK: [AtomicPtr<()>; ROOM] = [const { AtomicPtr::new(core::ptr::null_mut()) }; ROOM];

/// Remembers where one registry's records are in the order of the home table.
pub struct Ranks {
    found: Lazy,
    start: AtomicUsize,
    end: AtomicUsize,
    /// Null, or the first of its values in [`BY_RANK`].
    listed: AtomicPtr<AtomicPtr<()>>,
}

impl Ranks {
    /// Ranks that have not been looked for.
    #[expect(clippy::new_without_default, reason = "only statics hold this")]
    pub const fn new() -> Self {
        Self {
            found: Lazy::new(),
            start: AtomicUsize::new(0),
            end: AtomicUsize::new(0),
            listed: AtomicPtr::new(core::ptr::null_mut()),
        }
    }

    #[inline]
    fn range(&self) -> Range<usize> {
        self.start.load(Relaxed)..self.end.load(Relaxed)
    }

    /// The registry's part of [`BY_RANK`], once that is filled.
    #[inline]
    fn listed(&self) -> Option<&'static [AtomicPtr<()>]> {
        let first = self.listed.load(Acquire);
        let Range { start, end } = self.range();
        // SAFETY: `find` stores the pointer last, and takes it from this range of the static.
        (ROOM != 0 && !first.is_null())
            .then(|| unsafe { slice::from_raw_parts(first, end - start) })
    }

    /// It panics if two of the records of `registry` have one key.
    fn find(&self, registry: u64) {
        let index = table::home();
        let start = index.count_before(&|member| member.key.registry < registry);
        let end = index.count_before(&|member| member.key.registry <= registry);
        for rank in start + 1..end {
            table::refuse_clash(index.sorted(rank - 1), index.sorted(rank));
        }
        self.start.store(start, Relaxed);
        self.end.store(end, Relaxed);
        if let Some(listed) = BY_RANK.get(start..end) {
            for (rank, address) in (start..end).zip(listed) {
                address.store(index.sorted(rank).value.cast_mut(), Relaxed);
            }
            self.listed.store(listed.as_ptr().cast_mut(), Release);
        }
    }
}

/// The addresses of the values of one registry. Only one of its fields has any.
#[derive(Clone)]
pub(super) struct Walk {
    listed: slice::Iter<'static, AtomicPtr<()>>,
    unlisted: Option<Step>,
}

/// A record, and its rank if it was found in the home table alone.
#[derive(Clone, Copy)]
struct Step {
    member: &'static Member,
    rank: usize,
}

impl Walk {
    #[inline]
    pub(super) fn new(registry: u64, ranks: &Ranks) -> Self {
        let (listed, unlisted) = match ranks.listed() {
            Some(listed) if table::is_alone() => (listed, None),
            _ => start(registry, ranks),
        };
        Self {
            listed: listed.iter(),
            unlisted,
        }
    }

    #[inline]
    pub(super) fn next(&mut self) -> Option<*const ()> {
        if let Some(address) = self.listed.next() {
            return Some(address.load(Relaxed));
        }
        let step = self.unlisted?;
        self.unlisted = following(step);
        Some(step.member.value)
    }

    pub(super) fn size_hint(&self) -> (usize, Option<usize>) {
        match self.unlisted {
            Some(_) => (1, None),
            None => self.listed.size_hint(),
        }
    }
}

#[cold]
fn start(registry: u64, ranks: &Ranks) -> (&'static [AtomicPtr<()>], Option<Step>) {
    let (first, rank) = if table::is_alone() {
        ranks.found.ensure(|| ranks.find(registry));
        if let Some(listed) = ranks.listed() {
            return (listed, None);
        }
        let rank = ranks.range().start;
        (table::home().at(rank), rank)
    } else {
        (
            table::first_not(&|member| member.key.registry < registry),
            0,
        )
    };
    let first = first.filter(|first| first.key.registry == registry);
    (&[], first.map(|member| Step { member, rank }))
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
