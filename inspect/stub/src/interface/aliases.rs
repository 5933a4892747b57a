//! Variables with several names.
//!
//! A linker that copies a variable into a program moves all its names along, as with `environ` and
//! `__environ`. One name of each group leads, and the others point to it with `AliasOf`.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use crate::error::fail;
use crate::{Error, Symbol};

/// The indices of the symbols that share storage, group by group.
pub(crate) fn groups(symbols: &[Symbol]) -> Vec<Vec<usize>> {
    let mut groups = BTreeMap::<&str, Vec<usize>>::new();
    for (index, symbol) in symbols.iter().enumerate() {
        if let Some(leader) = &symbol.alias_of {
            groups.entry(leader).or_default().push(index);
        }
    }
    if !groups.is_empty() {
        for (index, symbol) in possible_leaders(symbols) {
            if let Some(group) = groups.get_mut(&*symbol.label()) {
                group.push(index);
            }
        }
    }
    groups.into_values().collect()
}

/// Makes the symbols at these indices one group. The shortest name leads, as it tends to be the public one.
pub(crate) fn join(symbols: &mut [Symbol], group: &[usize]) {
    let rank = |&index: &usize| (symbols[index].name.len(), symbols[index].identity());
    let Some(leader) = group.iter().copied().min_by_key(rank) else {
        return;
    };
    let label = Arc::<str>::from(symbols[leader].label());
    for &index in group {
        symbols[index].alias_of = (index != leader).then(|| label.clone());
    }
}

/// Picks each group's leader afresh, so that equal interfaces are spelt alike and no removed symbol leads.
pub(crate) fn elect_leaders(symbols: &mut [Symbol]) {
    for group in groups(symbols) {
        join(symbols, &group);
    }
}

/// Refuses an `AliasOf` that names no leader.
pub(crate) fn validate(symbols: &[Symbol]) -> Result<(), Error> {
    let leaders: HashSet<_> = possible_leaders(symbols)
        .map(|(_, symbol)| symbol.label())
        .collect();
    for symbol in symbols {
        if let Some(leader) = symbol.alias_of.as_deref()
            && !leaders.contains(leader)
        {
            fail!(
                "`{}` has `AliasOf: {leader}`, but that must be a defined variable with no `AliasOf` of its own, \
                 spelt `name@version` if it has a version",
                symbol.label()
            );
        }
    }
    Ok(())
}

fn possible_leaders<'s, 'a>(
    symbols: &'s [Symbol<'a>],
) -> impl Iterator<Item = (usize, &'s Symbol<'a>)> {
    let may_lead = |symbol: &Symbol| symbol.is_copyable() && symbol.alias_of.is_none();
    let numbered = symbols.iter().enumerate();
    numbered.filter(move |(_, symbol)| may_lead(symbol))
}
