//! What is built in the pool from one registry's records, in whichever tables they are.

use core::ptr::{self, NonNull};
use core::sync::atomic::AtomicPtr;
use core::sync::atomic::Ordering::{Acquire, Release};
use core::{iter, slice};

use super::table::{self, HOME, Member, Table};
use super::{CollectByKey, tag};
use crate::ordered::Lookup;
use crate::pool;

/// What walks and searches read, until a table joins that has more records of the registry.
pub(super) struct Cache {
    /// The last table whose records it is known to hold.
    last_table: AtomicPtr<Table>,
    len: usize,
    /// The values in order, or `None` if two have one key. A record is larger than a cache line, so a walk that
    /// reads these instead takes less than half the time.
    pub(super) values: Option<&'static [NonNull<()>]>,
    pub(super) by_key: Lookup,
}

impl Cache {
    /// Builds the cache of the records that `registry` has in the tables up to `last`.
    fn new(registry: u64, last: &'static Table) -> Option<&'static Self> {
        // With the values right behind the cache, a short walk reads one cache line fewer.
        let (cache, addresses) = merge::<Self>(registry, last)?;
        let (mut previous, mut has_clash) = (None::<&Member>, false);
        // SAFETY: each address is a record's until it becomes that of a value, which is a static. No reader has
        // the room yet.
        unsafe {
            for address in &mut *addresses {
                let member = &*address.cast::<Member>();
                has_clash |= previous.is_some_and(|before| before.key.clashes_with(&member.key));
                (previous, *address) = (Some(member), member.value);
            }
            let values = slice::from_raw_parts(addresses.as_ptr().cast(), addresses.len());
            cache.write(Self {
                last_table: AtomicPtr::new(ptr::from_ref(last).cast_mut()),
                len: values.len(),
                values: (!has_clash).then_some(values),
                by_key: Lookup::new(),
            });
            Some(&*cache)
        }
    }

    #[inline]
    fn last_table(&self) -> &'static Table {
        // SAFETY: only the address of a table in the list is ever stored, and those stay for good.
        unsafe { &*self.last_table.load(Acquire) }
    }
}

/// Leads to a registry's newest cache. An outdated one stays in the pool, as walks may still read it.
pub struct RegistryState(AtomicPtr<Cache>);

impl RegistryState {
    /// The state of a registry that has not been read.
    #[expect(clippy::new_without_default, reason = "only statics hold this")]
    pub const fn new() -> Self {
        Self(AtomicPtr::new(ptr::null_mut()))
    }

    #[inline]
    fn newest(&self) -> Option<&'static Cache> {
        // SAFETY: only the address of a whole cache is ever stored, and that stays for good.
        unsafe { self.0.load(Acquire).as_ref() }
    }

    /// The cache, unless there is none or it may be outdated.
    #[inline]
    pub(super) fn cache(&self) -> Option<&'static Cache> {
        let cache = self.newest()?;
        cache.last_table().next().is_none().then_some(cache)
    }

    /// A cache that holds all tables so far, unless the pool has no room for it.
    pub(super) fn ensure_cache(&self, registry: u64) -> Option<&'static Cache> {
        loop {
            let (older, last) = (self.newest(), table::all().last()?);
            // Tables only add records, so as many are the same ones.
            if let Some(cache) = older.filter(|cache| cache.len == count(registry, last)) {
                cache
                    .last_table
                    .store(ptr::from_ref(last).cast_mut(), Release);
                return older;
            }
            // Of several callers at once all adopt one cache, so that only one table of keys is built.
            let address = |cache| ptr::from_ref::<Cache>(cache).cast_mut();
            let (older, newer) = (
                older.map_or(ptr::null_mut(), address),
                Cache::new(registry, last)?,
            );
            if self
                .0
                .compare_exchange(older, address(newer), Release, Acquire)
                .is_ok()
            {
                return Some(newer);
            }
        }
    }

    /// Builds the cache's table of keys, where it can. This is the state of `T`.
    pub(super) fn index_keys<T: CollectByKey>(&self) -> Option<()> {
        let registry = T::__REGISTRY.tag;
        let cache = self.cache().or_else(|| self.ensure_cache(registry))?;
        let builder = cache.by_key.builder()?;
        let (_, records) = merge::<()>(registry, cache.last_table())?;
        builder.build(records.len(), |rank| {
            // SAFETY: it is the address of a record, in the registry of `T`. So it has such a key, which lives for good.
            unsafe {
                let member = &*records[rank].cast::<Member>();
                (tag::read::<T::Key>(&member.key.position), member.value)
            }
        });
        Some(())
    }
}

/// The tables that there were when `last` joined.
fn up_to(last: &'static Table) -> impl Iterator<Item = &'static Table> {
    iter::successors(Some(&HOME), move |&table| {
        table.next().filter(|_| !ptr::eq(table, last))
    })
}

/// How many records `registry` has in the tables up to `last`.
fn count(registry: u64, last: &'static Table) -> usize {
    up_to(last).map(|table| table.ranks(registry).len()).sum()
}

/// Takes room for a `Head`, and puts behind it the addresses of the records that `registry` has in the tables
/// up to `last`, in order.
#[expect(clippy::mut_from_ref, reason = "the room is the pool's, and new")]
fn merge<Head>(
    registry: u64,
    last: &'static Table,
) -> Option<(*mut Head, &'static mut [*const ()])> {
    let len = count(registry, last);
    let head = pool::take(size_of::<Head>() + len * size_of::<*const ()>())?.cast::<Head>();
    const { assert!(size_of::<Head>().is_multiple_of(align_of::<*const ()>())) };
    // SAFETY: that much room follows the head, is aligned, and holds zeros.
    let merged = unsafe { slice::from_raw_parts_mut(head.add(1).cast::<*const ()>(), len) };
    let mut filled = 0;
    for table in up_to(last) {
        // Merging from the back needs no more room.
        let (index, ranks, mut unmoved) = (table.index(), table.ranks(registry), filled);
        filled += ranks.len();
        let mut place = filled;
        for member in ranks.rev().map(|rank| index.sorted(rank)) {
            // SAFETY: the first `unmoved` addresses are those of earlier tables' records.
            let follows =
                |held: *const ()| table::compare(unsafe { &*held.cast() }, member).is_gt();
            while unmoved > 0 && follows(merged[unmoved - 1]) {
                (unmoved, place) = (unmoved - 1, place - 1);
                merged[place] = merged[unmoved];
            }
            place -= 1;
            merged[place] = ptr::from_ref(member).cast();
        }
    }
    Some((head, merged))
}
