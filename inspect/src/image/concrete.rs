//! Names what a trait object or a closure's function pointer stands for.

use std::collections::BTreeSet;

use super::Image;
use crate::Memory;

/// A vtable does not give its length, so the search for methods stops here at the latest.
const MOST_METHODS: u64 = 32;

impl Image {
    /// The name for the closure whose code is at `function`, which the entry at `entry` leads to.
    pub(crate) fn closure(&self, function: u64, entry: u64) -> String {
        match self.lines().of_closure(function, entry) {
            Some(line) => format!("{{closure at {line}}}"),
            None => "{closure}".to_owned(),
        }
    }

    /// The type whose vtable is at `address`, going by the symbols of its methods.
    ///
    /// The compiler merges equal methods of different types, so a type counts only if every method may be its own.
    pub(crate) fn type_of_vtable(&self, address: u64, entry: u64) -> Option<String> {
        let size = self.abi.word_size;
        let word = |index: u64| {
            self.abi.word_at(
                &self.read(address.checked_add(index * size as u64)?, size)?,
                0,
            )
        };
        let (destructor, type_size, align) = (word(0)?, word(1)?, word(2)?);
        if !align.is_power_of_two()
            || type_size % align != 0
            || (destructor != 0 && self.symbol(destructor).is_none())
        {
            return None;
        }
        let mut types = None::<BTreeSet<String>>;
        for method in (3..3 + MOST_METHODS).map_while(word) {
            let names: Vec<_> = self.names_at(method).collect();
            // A destructor starts the next vtable.
            if names
                .iter()
                .all(|name| name.starts_with("core::ptr::drop_"))
            {
                break;
            } else if types.is_none() && names.iter().all(|name| is_closure(name)) {
                return Some(self.closure(method, entry));
            }
            let own: BTreeSet<_> = names
                .iter()
                .filter_map(|name| implementor(name))
                .map(str::to_owned)
                .collect();
            if !own.is_empty() {
                types = Some(types.map_or_else(|| own.clone(), |types| &types & &own));
            }
        }
        let types = Vec::from_iter(types?);
        (!types.is_empty()).then(|| types.join(" or "))
    }
}

fn is_closure(symbol: &str) -> bool {
    let name = symbol.rsplit("::").next().unwrap_or_default();
    name == "{{closure}}" || name.starts_with("{closure#")
}

/// Whether rustc made the function to turn a closure into a function pointer.
pub(crate) fn is_closure_shim(symbol: &str) -> bool {
    symbol
        .strip_suffix("::call_once")
        .is_some_and(|owner| owner == "core::ops::function::FnOnce" || owner.contains("{closure#"))
}

/// The type in `<Type as Trait>::method` or `module::<impl Trait for Type>::method`.
fn implementor(symbol: &str) -> Option<&str> {
    let (block, _method) = symbol.rsplit_once(">::")?;
    let ty = match block.split_once("::<impl ") {
        Some((_, block)) => block.split_once(" for ")?.1,
        None => block.strip_prefix('<')?.rsplit_once(" as ")?.0,
    };
    // In a blanket impl it is only a parameter, such as `T`, and a closure is named by its code.
    let is_parameter = ty.starts_with(char::is_uppercase) && !ty.contains("::");
    (!is_parameter && !is_closure(ty)).then_some(ty)
}

#[cfg(test)]
mod tests {
    use super::implementor;

    #[test]
    fn each_spelling_of_a_method_gives_its_type() {
        for (symbol, ty) in [
            ("<app::Fast as api::Plugin>::run", Some("app::Fast")),
            (
                "<app::Wrap<<u8 as api::A>::B> as api::Plugin<u8>>::run",
                Some("app::Wrap<<u8 as api::A>::B>"),
            ),
            (
                "app::glue::<impl api::Plugin for types::Slow>::run",
                Some("types::Slow"),
            ),
            ("<u8 as api::Plugin>::run", Some("u8")),
            ("<T as api::Plugin>::run", None),
            ("api::Plugin::provided", None),
        ] {
            assert_eq!(implementor(symbol), ty, "{symbol}");
        }
    }
}
