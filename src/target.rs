//! The table of targets. A procedural macro cannot see the target, so `__target!` tells it which facts hold.

/// Tests each row's condition, and then defines `__target!`, `when!` and `holds!` from the outcome.
/// `$d` is a dollar sign, which a macro has no other way to write.
macro_rules! facts {
    ($d:tt [$($held:ident)*] [$($lacking:ident)*] $fact:ident = $condition:meta; $($rows:tt)*) => {
        #[cfg($condition)]
        facts! { $d [$($held)* $fact] [$($lacking)*] $($rows)* }
        #[cfg(not($condition))]
        facts! { $d [$($held)*] [$($lacking)* $fact] $($rows)* }
    };
    ($d:tt [$($held:ident)*] [$($lacking:ident)*]) => {
        /// Passes a request on to the procedural macros, with the facts and the path of this crate.
        #[doc(hidden)]
        #[macro_export]
        macro_rules! __target {
            ($d($d request:tt)*) => {
                $crate::__private::expand! { $crate [$($held)*] $d($d request)* }
            };
        }

        /// Calls the macro `$callee` with the facts, and then `$extra`.
        macro_rules! with_facts {
            ($d callee:ident $d extra:tt) => { $d callee! { [$($held)*] $d extra } };
        }

        /// `when!(fact { … } else { … })` keeps one of the two, as items or as an expression.
        macro_rules! when {
            $(($held { $d($d then:tt)* } else $d otherwise:tt) => { $d($d then)* };)*
            $(($lacking $d then:tt else { $d($d otherwise:tt)* }) => { $d($d otherwise)* };)*
        }

        #[allow(unused_macros, reason = "a target that only places items has no use for it")]
        macro_rules! holds {
            ($d fact:ident) => { when!($d fact { true } else { false }) };
        }
    };
}

// `macros/src/target/mod.rs` reads these names.
facts! { $ [] []
    // The object format. `bare` is ELF without a loader, which runs from flash.
    wasm = target_family = "wasm";
    macho = target_vendor = "apple";
    coff = any(target_os = "windows", target_os = "uefi");
    bare = all(target_os = "none", not(any(target_family = "wasm", target_arch = "bpf", target_arch = "msp430", target_arch = "avr")));
    elf = all(not(target_family = "wasm"), any(
        target_os = "linux", target_os = "android", target_os = "fuchsia", target_os = "illumos",
        target_os = "solaris", target_os = "freebsd", target_os = "netbsd", target_os = "openbsd",
        target_os = "dragonfly", target_os = "hurd",
    ));

    // Memory that is never touched costs nothing.
    paged = all(any(unix, windows), not(target_family = "wasm"), not(miri));
    // Bare metal where every byte counts.
    microcontroller = all(target_os = "none", target_pointer_width = "32", not(target_family = "wasm"));

    // On any other target items can only be placed, and sections are named as on ELF, but for these.
    cygwin = target_os = "cygwin";
    avr = target_arch = "avr";
    no_sections = target_arch = "nvptx64";

    // The linker and the C runtime, where one format has several.
    msvc = target_env = "msvc";
    mingw = all(windows, target_env = "gnu", not(target_abi = "llvm"));
    llvm_mingw = all(windows, target_env = "gnu", target_abi = "llvm");
    wasi = target_os = "wasi";
    emscripten = target_os = "emscripten";

    // Constructors gather the sets, and not the linker.
    portable = any(target_family = "wasm", miri, linkage_portable);
    miri = miri;
    // `for_each_image` exists.
    std = feature = "std";

    // Every supported Rust has stable assembly for the CPU.
    assembler = all(not(miri), any(
        target_arch = "x86", target_arch = "x86_64", target_arch = "arm", target_arch = "aarch64",
        target_arch = "arm64ec", target_arch = "riscv32", target_arch = "riscv64",
        target_arch = "loongarch64", target_arch = "s390x",
    ));
    arm = target_arch = "arm";
    x86 = target_arch = "x86";
    x86_64 = target_arch = "x86_64";
    riscv = any(target_arch = "riscv32", target_arch = "riscv64");
    s390x = target_arch = "s390x";
    // Its lack of compare-and-swap is the only stable sign of a core whose jumps are short.
    cortex_m0 = all(target_arch = "arm", not(target_has_atomic = "ptr"));
}

/// Keeps `$items` on the targets whose linker and start-up code are known.
macro_rules! if_supported {
    ($($items:tt)*) => {
        when! { wasm { $($items)* } else {} }
        when! { macho { $($items)* } else {} }
        when! { coff { $($items)* } else {} }
        when! { bare { $($items)* } else {} }
        when! { elf { $($items)* } else {} }
    };
}
