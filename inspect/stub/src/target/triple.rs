//! What a target triple implies.
//!
//! Only the architecture goes through `target_lexicon`. It refuses whole triples that build scripts pass to
//! llvm-ifs, such as `aarch64-linux-android21` and `x86_64-apple-ios-simulator`.

use object::elf;
use target_lexicon::{Architecture, PointerWidth};

use super::{Arch, BitWidth, ElfTarget, Endianness};
use crate::error::fail;
use crate::{Dialect, Error};

/// A triple's architecture, and the words after it.
fn split(triple: &str) -> (&str, Vec<&str>) {
    let mut words = triple.split('-');
    (words.next().unwrap_or_default(), words.collect())
}

impl ElfTarget {
    /// The ELF header that a compiler for `triple` writes.
    pub(super) fn parse(triple: &str) -> Result<Self, Error> {
        let (arch_name, words) = split(triple);
        let arch_name = match arch_name {
            "amd64" => "x86_64",
            "ppc" => "powerpc",
            "ppc64" => "powerpc64",
            "ppc64le" => "powerpc64le",
            other => other,
        };
        let architecture = arch_name.parse().unwrap_or(Architecture::Unknown);
        let (Some(machine), Ok(endianness), Ok(pointer_width)) = (
            machine(architecture),
            architecture.endianness(),
            architecture.pointer_width(),
        ) else {
            fail!(
                "the triple `{triple}` names no known ELF machine; give the architecture, endianness and bit \
                 width instead"
            );
        };

        let has = |suffix| words.iter().any(|word| word.ends_with(suffix));
        let narrow_abi = has("x32") || has("ilp32") || has("abin32");
        let freebsd = words.iter().any(|word| word.starts_with("freebsd"));
        Ok(Self {
            arch: Arch(machine.0),
            endianness: match endianness {
                target_lexicon::Endianness::Little => Endianness::Little,
                target_lexicon::Endianness::Big => Endianness::Big,
            },
            bit_width: match pointer_width {
                PointerWidth::U64 if !narrow_abi => BitWidth::Bits64,
                _ => BitWidth::Bits32,
            },
            flags: flags(architecture, &words).0,
            os_abi: if freebsd { elf::ELFOSABI_FREEBSD.0 } else { 0 },
        })
    }
}

fn machine(architecture: Architecture) -> Option<elf::Machine> {
    use Architecture::*;
    Some(match architecture {
        Aarch64(_) => elf::EM_AARCH64,
        AmdGcn => elf::EM_AMDGPU,
        Arm(_) => elf::EM_ARM,
        Avr => elf::EM_AVR,
        Bpfeb | Bpfel => elf::EM_BPF,
        Hexagon => elf::EM_HEXAGON,
        LoongArch64 => elf::EM_LOONGARCH,
        M68k => elf::EM_68K,
        Mips32(_) | Mips64(_) => elf::EM_MIPS,
        Msp430 => elf::EM_MSP430,
        Powerpc => elf::EM_PPC,
        Powerpc64 | Powerpc64le => elf::EM_PPC64,
        Riscv32(_) | Riscv64(_) => elf::EM_RISCV,
        S390x => elf::EM_S390,
        Sparc => elf::EM_SPARC,
        Sparc64 | Sparcv9 => elf::EM_SPARCV9,
        X86_32(_) => elf::EM_386,
        X86_64 | X86_64h => elf::EM_X86_64,
        XTensa => elf::EM_XTENSA,
        _ => return None,
    })
}

/// The `e_flags` that name the triple's usual calling convention, which linkers compare.
fn flags(architecture: Architecture, words: &[&str]) -> elf::FileFlags {
    use Architecture::*;
    let has = |suffix| words.iter().any(|word| word.ends_with(suffix));
    let bare_metal = has("none") || has("elf");
    match architecture {
        Arm(_) if has("hf") => elf::EF_ARM_EABI_VER5 | elf::FileFlags(elf::EF_ARM_ABI_FLOAT_HARD),
        Arm(_) => elf::EF_ARM_EABI_VER5 | elf::FileFlags(elf::EF_ARM_ABI_FLOAT_SOFT),
        Riscv32(_) | Riscv64(_) if !bare_metal => {
            elf::EF_RISCV_RVC | elf::EF_RISCV_FLOAT_ABI_DOUBLE
        }
        LoongArch64 if !has("sf") => elf::EF_LARCH_OBJABI_V1 | elf::EF_LARCH_ABI_DOUBLE_FLOAT,
        LoongArch64 => elf::EF_LARCH_OBJABI_V1 | elf::EF_LARCH_ABI_SOFT_FLOAT,
        Mips32(_) => elf::EF_MIPS_ARCH_32R2 | elf::EF_MIPS_ABI_O32 | mips_pic(),
        Mips64(_) if has("abin32") => elf::EF_MIPS_ARCH_64R2 | elf::EF_MIPS_ABI2 | mips_pic(),
        Mips64(_) => elf::EF_MIPS_ARCH_64R2 | mips_pic(),
        // Little-endian PowerPC uses version 2 of the ELF ABI. Big-endian gets 0, which suits both versions.
        Powerpc64le => elf::FileFlags(2),
        _ => elf::FileFlags(0),
    }
}

fn mips_pic() -> elf::FileFlags {
    elf::EF_MIPS_PIC | elf::EF_MIPS_CPIC
}

/// A triple in the words of a TBD file.
pub(crate) struct AppleTarget {
    pub arch: &'static str,
    pub platform: &'static str,
}

const APPLE_ARCHS: &[&str] = &[
    "i386", "x86_64", "x86_64h", "armv4t", "armv5", "armv6", "armv6m", "armv7", "armv7s", "armv7k",
    "armv7m", "armv7em", "arm64", "arm64e", "arm64_32",
];

/// How a triple's operating system starts, and the platform that it means.
const APPLE_PLATFORMS: &[(&str, &str)] = &[
    ("darwin", "macosx"),
    ("macos", "macosx"),
    ("ios", "ios"),
    ("tvos", "tvos"),
    ("watchos", "watchos"),
];

impl AppleTarget {
    pub fn parse(triple: &str, dialect: Dialect) -> Result<Self, Error> {
        let (arch_name, words) = split(triple);
        let is_named = |system| words.iter().any(|word| word.starts_with(system));
        let platform = match APPLE_PLATFORMS.iter().find(|(system, _)| is_named(system)) {
            Some(_) if dialect == Dialect::Full && is_named(&"macabi") => "iosmac",
            Some((_, platform)) => platform,
            None => fail!(
                "TBD output needs a triple for macOS, iOS, tvOS or watchOS, but the target is `{triple}`"
            ),
        };
        let arch_name = match arch_name {
            "aarch64" => "arm64",
            "i486" | "i586" | "i686" => "i386",
            other => other,
        };
        match APPLE_ARCHS.iter().find(|&&arch| arch == arch_name) {
            Some(arch) => Ok(Self { arch, platform }),
            None => fail!("the triple `{triple}` names no Apple architecture"),
        }
    }
}
