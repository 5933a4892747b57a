//! The flag that asks `mmap` for fresh pages. The `libc` crate would add to every cold build.

use core::ffi::c_int;

/// `MAP_ANON`, where it is known. On all these systems `mmap`'s other constants are the same.
pub const ANONYMOUS: Option<c_int> = if cfg!(any(target_os = "linux", target_os = "android")) {
    ANONYMOUS_ON_LINUX
} else if cfg!(target_os = "fuchsia") {
    Some(0x20)
} else if cfg!(any(target_os = "illumos", target_os = "solaris")) {
    Some(0x100)
} else if cfg!(any(
    target_os = "dragonfly",
    target_os = "freebsd",
    target_os = "netbsd",
    target_os = "openbsd"
)) {
    Some(0x1000)
} else {
    None
};

/// Linux lets each CPU choose.
const ANONYMOUS_ON_LINUX: Option<c_int> = if cfg!(any(
    target_arch = "mips",
    target_arch = "mips32r6",
    target_arch = "mips64",
    target_arch = "mips64r6"
)) {
    Some(0x800)
} else if cfg!(any(
    target_arch = "aarch64",
    target_arch = "arm",
    target_arch = "csky",
    target_arch = "hexagon",
    target_arch = "loongarch64",
    target_arch = "m68k",
    target_arch = "powerpc",
    target_arch = "powerpc64",
    target_arch = "riscv32",
    target_arch = "riscv64",
    target_arch = "s390x",
    target_arch = "sparc",
    target_arch = "sparc64",
    target_arch = "x86",
    target_arch = "x86_64"
)) {
    Some(0x20)
} else {
    None
};
