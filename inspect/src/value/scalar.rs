//! Reads the values that have no described parts.

use std::borrow::Cow;

use super::{Pointer, Value};
use crate::budget::Budget;
use crate::image::is_closure_shim;
use crate::memory::{Abi, Memory, require};
use crate::types::Type;
use crate::{Error, Image, Result};

/// `bytes` are 1 to 16 long.
pub fn signed(abi: Abi, bytes: &[u8]) -> i128 {
    let unused = 128 - 8 * bytes.len();
    (abi.integer(bytes) << unused).cast_signed() >> unused
}

/// The address and the length in a string or slice reference.
pub fn wide_pointer(abi: Abi, ty: &Type, bytes: &[u8]) -> (u64, u64) {
    let half = |index: usize| {
        abi.word_at(ty.fields[index].of(bytes), 0)
            .unwrap_or_default()
    };
    (half(0), half(1))
}

pub fn text<'m>(
    memory: &'m dyn Memory,
    address: u64,
    len: u64,
    budget: &mut Budget,
) -> Result<Cow<'m, str>> {
    budget.spend_bytes(len)?;
    utf8(require(memory, address, len)?)
        .map_err(|_| Error::damaged(format!("the string at {address:#x} is not UTF-8")))
}

/// Nothing promises what a `&CStr`'s length counts, so this looks for the NUL.
pub fn c_text<'m>(memory: &'m dyn Memory, address: u64, budget: &mut Budget) -> Result<Value<'m>> {
    const STEP: u64 = 64;
    let mut len = 0;
    loop {
        let at = address.wrapping_add(len);
        // Fewer than `STEP` bytes may be left in the segment, so fall back on one byte at a time.
        let bytes = require(memory, at, STEP).or_else(|_| require(memory, at, 1))?;
        budget.spend_bytes(STEP)?;
        let nul = memchr::memchr(0, &bytes);
        len += nul.unwrap_or(bytes.len()) as u64;
        if nul.is_some() {
            return Ok(utf8(require(memory, address, len)?).map_or_else(Value::Bytes, Value::Text));
        }
    }
}

fn utf8(bytes: Cow<[u8]>) -> Result<Cow<str>, Cow<[u8]>> {
    match bytes {
        Cow::Borrowed(bytes) => str::from_utf8(bytes)
            .map(Cow::Borrowed)
            .map_err(|_| bytes.into()),
        Cow::Owned(bytes) => String::from_utf8(bytes)
            .map(Cow::Owned)
            .map_err(|error| error.into_bytes().into()),
    }
}

/// `entry` is the address of the entry that leads to the pointer, which tells apart closures of one name.
pub fn pointer(
    memory: &dyn Memory,
    target: u64,
    entry: u64,
    budget: &mut Budget,
) -> Result<Pointer> {
    let mut symbol = memory.symbol(target);
    if let Some(symbol) = symbol
        .as_mut()
        .filter(|symbol| is_closure_shim(&symbol.name))
        && let Some((file, function, entry)) = locate_both(memory, target, entry)
    {
        symbol.name = file.closure(function, entry);
    }
    budget.spend_bytes(symbol.as_ref().map_or(0, |symbol| symbol.name.len() as u64))?;
    let address = (!memory.is_imported(target)).then_some(target);
    Ok(Pointer { address, symbol })
}

/// The file that holds `target`, and the addresses that it and `entry` have there.
pub fn locate_both(memory: &dyn Memory, target: u64, entry: u64) -> Option<(&Image, u64, u64)> {
    let (file, linked) = memory.locate(target)?;
    Some((
        file,
        linked,
        entry.wrapping_add(linked).wrapping_sub(target),
    ))
}
