//! The machine that a library is for.

mod arch;
mod triple;

use std::fmt::{self, Display};
use std::str::FromStr;

pub use arch::Arch;
pub(crate) use triple::AppleTarget;

use crate::Error;
use crate::error::fail;

/// A byte order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Endianness {
    /// `little`
    Little,
    /// `big`
    Big,
}

impl Display for Endianness {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Little => "little",
            Self::Big => "big",
        })
    }
}

impl FromStr for Endianness {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text {
            "little" => Ok(Self::Little),
            "big" => Ok(Self::Big),
            _ => fail!("the endianness must be `little` or `big`, not `{text}`"),
        }
    }
}

/// An ELF class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BitWidth {
    /// `32`
    Bits32 = 32,
    /// `64`
    Bits64 = 64,
}

impl Display for BitWidth {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (*self as u8).fmt(formatter)
    }
}

impl FromStr for BitWidth {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text {
            "32" => Ok(Self::Bits32),
            "64" => Ok(Self::Bits64),
            _ => fail!("the bit width must be 32 or 64, not `{text}`"),
        }
    }
}

/// As much as is known of a target: a triple, separate fields, or both. Text shows the triple if there is one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Target {
    /// A triple, such as `x86_64-linux-gnu`.
    pub triple: Option<String>,
    /// The object format's name, which is only passed along.
    pub object_format: Option<String>,
    /// The machine.
    pub arch: Option<Arch>,
    /// The byte order.
    pub endianness: Option<Endianness>,
    /// The ELF class.
    pub bit_width: Option<BitWidth>,
    /// `e_flags`. By default, what the triple implies, or else 0.
    pub flags: Option<u32>,
    /// `EI_OSABI`, with 0 for GNU too. By default, what the triple implies, or else 0.
    pub os_abi: Option<u8>,
}

/// Everything that an ELF header says of a target.
#[derive(Clone, Copy)]
pub(crate) struct ElfTarget {
    pub arch: Arch,
    pub endianness: Endianness,
    pub bit_width: BitWidth,
    pub flags: u32,
    pub os_abi: u8,
}

impl Target {
    /// Adds what the command line's `options` say.
    ///
    /// # Errors
    ///
    /// If they contradict this target or each other. Two triples must be the same string.
    pub fn fill(&mut self, options: &Self) -> Result<(), Error> {
        if let (Some(ours), Some(theirs)) = (&self.triple, &options.triple)
            && ours != theirs
        {
            fail!("the options give the target `{theirs}`, but the input has `{ours}`");
        }
        options.check_agreement(&options.implied(), "--target implies")?;
        options.check_agreement(self, "the input has")?;

        self.triple = self.triple.take().or_else(|| options.triple.clone());
        self.arch = self.arch.or(options.arch);
        self.endianness = self.endianness.or(options.endianness);
        self.bit_width = self.bit_width.or(options.bit_width);
        Ok(())
    }

    /// Spells this target as `triple`.
    ///
    /// # Errors
    ///
    /// If the triple is unknown, or is for another machine.
    pub fn spell_as(&mut self, triple: &str) -> Result<(), Error> {
        ElfTarget::parse(triple)?;
        self.fill(&Self {
            triple: Some(triple.to_owned()),
            ..Self::default()
        })
    }

    /// Drops `e_flags` and `EI_OSABI`, which mean nothing on another machine.
    pub fn forget_abi(&mut self) {
        (self.flags, self.os_abi) = (None, None);
    }

    fn check_agreement(&self, other: &Self, other_has: &str) -> Result<(), Error> {
        let source = |target: &Self| match &target.triple {
            Some(triple) => format!(" (`{triple}`)"),
            None => String::new(),
        };
        for (ours, theirs) in self
            .machine_fields()
            .into_iter()
            .zip(other.machine_fields())
        {
            if let ((key, Some(ours)), (_, Some(theirs))) = (ours, theirs)
                && ours != theirs
            {
                let (our_source, their_source) = (source(self), source(other));
                fail!(
                    "the options give {key} `{ours}`{our_source}, but {other_has} `{theirs}`{their_source}"
                );
            }
        }
        Ok(())
    }

    /// The fields that the triple implies, if there is one and it is known.
    fn implied(&self) -> Self {
        let Some(Ok(elf)) = self.triple.as_deref().map(ElfTarget::parse) else {
            return Self::default();
        };
        Self {
            arch: Some(elf.arch),
            endianness: Some(elf.endianness),
            bit_width: Some(elf.bit_width),
            flags: Some(elf.flags),
            os_abi: Some(elf.os_abi),
            ..Self::default()
        }
    }

    /// This target, with the triple filling its gaps.
    fn completed(&self) -> Self {
        let implied = self.implied();
        Self {
            arch: self.arch.or(implied.arch),
            endianness: self.endianness.or(implied.endianness),
            bit_width: self.bit_width.or(implied.bit_width),
            flags: self.flags.or(implied.flags),
            os_abi: self.os_abi.or(implied.os_abi),
            ..Self::default()
        }
    }

    /// The keys of the target map that describe the machine, each with its stated or implied value.
    pub(crate) fn machine_fields(&self) -> [(&'static str, Option<String>); 3] {
        let target = self.completed();
        [
            ("Arch", target.arch.map(|it| it.to_string())),
            ("Endianness", target.endianness.map(|it| it.to_string())),
            ("BitWidth", target.bit_width.map(|it| it.to_string())),
        ]
    }

    /// `ElfFlags` and `OsAbi`, each with its value unless that is the default.
    pub(crate) fn abi_fields(&self) -> [(&'static str, Option<String>); 2] {
        let implied = self.implied();
        let flags = self.flags.filter(|&it| it != implied.flags.unwrap_or(0));
        let os_abi = self.os_abi.filter(|&it| it != implied.os_abi.unwrap_or(0));
        [
            ("ElfFlags", flags.map(|it| format!("{it:#x}"))),
            ("OsAbi", os_abi.map(|it| it.to_string())),
        ]
    }

    /// The target on one line, for a message.
    pub(crate) fn summary(&self) -> Option<String> {
        let mut words: Vec<_> = self.triple.iter().cloned().collect();
        let mut fields = vec![("ObjectFormat", self.object_format.clone())];
        if self.triple.is_none() {
            fields.extend(self.machine_fields());
        }
        for (key, value) in fields.into_iter().chain(self.abi_fields()) {
            words.extend(value.map(|value| format!("{key}: {value}")));
        }
        (!words.is_empty()).then(|| words.join(", "))
    }

    pub(crate) fn is_spelt_like(&self, other: &Self) -> bool {
        self.summary() == other.summary()
    }

    /// What two targets are compared by: each IFS key, with its value if this target states or implies one.
    pub(crate) fn comparable_fields(&self) -> impl Iterator<Item = (&'static str, Option<String>)> {
        let completed = self.completed();
        // A target that names a machine and omits `ElfFlags` or `OsAbi` means their default of zero.
        let flags = completed.arch.map(|_| completed.flags.unwrap_or(0));
        let os_abi = completed.arch.map(|_| completed.os_abi.unwrap_or(0));
        self.machine_fields().into_iter().chain([
            ("ElfFlags", flags.map(|it| format!("{it:#x}"))),
            ("OsAbi", os_abi.map(|it| it.to_string())),
        ])
    }

    pub(crate) fn to_elf(&self) -> Result<ElfTarget, Error> {
        let target = self.completed();
        if let (Some(arch), Some(endianness), Some(bit_width)) =
            (target.arch, target.endianness, target.bit_width)
        {
            if arch.machine() == object::elf::EM_NONE {
                fail!("ELF output needs a machine, but Arch is `{arch}`");
            }
            return Ok(ElfTarget {
                arch,
                endianness,
                bit_width,
                flags: target.flags.unwrap_or(0),
                os_abi: target.os_abi.unwrap_or(0),
            });
        }
        if let Some(triple) = &self.triple {
            ElfTarget::parse(triple)?;
        }
        let fields = self.machine_fields().into_iter();
        let missing: Vec<_> = fields.filter(|it| it.1.is_none()).map(|it| it.0).collect();
        fail!(
            "ELF output needs a whole target, but it lacks {}; pass --target, or --arch, --endianness and --bitwidth",
            missing.join(", ")
        )
    }
}
