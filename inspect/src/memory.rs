//! A program's address space, whether it comes from a file or from a running process.

use std::borrow::Cow;
use std::fmt;

use crate::{Error, Image, Result};

/// An address space in which every pointer holds its final value.
pub trait Memory {
    /// How the program stores a pointer.
    fn abi(&self) -> Abi;

    /// The `len` bytes at `address`, or `None` unless all of them can be read.
    fn read(&self, address: u64, len: usize) -> Option<Cow<'_, [u8]>>;

    /// The function or variable that `address` lies in.
    fn symbol(&self, address: u64) -> Option<Symbol> {
        let (file, address) = self.locate(address)?;
        file.symbol(address)
    }

    /// The file whose symbols and debug information describe `address`, and the address that it has there.
    fn locate(&self, _address: u64) -> Option<(&Image, u64)> {
        None
    }

    /// Whether `address` stands for something that only another image could supply.
    fn is_imported(&self, _address: u64) -> bool {
        false
    }

    /// The rising offsets of the pointers in `bytes`, which were read at `address`.
    ///
    /// By default this guesses: a pointer is an aligned word that leads to readable memory.
    fn pointers(&self, address: u64, bytes: &[u8]) -> Vec<usize> {
        guess_pointers(self, address, bytes)
    }
}

pub(crate) fn guess_pointers(
    memory: &(impl Memory + ?Sized),
    address: u64,
    bytes: &[u8],
) -> Vec<usize> {
    // Firmware may start at address 0, where small numbers would all look like pointers.
    const LOWEST: u64 = 0x100;
    let abi = memory.abi();
    let is_pointer = |offset: &usize| {
        let target = abi.word_at(bytes, *offset);
        target.is_some_and(|target| {
            target >= LOWEST && (memory.is_imported(target) || memory.read(target, 1).is_some())
        })
    };
    let first = (address.wrapping_neg() % abi.word_size as u64) as usize;
    (first..bytes.len())
        .step_by(abi.word_size)
        .filter(is_pointer)
        .collect()
}

/// Reads bytes that the format says must exist. No bytes are needed for a length of zero, whose address dangles.
pub(crate) fn require(memory: &dyn Memory, address: u64, len: u64) -> Result<Cow<'_, [u8]>> {
    let bytes = match usize::try_from(len) {
        Ok(0) => Some(Cow::Borrowed(&[][..])),
        Ok(len) if address.checked_add(len as u64).is_some() => memory.read(address, len),
        _ => None,
    };
    bytes.ok_or_else(|| {
        Error::damaged(format!(
            "it refers to {len} bytes at {address:#x}, which it does not hold"
        ))
    })
}

/// A target's pointer size and byte order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Abi {
    /// The size of a pointer: 4 or 8.
    pub word_size: usize,
    /// Whether the most significant byte comes first.
    pub big_endian: bool,
}

impl Abi {
    /// That of the program that calls this.
    pub const HOST: Self = Self {
        word_size: size_of::<usize>(),
        big_endian: cfg!(target_endian = "big"),
    };

    /// The unsigned integer that `bytes` hold. Only the low 16 bytes of a longer one count.
    #[inline]
    pub fn integer(self, bytes: &[u8]) -> u128 {
        let append = |number: u128, byte: &u8| number << 8 | u128::from(*byte);
        match self.big_endian {
            true => bytes.iter().fold(0, append),
            false => bytes.iter().rev().fold(0, append),
        }
    }

    /// The pointer-sized word at `offset` in `bytes`.
    #[inline]
    pub fn word_at(self, bytes: &[u8], offset: usize) -> Option<u64> {
        let bytes = bytes.get(offset..)?;
        Some(match (self.word_size, self.big_endian) {
            (8, true) => u64::from_be_bytes(*bytes.first_chunk()?),
            (8, false) => u64::from_le_bytes(*bytes.first_chunk()?),
            (_, true) => u32::from_be_bytes(*bytes.first_chunk()?).into(),
            (_, false) => u32::from_le_bytes(*bytes.first_chunk()?).into(),
        })
    }

    /// Stores `value` in `word`, which is one word long.
    pub(crate) fn store(self, word: &mut [u8], value: u64) {
        match self.big_endian {
            true => word.copy_from_slice(&value.to_be_bytes()[8 - self.word_size..]),
            false => word.copy_from_slice(&value.to_le_bytes()[..self.word_size]),
        }
    }
}

/// A place within a named function or variable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// Its name, demangled and without a hash.
    pub name: String,
    /// The distance from its start.
    pub offset: i64,
}

impl Symbol {
    /// Demangles `name` if it is Rust's.
    pub fn new(name: &[u8], offset: i64) -> Self {
        let name = String::from_utf8_lossy(name);
        let name = format!("{:#}", rustc_demangle::demangle(&name));
        Self { name, offset }
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        match self.offset {
            0 => Ok(()),
            1.. => write!(f, "+{:#x}", self.offset),
            _ => write!(f, "-{:#x}", self.offset.unsigned_abs()),
        }
    }
}
