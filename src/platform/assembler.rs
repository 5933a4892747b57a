//! Symbol control and hints through the assembler.

// On COFF, GNU ld resolves a weak default only for references from the object file that defines it.
#[cfg_attr(
    all(windows, target_env = "gnu", not(target_abi = "llvm")),
    path = "weak_variable.rs"
)]
#[path = "weak_symbol.rs"]
mod weak;

#[cfg(feature = "std")]
pub(super) const EXISTS: bool = true;

/// Hides where `pointer` came from, at no cost.
#[inline(always)]
#[expect(
    clippy::pointers_in_nomem_asm_block,
    reason = "nothing is read through it"
)]
pub(super) fn opaque(mut pointer: *const u8) -> *const u8 {
    // SAFETY: there is no instruction.
    unsafe {
        core::arch::asm!("/* {0} */", inout(reg) pointer, options(pure, nomem, nostack, preserves_flags));
    }
    pointer
}

#[doc(hidden)]
#[macro_export]
macro_rules! __if_assembler {
    ($($items:tt)*) => { $($items)* };
}

/// Expands to `$items`. Where there is no assembler, it refuses `$what` and expands to `$instead`.
#[doc(hidden)]
#[macro_export]
macro_rules! __needs_assembler {
    ({ $($items:tt)* } else $refusal:tt) => { $($items)* };
}

/// Gives directives to the assembler, in the object file that holds the items around this one.
///
/// `global_asm!` cannot stand in a function or name its items, but a naked function can. rustc compiles
/// every static and what it names, and the linker later drops both. A method is compiled with its type,
/// which may be in another module, so the second form makes the function a method of `$owner`. The
/// constant's value shows the dead-code lint that whatever the directives name is in use.
#[doc(hidden)]
#[macro_export]
macro_rules! __directives {
    ([]; $($assembly:tt)*) => {
        const _: extern "C" fn() = {
            #[unsafe(naked)]
            extern "C" fn __linkage_directives() {
                ::core::arch::naked_asm!($($assembly)*)
            }
            static __LINKAGE_DIRECTIVES: extern "C" fn() = __linkage_directives;
            __linkage_directives
        };
    };
    ([$owner:ty]; $($assembly:tt)*) => {
        const _: extern "C" fn() = {
            trait __LinkageDirectives {
                extern "C" fn directives();
            }
            impl __LinkageDirectives for $owner {
                #[unsafe(naked)]
                extern "C" fn directives() {
                    ::core::arch::naked_asm!($($assembly)*)
                }
            }
            // Nothing else is sure to make the linker load the type's object file.
            #[used]
            static __LINKAGE_DIRECTIVES: extern "C" fn() = <$owner as __LinkageDirectives>::directives;
            <$owner as __LinkageDirectives>::directives
        };
    };
}

/// The only `__claim!` of a block, as a symbol of no size. The `$part`s spell its name, and `$plain` spells
/// it in the characters that any linker script takes.
///
/// This compiles in a third of the time of `__directives!`. The module lets `global_asm!` stand in a
/// block, and there it gets no object file of its own.
#[linkage_attr_macros::one_span]
#[doc(hidden)]
#[macro_export]
macro_rules! __claim_in_block {
    ([$($part:tt)+] $plain:tt) => {
        mod __linkage_claim {
            ::core::arch::global_asm!($crate::__spell!(claim $($part)+), options(raw));
        }
    };
}

/// Gives `$target` a second, hidden symbol. rustc exports all that it names itself.
///
/// rustc does not know the symbol, so the static makes the linker load this object file. GNU ld would not
/// come back to it for a reference from later on its command line.
#[doc(hidden)]
#[macro_export]
macro_rules! __hidden_alias {
    ($owner:tt $name:expr, $($target:tt)*) => {
        $crate::__directives! { $owner;
            ::core::concat!(".globl ", $crate::__spell!(symbol $name)),
            $crate::__spell!(hidden $name),
            ::core::concat!(".set ", $crate::__spell!(symbol $name), ", {target}"),
            target = sym $($target)*,
        }
        const _: () = {
            #[used]
            static __LINKAGE_ANCHOR: () = ();
        };
    };
}

/// Defines `$item`, which is called `$target`, so that an `extern` block can reach it as `$name`.
#[doc(hidden)]
#[macro_export]
macro_rules! __reachable_as {
    ($name:expr, $target:ident, $item:item) => {
        $item
        $crate::__hidden_alias!([] $name, $target);
    };
}

/// Raises the alignment of the current function's section, skipping at most one byte where it stands.
#[doc(hidden)]
#[macro_export]
macro_rules! __align_section {
    ($align:literal) => {
        // SAFETY: it adds at most a `nop`.
        unsafe {
            ::core::arch::asm!(
                ::core::concat!(".balign ", $align, ",,1"),
                options(nomem, nostack, preserves_flags)
            )
        };
    };
}

/// Defines the function `$entry` in `$section`, aligned, as a jump to `$target`.
///
/// Only the first function of a shared section can be aligned from within. rustc writes a naked
/// function's section name into assembly just before its label, so the directive goes in the name. The
/// mark turns a compiler that stops doing so into an error.
#[doc(hidden)]
#[macro_export]
macro_rules! __aligned_entry {
    ([$($attribute:tt)*] $entry:ident, $section:expr, $align:literal, $id:literal, $target:path) => {
        $($attribute)*
        #[unsafe(naked)]
        #[unsafe(link_section = ::core::concat!(
            $section, $crate::__spell!(code_flags), "\n.balign ", $align,
            "\n.set ", $crate::__spell!(local $id), ", 1\n.popsection\n.pushsection ", $section
        ))]
        extern "C" fn $entry() {
            ::core::arch::naked_asm!(
                ::core::concat!(".ifndef ", $crate::__spell!(local $id)),
                ".error \"linkage: this compiler cannot align a function in a named section\"",
                ".endif",
                $crate::__far_jump!(),
                target = sym $target,
            )
        }
    };
}

/// Defines `__jump!`, the mnemonic of a plain jump, and `__far_jump!`, a jump to `{target}` that reaches
/// as far as a call does and leaves the arguments alone.
macro_rules! jumps {
    ($($cpus:meta => $mnemonic:literal, $far:literal;)*) => {$(
        #[cfg($cpus)]
        #[doc(hidden)]
        #[macro_export]
        macro_rules! __jump { () => { $mnemonic }; }

        #[cfg($cpus)]
        #[doc(hidden)]
        #[macro_export]
        macro_rules! __far_jump { () => { $far }; }
    )*};
}

jumps! {
    any(target_arch = "x86", target_arch = "x86_64") => "jmp", "jmp {target}";
    any(target_arch = "aarch64", target_arch = "arm64ec", target_arch = "loongarch64") => "b", "b {target}";
    all(target_arch = "arm", target_has_atomic = "ptr") => "b", "b {target}";
    // A Cortex-M0's `b` reaches 2 KiB. Its lack of compare-and-swap is the only stable sign of it.
    all(target_arch = "arm", not(target_has_atomic = "ptr")) => "b",
        "push {{r0, r1}}\n ldr r0, 2f\n str r0, [sp, #4]\n pop {{r0, pc}}\n .balign 4\n 2: .long {target}";
    any(target_arch = "riscv32", target_arch = "riscv64") => "j", "tail {target}";
    target_arch = "s390x" => "jg", "jg {target}";
}

/// Gives directives to the assembler after all of `__directives!` in the same object file, since an
/// ordinary function's body comes after all top-level assembly. Naming the operands there too keeps the
/// optimiser from moving them.
#[doc(hidden)]
#[macro_export]
macro_rules! __late_directives {
    ($($line:expr,)*; $operand:ident = $target:path) => {
        const _: () = {
            extern "C" fn __linkage_late() {
                // SAFETY: there is no instruction.
                unsafe {
                    ::core::arch::asm!($($line,)* $operand = sym $target, options(nomem, nostack, preserves_flags))
                }
            }
            $crate::__directives! { []; "/* {} {} */", sym __linkage_late, sym $target }
        };
    };
}

/// Directives that make `$name` a weak alias of `$value`, unless this file has defined it already.
///
/// Under fat LTO the default and the override land in one file. So the default goes last, and yields: a
/// symbol that is set twice keeps its first value for the uses in between. Each definition leaves a mark,
/// since testing the symbol itself gives the wrong answer.
#[doc(hidden)]
#[macro_export]
macro_rules! __weak_definition {
    ($id:expr, $name:expr, $value:expr) => {
        ::core::concat!(
            ".ifndef ", $crate::__spell!(local $id), "_defined\n",
            ".set ", $crate::__spell!(local $id), "_defined, 1\n",
            $crate::__spell!(weak $name), "\n",
            // On Mach-O a bare alias takes its target's flags, and so would not be weak.
            ".set ", $crate::__spell!(symbol $name), ", ", $value, $crate::__spell!(own_flags), "\n",
            ".endif"
        )
    };
}

/// Makes `$name` a weak alias of `$target`.
#[doc(hidden)]
#[macro_export]
macro_rules! __weak_alias {
    ($id:expr, $name:expr, [$($hidden:ident)?], $target:path) => {
        $crate::__late_directives! {
            $crate::__weak_definition!($id, $name, "{target}"),
            $($crate::__spell!($hidden $name),)?
            ; target = $target
        }
    };
}

/// Makes `$name` a strong alias of `$target`.
#[doc(hidden)]
#[macro_export]
macro_rules! __strong_alias {
    ($id:expr, $name:expr, [$($hidden:ident)?], $target:path) => {
        $crate::__directives! { [];
            ::core::concat!(".set ", $crate::__spell!(local $id), "_defined, 1"),
            ::core::concat!(".set ", $crate::__spell!(local $id), "_strong, 1"),
            ::core::concat!(".globl ", $crate::__spell!(symbol $name)),
            ::core::concat!(".set ", $crate::__spell!(symbol $name), ", {target}"),
            $($crate::__spell!($hidden $name),)?
            target = sym $target,
        }
    };
}
