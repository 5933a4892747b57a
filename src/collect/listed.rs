//! Walks a registry's list in the pool, or searches the tables at each step once the pool is full.

use core::ptr::NonNull;
use core::{iter, slice};

use super::TypeRegistry;
use super::cache::RegistryState;
use super::table::{self, Member};

/// The addresses of the values of one registry. It is not generic, so all types share its code.
#[derive(Clone)]
pub(super) struct Walk {
    listed: slice::Iter<'static, NonNull<()>>,
    /// The next record, if there is no list.
    unlisted: Option<&'static Member>,
}

// SAFETY: the addresses are of statics, whose type is `Sync`.
unsafe impl Send for Walk {}
// SAFETY: as above.
unsafe impl Sync for Walk {}

impl Walk {
    /// It panics if two records have one key.
    ///
    /// # Safety
    /// `registry` is some type's `Collect::__REGISTRY`.
    #[inline]
    pub(super) unsafe fn new(registry: TypeRegistry) -> Self {
        // SAFETY: the caller's promise.
        let state = unsafe { &*registry.state };
        let values = listed(state).or_else(|| list(registry.tag, state));
        let (listed, unlisted): (&[_], _) = match values {
            Some(values) => (values, None),
            None => (&[], first(registry.tag)),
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
        let member = self.unlisted?;
        self.unlisted = following(member);
        Some(member.address())
    }

    pub(super) fn size_hint(&self) -> (usize, Option<usize>) {
        match self.unlisted {
            Some(_) => (1, None),
            None => self.listed.size_hint(),
        }
    }
}

/// Inlined for each of many types, this would crowd the CPU's cache.
#[inline(never)]
fn listed(state: &RegistryState) -> Option<&'static [NonNull<()>]> {
    state.cache()?.values
}

#[cold]
fn list(registry: u64, state: &RegistryState) -> Option<&'static [NonNull<()>]> {
    state.ensure_cache(registry)?.values
}

#[cold]
fn first(registry: u64) -> Option<&'static Member> {
    let first = table::first_not(&|member| member.key.registry < registry)
        .filter(|first| first.key.registry == registry);
    // Passing over all keys finds a repeated one before the caller has acted on any entry.
    let keyed = first.filter(|first| first.key.is_key());
    iter::successors(keyed, |member| following(member)).count();
    first
}

#[cold]
fn following(member: &Member) -> Option<&'static Member> {
    table::following(member).filter(|next| next.key.registry == member.key.registry)
}
