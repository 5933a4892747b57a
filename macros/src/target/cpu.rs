//! The few instructions that we write.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cpu {
    X86,
    CortexM0,
    RiscV,
    S390x,
    /// Any other with an assembler: Arm, AArch64 and LoongArch, which spell a jump alike.
    Other,
}

/// A Cortex-M's way to `{target}` with the stacked registers as the argument. Bit 2 of the link register says which
/// stack has them.
pub const PASS_FRAME: &str = "mov r1, lr\nmrs r0, msp\nlsls r1, r1, #29\nbpl 2f\nmrs r0, psp\n\
    2: ldr r1, 3f\nbx r1\n.balign 4\n3: .long {target}\n";

/// Reads the number of a Cortex-M's active exception. The first interrupt's is 16.
pub const READ_EXCEPTION: &str = "mrs {}, ipsr";

/// Spins in a Cortex-M's NMI and hard fault, which are 2 and 3. They preempt a critical section, so safe code must not
/// run in them.
pub const HALT_UNLESS_MASKABLE: &str = "mrs r0, ipsr\ncmp r0, #3\n4: bls 4b\n";

impl Cpu {
    pub(super) fn new(holds: &dyn Fn(&'static str) -> bool) -> Self {
        match () {
            () if holds("x86") || holds("x86_64") => Self::X86,
            () if holds("cortex_m0") => Self::CortexM0,
            () if holds("riscv") => Self::RiscV,
            () if holds("s390x") => Self::S390x,
            () => Self::Other,
        }
    }

    /// The mnemonic of a plain jump.
    pub fn jump(self) -> &'static str {
        match self {
            Self::X86 => "jmp",
            Self::RiscV => "j",
            Self::S390x => "jg",
            Self::CortexM0 | Self::Other => "b",
        }
    }

    /// Keeps the linker from shortening the instructions in `assembly`, which would move what follows.
    pub fn rigid(self, assembly: String) -> String {
        match self {
            Self::RiscV => format!(".option push\n.option norelax\n{assembly}.option pop\n"),
            _ => assembly,
        }
    }

    /// A jump to `{target}` that reaches as far as a call does, and leaves the arguments alone.
    pub fn far_jump(self) -> String {
        match self {
            // Its `b` reaches 2 KiB, so it returns to the target through the stack.
            Self::CortexM0 => "push {{r0, r1}}\nldr r0, 2f\nstr r0, [sp, #4]\npop {{r0, pc}}\n.balign 4\n2: .long {target}\n".to_owned(),
            Self::RiscV => "tail {target}\n".to_owned(),
            _ => format!("{} {{target}}\n", self.jump()),
        }
    }
}
