//! The profiles and linkers that a fixture can be built with.

/// How much the compiler optimises.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Profile {
    /// Cargo's `dev` profile.
    #[default]
    Dev,
    /// Cargo's `release` profile.
    Release,
    /// `release` with thin LTO across crates.
    ThinLto,
    /// `release` with fat LTO.
    FatLto,
}

impl Profile {
    /// Every profile.
    pub const ALL: [Self; 4] = [Self::Dev, Self::Release, Self::ThinLto, Self::FatLto];

    pub(crate) fn cargo_profile(self) -> &'static str {
        match self {
            Self::Dev => "dev",
            Self::Release | Self::ThinLto | Self::FatLto => "release",
        }
    }

    /// LTO is a flag here, because cargo rebuilds syn for each value of a profile's `lto`.
    pub(crate) fn rustflags(self) -> &'static [&'static str] {
        match self {
            Self::Dev | Self::Release => &[],
            Self::ThinLto => &["-Clto=thin", "-Cembed-bitcode=yes"],
            Self::FatLto => &["-Clto=fat", "-Cembed-bitcode=yes"],
        }
    }
}

/// An ELF linker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linker {
    /// LLVM's lld.
    Lld,
    /// GNU ld.
    Bfd,
    /// GNU gold.
    Gold,
    /// mold.
    Mold,
}

impl Linker {
    /// Every linker.
    pub const ALL: [Self; 4] = [Self::Lld, Self::Bfd, Self::Gold, Self::Mold];

    /// The option that makes a C compiler use this linker.
    pub fn driver_flag(self) -> &'static str {
        match self {
            Self::Lld => "-fuse-ld=lld",
            Self::Bfd => "-fuse-ld=bfd",
            Self::Gold => "-fuse-ld=gold",
            Self::Mold => "-fuse-ld=mold",
        }
    }
}
