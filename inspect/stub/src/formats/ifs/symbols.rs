//! Reads one entry of `Symbols`.

use super::events::{Events, on_line, read_name};
use crate::keys::{SymbolKey, nearest};
use crate::{Error, Symbol, SymbolType};

pub(super) fn read_symbol(events: &mut Events) -> Result<Symbol<'static>, Error> {
    let mut symbol = Symbol::default();
    let mut type_is_unknown = false;
    let mut mapping = events.mapping("a symbol such as `{ Name: f, Type: Func }`")?;
    while let Some(key) = events.key(&mut mapping)? {
        match key {
            SymbolKey::Name => {
                symbol.name = events.name_with_commas::<SymbolKey>()?.into_string().into();
            }
            SymbolKey::Type => match read_type(events)? {
                Some(kind) => symbol.kind = kind,
                None => type_is_unknown = true,
            },
            SymbolKey::Size => symbol.size = Some(events.number()?),
            SymbolKey::Undefined => symbol.undefined = events.flag()?,
            SymbolKey::Weak => symbol.weak = events.flag()?,
            SymbolKey::Warning => symbol.warning = Some(events.name_with_commas::<SymbolKey>()?),
            SymbolKey::Version => symbol.version = Some(read_name(events)?),
            SymbolKey::DefaultVersion => symbol.non_default = !events.flag()?,
            SymbolKey::VersionFile => symbol.version_file = Some(read_name(events)?),
            SymbolKey::Unique => symbol.unique = events.flag()?,
            SymbolKey::Indirect => symbol.indirect = events.flag()?,
            SymbolKey::Protected => symbol.protected = events.flag()?,
            SymbolKey::VariantCall => symbol.variant_call = events.flag()?,
            SymbolKey::ReadOnly => symbol.read_only = events.flag()?,
            SymbolKey::Align => symbol.align = Some(events.number()?),
            SymbolKey::AliasOf => symbol.alias_of = Some(events.name()?.into()),
            SymbolKey::Absolute => symbol.absolute = Some(events.number()?),
        }
    }
    mapping.require(SymbolKey::Name)?;
    mapping.require(SymbolKey::Type)?;
    if type_is_unknown {
        // In a shared library, the one type that llvm-ifs has no name for is IFUNC.
        (symbol.kind, symbol.indirect, symbol.size) = (SymbolType::Func, true, None);
    }
    match contradiction(&symbol) {
        Some(problem) => Err(on_line(
            mapping.line,
            format!("`{}`: {problem}", symbol.name),
        )),
        None => Ok(symbol),
    }
}

/// Reads the value of `Type`, which is `None` if the text says `Unknown`.
fn read_type(events: &mut Events) -> Result<Option<SymbolType>, Error> {
    Ok(Some(match &*events.text()? {
        "Func" => SymbolType::Func,
        "Object" => SymbolType::Object,
        "TLS" => SymbolType::Tls,
        "NoType" | "Notype" => SymbolType::NoType,
        "Unknown" => return Ok(None),
        other => {
            let nearest = nearest(other, ["NoType", "Func", "Object", "TLS"].into_iter());
            return Err(events.error(format_args!(
                "unknown type `{other}`; the nearest valid type is `{nearest}`"
            )));
        }
    }))
}

fn contradiction(symbol: &Symbol) -> Option<&'static str> {
    let is_function = symbol.kind == SymbolType::Func;
    let is_placed = symbol.read_only || symbol.align.is_some() || symbol.alias_of.is_some();
    Some(if is_function && symbol.size.is_some() {
        "a `Func` has no `Size`"
    } else if symbol.indirect && !is_function {
        "only a `Func` can be `Indirect`"
    } else if symbol.unique && symbol.weak {
        "a symbol cannot be both `Unique` and `Weak`"
    } else if symbol.undefined && (symbol.absolute.is_some() || symbol.non_default) {
        "an undefined symbol has neither `Absolute` nor `DefaultVersion`"
    } else if symbol.version_file.is_some() && symbol.version.is_none() {
        "`VersionFile` needs a `Version`"
    } else if symbol.undefined && symbol.own_version().is_some() {
        "the `Version` of an undefined symbol needs a `VersionFile`, the library that defines it"
    } else if is_placed && !symbol.is_copyable() {
        "`ReadOnly`, `Align` and `AliasOf` are only for a defined `Object` or `NoType` with an address"
    } else if !symbol.alignment().is_power_of_two() {
        "`Align` must be a power of two"
    } else {
        return None;
    })
}
