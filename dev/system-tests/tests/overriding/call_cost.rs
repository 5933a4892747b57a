//! A call to a weak function is the code of an ordinary call, and lands on the function itself.

#![cfg(target_arch = "x86_64")]

use std::process::Command;

use linkage_testkit::object::Object;
use linkage_testkit::{Artifact, Linker, Profile, Run};

use crate::freestanding;

const LIBRARY: &str = "
    #[inline(never)] pub fn ordinary(number: u32) -> u32 { number ^ 0x1111 }
    #[linkage::linkage(weak)] pub fn kept(number: u32) -> u32 { number ^ 0x2222 }
    #[linkage::linkage(weak)] pub fn replaced(number: u32) -> u32 { number }
";

const CALLERS: &str = "
    #[linkage::overrides(library::replaced)] fn replacement(number: u32) -> u32 { number ^ 0x3333 }

    #[unsafe(no_mangle)] fn call_ordinary(number: u32) -> u32 { library::ordinary(number) + 1 }
    #[unsafe(no_mangle)] fn call_kept(number: u32) -> u32 { library::kept(number) + 1 }
    #[unsafe(no_mangle)] fn call_replaced(number: u32) -> u32 { library::replaced(number) + 1 }
";

/// The instructions from `address` to the next `ret`.
fn instructions(program: &Artifact, address: u64) -> Vec<String> {
    let listing = Command::new("llvm-objdump-19")
        .args(["--disassemble", "--no-show-raw-insn", "--no-leading-addr"])
        .arg(format!("--start-address={address}"))
        .arg(program.path())
        .succeed();
    let lines = listing.stdout.lines().filter(|line| line.starts_with(' '));
    let lines = lines.map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    lines.take_while(|line| line != "retq").collect()
}

/// Where a call leads, directly or through its slot in the global offset table.
fn callee(program: &Artifact, call: &str) -> u64 {
    let address = call
        .split(' ')
        .rev()
        .find_map(|word| word.strip_prefix("0x"));
    let address = u64::from_str_radix(address.expect("a call has an address"), 16).unwrap();
    if !call.contains('*') {
        return address;
    }
    let binary = program.binary();
    let slot = binary
        .file()
        .dynamic_relocations()
        .unwrap()
        .find(|(offset, _)| *offset == address);
    slot.expect("the slot has a relocation")
        .1
        .addend()
        .cast_unsigned()
}

/// Every instruction that runs in the caller and the callee, with the call's operand left out.
fn executed(program: &Artifact, caller: &str) -> String {
    let caller = program.binary().symbol(caller).expect("the caller").address;
    let follow = |line: String| match line.starts_with("callq") {
        true => format!(
            "callq [{}]",
            instructions(program, callee(program, &line)).join("; ")
        ),
        false => line,
    };
    let lines: Vec<_> = instructions(program, caller)
        .into_iter()
        .map(follow)
        .collect();
    lines.join("; ")
}

#[test]
fn a_weak_call_runs_the_same_instructions_as_an_ordinary_one() {
    let main = "core::hint::black_box([call_ordinary, call_kept, call_replaced])";
    let program = freestanding::program("call_cost", CALLERS, main)
        .dependency(&freestanding::library("library", LIBRARY));
    for profile in [Profile::Release, Profile::FatLto] {
        let program = freestanding::build(&program)
            .linker(Linker::Lld)
            .profile(profile)
            .build();
        let ordinary = executed(&program, "call_ordinary");
        assert!(
            ordinary.contains("callq [") && ordinary.contains("0x1111"),
            "{ordinary}"
        );
        for (caller, constant) in [("call_kept", "0x2222"), ("call_replaced", "0x3333")] {
            assert_eq!(
                executed(&program, caller),
                ordinary.replace("0x1111", constant),
                "{profile:?}"
            );
        }
    }
}
