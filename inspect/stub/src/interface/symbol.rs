//! One dynamic symbol.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::sync::Arc;

use serde::{Serialize, Serializer};

use crate::keys::SymbolKey;

/// What a symbol names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SymbolType {
    /// Not stated.
    #[default]
    NoType,
    /// A function.
    Func,
    /// A variable or a constant.
    Object,
    /// A thread-local variable.
    Tls,
}

impl SymbolType {
    /// Its spelling in IFS text.
    pub fn name(self) -> &'static str {
        match self {
            Self::NoType => "NoType",
            Self::Func => "Func",
            Self::Object => "Object",
            Self::Tls => "TLS",
        }
    }
}

/// A symbol that a library defines or refers to. Each version of a name is a symbol of its own.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symbol<'a> {
    /// Its name, without a version.
    pub name: Cow<'a, str>,
    /// What it names.
    pub kind: SymbolType,
    /// Its size in bytes. Functions have none.
    pub size: Option<u64>,
    /// Whether the library only refers to it.
    pub undefined: bool,
    /// Whether it is weak.
    pub weak: bool,
    /// A message for those who link to it.
    pub warning: Option<Box<str>>,
    /// Its version.
    pub version: Option<Cow<'a, str>>,
    /// Whether only programs that ask for this version get it: `name@V` as opposed to `name@@V`.
    pub non_default: bool,
    /// The library that defines its version, if that is another one.
    pub version_file: Option<Cow<'a, str>>,
    /// Whether a process has one copy of it, however libraries are loaded (`STB_GNU_UNIQUE`).
    pub unique: bool,
    /// Whether a resolver picks the function at load time (`STT_GNU_IFUNC`).
    pub indirect: bool,
    /// Whether the library always uses its own definition (`STV_PROTECTED`).
    pub protected: bool,
    /// Whether calls keep registers that lazy binding would overwrite, on AArch64 and RISC-V.
    pub variant_call: bool,
    /// Whether a program's copy of it belongs in read-only memory.
    pub read_only: bool,
    /// Its alignment, where that is not [the usual one](Self::alignment) for its size.
    pub align: Option<u64>,
    /// The [label](Self::label) of the variable whose storage it shares.
    pub alias_of: Option<Arc<str>>,
    /// Its value, if that is a number and not an address.
    pub absolute: Option<u64>,
}

/// The value of one of a symbol's [properties](Symbol::properties).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Value<'a> {
    /// A name or a message.
    Text(&'a str),
    /// A size, an alignment or a value.
    Number(u64),
    /// Yes or no.
    Flag(bool),
}

impl Display for Value<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(formatter),
            Self::Number(number) => number.fmt(formatter),
            Self::Flag(flag) => flag.fmt(formatter),
        }
    }
}

/// A map of its IFS keys.
impl Serialize for Symbol<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.properties())
    }
}

/// No C type needs more, unless it asks.
const LARGEST_USUAL_ALIGNMENT: u64 = 16;

impl Symbol<'_> {
    /// `name`, or `name@version`.
    pub fn label(&self) -> Cow<'_, str> {
        match &self.version {
            Some(version) => format!("{}@{version}", self.name).into(),
            None => Cow::Borrowed(&self.name),
        }
    }

    /// The alignment of a program's copy. By default, the size rounded up to a power of two, at most 16.
    pub fn alignment(&self) -> u64 {
        let size = self.size.unwrap_or(0);
        self.align
            .unwrap_or(size.min(LARGEST_USUAL_ALIGNMENT).next_power_of_two())
    }

    /// The keys and values that IFS text gives for it, in order.
    pub fn properties(&self) -> impl Iterator<Item = (&'static str, Value<'_>)> {
        SymbolKey::all().filter_map(|key| Some((key.name(), self.property(key)?)))
    }

    /// The value of `key`, unless it is the default.
    pub(crate) fn property(&self, key: SymbolKey) -> Option<Value<'_>> {
        let flag = |set: bool| set.then_some(Value::Flag(true));
        match key {
            SymbolKey::Name => Some(Value::Text(&self.name)),
            SymbolKey::Type => Some(Value::Text(self.kind.name())),
            SymbolKey::Size if self.kind == SymbolType::NoType && self.size == Some(0) => None,
            SymbolKey::Size => self.size.map(Value::Number),
            SymbolKey::Undefined => flag(self.undefined),
            SymbolKey::Weak => flag(self.weak),
            SymbolKey::Warning => self.warning.as_deref().map(Value::Text),
            SymbolKey::Version => self.version.as_deref().map(Value::Text),
            SymbolKey::DefaultVersion => self.non_default.then_some(Value::Flag(false)),
            SymbolKey::VersionFile => self.version_file.as_deref().map(Value::Text),
            SymbolKey::Unique => flag(self.unique),
            SymbolKey::Indirect => flag(self.indirect),
            SymbolKey::Protected => flag(self.protected),
            SymbolKey::VariantCall => flag(self.variant_call),
            SymbolKey::ReadOnly => flag(self.read_only),
            SymbolKey::Align => self.align.map(Value::Number),
            SymbolKey::AliasOf => self.alias_of.as_deref().map(Value::Text),
            SymbolKey::Absolute => self.absolute.map(Value::Number),
        }
    }

    /// What tells it from every other symbol, and orders it.
    pub(crate) fn identity(&self) -> (&str, Option<&str>) {
        (&self.name, self.version.as_deref())
    }

    /// The version that this library defines for it.
    pub(crate) fn own_version(&self) -> Option<&str> {
        let version = self.version.as_deref();
        version.filter(|_| self.version_file.is_none())
    }

    /// GNU linkers give each version an absolute symbol of the same name.
    pub(crate) fn is_version_marker(&self) -> bool {
        self.kind == SymbolType::Object
            && self.size.unwrap_or(0) == 0
            && self.own_version() == Some(&self.name)
    }

    /// Whether it is data of the library, which a linker may copy into a program.
    pub(crate) fn is_copyable(&self) -> bool {
        matches!(self.kind, SymbolType::Object | SymbolType::NoType)
            && !self.undefined
            && self.absolute.is_none()
            && !self.is_version_marker()
    }

    /// Keeps only what llvm-ifs knows of.
    pub(crate) fn into_llvm(self) -> Self {
        Self {
            name: self.name,
            kind: self.kind,
            size: self.size,
            undefined: self.undefined,
            weak: self.weak,
            warning: self.warning,
            ..Self::default()
        }
    }
}
