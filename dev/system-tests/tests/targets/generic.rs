//! With `generic`, every instance of a function is in its section, in whichever crate rustc makes it.

use linkage_testkit::object::SectionKind;
use linkage_testkit::targets::{Target, conformance};
use linkage_testkit::{Build, Package, Profile, for_targets};

const LIBRARY: &str = r#"#![no_std]
    #[linkage::linkage(section = "hot", generic)]
    pub fn instance_free<T: Ord, const N: usize>(all: [T; N]) -> Option<T> { all.into_iter().max() }

    pub struct Holder<T>(pub T);
    #[linkage::linkage]
    impl<T: Copy> Holder<T> {
        #[linkage::linkage(section = "hot", generic)]
        pub fn instance_method(&self, by: impl Fn(T) -> T) -> T { by(self.0) }
    }"#;

const PROGRAM: &str = r#"
    use {core::hint::black_box, library::*};
    shell::entry!(main);
    fn main() {
        shell::println!("{:?} {:?}", instance_free(black_box([1_u8, 3, 2])), instance_free(black_box(['b', 'a'])));
        let (small, large) = black_box((Holder(2_u8), Holder(3_u64)));
        shell::println!("{} {}", small.instance_method(|it| it + 1), large.instance_method(|it| it * it));
    }"#;

for_targets! { every_instance_is_placed:
    elf = Native,
    coff = WindowsGnu,
    mach_o = Aarch64MacOs,
}

fn every_instance_is_placed(target: Target) {
    let library = match target {
        Target::Aarch64MacOs => LIBRARY.replace("hot", "__TEXT,hot"),
        _ => LIBRARY.to_owned(),
    };
    let package =
        conformance::on_shell("instances", PROGRAM).dependency(&Package::lib("library", &library));
    for profile in [Profile::Dev, Profile::FatLto] {
        let build = target.configure(Build::new(&package)).profile(profile);
        let program = build.rustflag("-Cstrip=none").build();
        let binary = program.binary();
        let mut instances = binary.symbols();
        instances
            .retain(|symbol| symbol.name.contains("instance_") && symbol.name.contains("library"));
        let sections = Vec::from_iter(instances.iter().map(|symbol| &symbol.section));
        assert_eq!(sections, ["hot"; 4], "{profile:?}");
        if target != Target::Aarch64MacOs {
            assert_eq!(binary.section("hot").unwrap().kind, SectionKind::Text);
            assert_eq!(target.run(&program), "Some(3) Some('b')\n3 9\n");
        }
    }
}
