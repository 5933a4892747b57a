//! The names of ELF machines.

use std::fmt::{self, Display};
use std::str::FromStr;

use object::elf;

use crate::Error;
use crate::error::fail;

/// An ELF machine: a value of `e_machine`.
///
/// It is spelt as llvm-ifs spells it, such as `x86_64`, `AArch64` or `386`, and read in either case.
/// A machine with no name is `EM_` and its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arch(pub u16);

/// Runs of consecutive machine numbers: the first number, then the names.
const NAMES: &[(u16, &str)] = &[
    (0, "None m32 sparc 386 68k 88k iamcu 860 mips s370"),
    (10, "mips_rs3_le"),
    (15, "parisc"),
    (17, "vpp500 sparc32plus 960 ppc ppc64 s390 spu"),
    (36, "v800 fr20 rh32 rce arm alpha sh sparcv9 tricore arc"),
    (46, "h8_300 h8_300h h8s h8_500 ia_64 mips_x coldfire 68hc12"),
    (
        54,
        "mma pcp ncpu ndr1 starcore me16 st100 tinyj x86_64 pdsp",
    ),
    (
        64,
        "pdp10 pdp11 fx66 st9plus st7 68hc16 68hc11 68hc08 68hc05",
    ),
    (
        73,
        "svx st19 vax cris javelin firepath zsp mmix huany prism",
    ),
    (
        83,
        "avr fr30 d10v d30v v850 m32r mn10300 mn10200 pj openrisc",
    ),
    (93, "arc_compact xtensa videocore tmm_gpp ns32k tpc snp1k"),
    (
        100,
        "st200 ip2k max cr f2mc16 msp430 blackfin se_c33 sep arca",
    ),
    (110, "unicore excess dxp altera_nios2 crx xgate c166 m16c"),
    (118, "dspic30f ce m32c"),
    (131, "tsk3000 rs08 sharc ecog2 score7 dsp24 videocore3"),
    (138, "latticemico32 se_c17 ti_c6000 ti_c2000 ti_c5500"),
    (
        160,
        "mmdsp_plus cypress_m8c r32c trimedia hexagon 8051 stxp7x",
    ),
    (167, "nds32 ecog1 maxq30 ximo16 manik craynv2 rx metag"),
    (175, "mcst_elbrus ecog16 cr16 etpu sle9x l10m k10m"),
    (183, "AArch64"),
    (185, "avr32 stm8 tile64 tilepro"),
    (
        190,
        "cuda tilegx cloudshield corea_1st corea_2nd arc_compact2",
    ),
    (196, "open8 rl78 videocore5 78kor 56800ex ba1 ba2 xcore"),
    (204, "mchp_pic intel205 intel206 intel207 intel208 intel209"),
    (210, "km32 kmx32 kmx16 kmx8 kvarc cdp coge cool norc"),
    (219, "csr_kalimba"),
    (224, "amdgpu"),
    (243, "riscv lanai"),
    (247, "bpf"),
    (251, "ve csky"),
    (258, "loongarch"),
];

fn named() -> impl Iterator<Item = (Arch, &'static str)> {
    NAMES
        .iter()
        .flat_map(|&(first, names)| (first..).map(Arch).zip(names.split(' ')))
}

impl Arch {
    pub(crate) fn machine(self) -> elf::Machine {
        elf::Machine(self.0)
    }
}

impl Display for Arch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match named().find(|(arch, _)| arch == self) {
            Some((_, name)) => formatter.write_str(name),
            None => write!(formatter, "EM_{}", self.0),
        }
    }
}

impl FromStr for Arch {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if let Some((arch, _)) = named().find(|(_, name)| name.eq_ignore_ascii_case(text)) {
            return Ok(arch);
        }
        match text.strip_prefix("EM_").map(str::parse) {
            Some(Ok(number)) => Ok(Self(number)),
            _ => fail!(
                "unknown architecture `{text}`; the usual ones are x86_64, 386, AArch64, arm, riscv, ppc, \
                 ppc64, mips, s390 and loongarch"
            ),
        }
    }
}
