//! Handlers for the vectors of an svd2rust device crate, and a program on RTIC.

use std::process::Command;

use linkage_testkit::targets::Target;
use linkage_testkit::{Build, Package, Profile, Run, linkage_tool};

use crate::{DEVICE, cortex_m3, every_way, program};

fn on_device(items: &str, main: &str) -> Build {
    cortex_m3(
        &program(items, main)
            .manifest(DEVICE)
            .manifest("semihosting = '0.1.25'"),
    )
}

#[test]
fn handlers_take_interrupts_and_exceptions() {
    for build in every_way(&on_device(include_str!("fixtures/device.rs"), "exercise()")) {
        assert_eq!(
            Target::CortexM3.run(&build.build()),
            "UART0 1\nUART0 2\nGPIOA in RAM: true\ndefault 6\ndefault -2\nfault 11 22 true\n",
            "{build:?}"
        );
    }
}

#[test]
fn a_cortex_m0_passes_the_frame_and_the_number_too() {
    let items = r#"
        #[linkage::handler(default)]
        fn unexpected(number: i16) { println!("default {number}") }

        #[linkage::handler(unsafe, interrupt = cortex_m::peripheral::scb::Exception::HardFault)]
        fn fault(frame: &linkage::ExceptionFrame) -> ! {
            println!("fault {}", frame.r3());
            semihosting::process::exit(0)
        }"#;
    let main = r#"unsafe { core::arch::asm!("svc #0", "udf #0", in("r3") 33) }"#;
    let package = program(items, main).manifest("cortex-m = '0.7.7'\nsemihosting = '0.1.25'");
    let firmware = Target::CortexM0.configure(Build::new(&package)).build();
    assert_eq!(Target::CortexM0.run(&firmware), "default -5\nfault 33\n");
}

/// It needs no `unsafe`, so it must not run inside a critical section.
#[test]
fn the_default_handler_leaves_the_nmi_halted() {
    let items = r#"
        use lm3s6965 as _;
        #[linkage::handler(default)] fn unexpected(number: i16) { println!("default {number}") }
        unsafe extern "C" { static __EXCEPTIONS: [*const u16; 14]; }"#;
    // Nothing could end a real halt, so this reads the handler's first instructions.
    let main = r#"unsafe {
        core::arch::asm!("svc #0");
        println!("{:04x?}", *__EXCEPTIONS[0].map_addr(|thumb| thumb & !1).cast::<[u16; 4]>());
    }"#;
    let firmware = on_device(items, main).build();
    let [mrs_ipsr, cmp_3, bls_itself] = ["f3ef, 8005", "2803", "d9fe"];
    assert_eq!(
        Target::CortexM3.run(&firmware),
        format!("default -5\n[{mrs_ipsr}, {cmp_3}, {bls_itself}]\n")
    );
}

#[test]
fn the_default_handler_serves_riscv_rt() {
    let items = r#"#[linkage::handler(default)] fn unexpected() -> ! { println!("default"); semihosting::process::exit(0) }"#;
    // It raises the machine's software interrupt.
    let main = r#"unsafe {
        core::arch::asm!("csrsi mie, 8", "csrsi mstatus, 8");
        (0x200_0000 as *mut u32).write_volatile(1);
        core::arch::asm!("wfi");
    }"#;
    let package = program(items, main).manifest("semihosting = '0.1.25'");
    assert_eq!(
        Target::RiscV.run(&Target::RiscV.configure(Build::new(&package)).build()),
        "default\n"
    );
}

#[test]
fn a_second_default_handler_fails_the_build() {
    let items = "use lm3s6965 as _;
        #[linkage::handler(default)] fn ours() {}
        #[cortex_m_rt::exception] unsafe fn DefaultHandler(_: i16) {}";
    let error = on_device(items, "").build_error();
    assert!(
        error.contains("`DefaultHandler` is already defined"),
        "{error}"
    );
}

#[test]
fn the_tool_lists_the_handlers() {
    let firmware = on_device(include_str!("fixtures/device.rs"), "exercise()").build();
    let listed = Command::new(linkage_tool())
        .arg("list")
        .arg(firmware.path())
        .succeed()
        .stdout;
    let words = Vec::from_iter(listed.split_whitespace()).join(" ");
    for row in [
        "UART0 firmware::receive",
        "HardFault firmware::fault",
        "default firmware::unexpected",
    ] {
        assert!(words.contains(row), "{listed}");
    }
}

#[test]
fn mistakes_are_compile_errors() {
    let cases = [
        (
            "(unsafe, interrupt = Interrupt::UART9)] fn a() {}",
            "no variant named `UART9`",
        ),
        (
            "(unsafe, interrupt = renamed::SERIAL)] fn b() {}",
            "expected type, found module `renamed`",
        ),
        (
            "(interrupt = Interrupt::UART1)] fn c() {}",
            "add `unsafe` to vouch",
        ),
        (
            "(unsafe, interrupt = GPIOA)] fn d() {}",
            "takes a variant with its enum",
        ),
        (
            "(unsafe, interrupt = Interrupt::GPIOB)] fn e(_: i16) {}",
            "nothing passes arguments",
        ),
        (
            "(unsafe, interrupt = Interrupt::GPIOC)] fn f(_: &'static ExceptionFrame) {}",
            "the frame is lent for one call",
        ),
        (
            "(unsafe, interrupt = Interrupt::GPIOD)] fn again(frame: &ExceptionFrame) { __linkage_framed(frame) }",
            "call to unsafe function",
        ),
        ("(Interrupt::UART1)] fn h() {}", "`unsafe, interrupt = "),
        ("(default)] fn g(_: u8) {}", "expected `u8`, found `i16`"),
    ];
    for (handler, message) in cases {
        let items = format!(
            "use linkage::ExceptionFrame; use lm3s6965::Interrupt::{{self, GPIOA}};
            mod renamed {{ pub use lm3s6965::Interrupt::UART0 as SERIAL; }}
            #[linkage::handler{handler}"
        );
        let error = on_device(&items, "").build_error();
        assert!(error.contains(message), "{handler}: {error}");
    }
}

#[test]
fn a_vector_takes_one_handler_of_either_kind() {
    let items = "use lm3s6965::interrupt;
        #[linkage::handler(unsafe, interrupt = lm3s6965::Interrupt::UART0)] fn ours() {}
        #[interrupt] fn UART0() {}";
    for build in every_way(&on_device(items, "")) {
        let error = build.build_error();
        assert!(error.contains("UART0"), "{error}");
    }
}

#[test]
fn a_table_of_ours_beside_the_devices_fails_the_build() {
    let items = r#"use lm3s6965 as _;
        linkage::vector_table! { #[section = ".vector_table.interrupts"] pub unsafe mod ours { RADIO } }"#;
    for build in every_way(&on_device(items, "")) {
        let error = build.build_error();
        assert!(error.contains("__INTERRUPTS"), "{error}");
    }
}

#[test]
fn so_do_two_of_ours_in_one_section() {
    let table = |vector| {
        format!(
            r#"linkage::vector_table! {{ #[section = ".own"] pub unsafe mod table {{ {vector} }} }}"#
        )
    };
    let library = Package::lib("board", &format!("#![no_std]\n{}", table("RADIO")));
    let package = program(&format!("use board as _; {}", table("TIMER")), "").dependency(&library);
    let error = cortex_m3(&package).build_error();
    assert!(
        error.contains("two_vector_tables_in_the_section"),
        "{error}"
    );
}

#[test]
fn sets_and_init_functions_work_under_rtic() {
    let package = Package::bin("tasks", include_str!("fixtures/rtic.rs")).manifest(
        "lm3s6965 = '0.2'
        cortex-m = { version = '0.7.7', features = ['critical-section-single-core'] }
        rtic = { version = '2', features = ['thumbv7-backend'] }
        semihosting = { version = '0.1.25', features = ['panic-handler', 'stdio'] }",
    );
    let firmware = cortex_m3(&package).profile(Profile::FatLto).build();
    assert_eq!(Target::CortexM3.run(&firmware), "clock\nbus\n21\n40\n");
}
