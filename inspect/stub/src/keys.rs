//! The keys of each kind of mapping in IFS text. Comparisons and merge errors also use them, to name
//! the property of a symbol that differs.

/// The keys that one kind of mapping takes.
pub(crate) trait Key: Copy + 'static {
    /// Every spelling that is read, with the written ones first.
    const SPELLINGS: &[(&str, Self)];

    /// A bit that no other key of the mapping has.
    fn bit(self) -> u32;

    fn parse(text: &str) -> Option<Self> {
        let mut spellings = Self::SPELLINGS.iter();
        spellings.find(|it| it.0 == text).map(|it| it.1)
    }
}

/// The candidate that `text` is most like, ignoring case.
pub(crate) fn nearest<'a>(text: &str, candidates: impl Iterator<Item = &'a str>) -> &'a str {
    let text: String = text.chars().take(64).collect();
    let likeness =
        |candidate: &str| strsim::jaro_winkler(&text.to_lowercase(), &candidate.to_lowercase());
    // The comparison is reversed because `min_by` keeps the first of equal candidates, and `max_by` the last.
    let nearest = candidates.min_by(|left, right| likeness(right).total_cmp(&likeness(left)));
    nearest.unwrap_or_default()
}

macro_rules! keys {
    ($visibility:vis enum $name:ident { $($key:ident),* } $(also $spelling:literal => $meaning:ident)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $visibility enum $name { $($key),* }

        impl Key for $name {
            const SPELLINGS: &[(&str, Self)] =
                &[$((stringify!($key), Self::$key),)* $(($spelling, Self::$meaning),)*];

            fn bit(self) -> u32 {
                1 << self as u32
            }
        }
    };
}

keys! {
    pub(crate) enum LibraryKey {
        IfsVersion, SoName, Target, ElfFlags, OsAbi, NeededLibs, VersionDefinitions, Symbols
    }
    also "IFSVersion" => IfsVersion
    also "Name" => SoName
    also "Needed" => NeededLibs
}

keys! {
    pub(crate) enum TargetKey { ObjectFormat, Arch, Endianness, BitWidth }
    also "Bitwidth" => BitWidth
}

keys! {
    pub(crate) enum VersionKey { Name, Parents }
}

keys! {
    pub(crate) enum SymbolKey {
        Name, Type, Size, Undefined, Weak, Warning, Version, DefaultVersion, VersionFile, Unique, Indirect,
        Protected, VariantCall, ReadOnly, Align, AliasOf, Absolute
    }
}

impl SymbolKey {
    /// Every key, in the order of the text.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::SPELLINGS.iter().map(|&(_, key)| key)
    }

    pub fn name(self) -> &'static str {
        Self::SPELLINGS[self as usize].0
    }
}
