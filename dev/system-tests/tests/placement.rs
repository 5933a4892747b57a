//! Placed items lie in their sections with the right bytes, and only `used` saves them from `--gc-sections`.

use linkage_testkit::object::SectionKind;
use linkage_testkit::{Binary, Build, Linker, Package, Profile};

const ITEMS: &str = include_str!("fixtures/placed_items.rs");
const ITEM_NAMES: [&str; 4] = ["PARAMS", "STATE", "early_entry", "merged_into_text"];

fn app_with(items: &str) -> Build {
    // The call makes the linker load the items' object file, so that only garbage collection can remove them.
    let library = Package::lib(
        "library",
        &format!("{items} #[inline(never)] pub fn called() {{}}"),
    );
    let app = Package::bin("app", "fn main() { library::called() }").dependency(&library);
    // Asked to strip debug information, as cargo's release profile does, mold 1.10 also strips these symbols.
    Build::new(&app)
        .link_arg("-Wl,--gc-sections")
        .rustflag("-Cstrip=none")
}

/// The section that holds each item that is still in the file.
fn sections_of_items(binary: &Binary) -> Vec<String> {
    let symbols = binary.symbols();
    let find = |item: &str| {
        let mangled = format!("7library{}{item}", item.len());
        // Helpers that the attribute nests in an item have longer names than the item.
        let candidates = symbols
            .iter()
            .filter(|symbol| symbol.name.contains(&mangled));
        candidates.min_by_key(|symbol| symbol.name.len())
    };
    ITEM_NAMES
        .into_iter()
        .filter_map(find)
        .map(|symbol| symbol.section.clone())
        .collect()
}

#[track_caller]
fn assert_items_are_placed(build: &Build) {
    let binary = build.build().binary();
    assert_eq!(
        sections_of_items(&binary),
        [".boot_params", ".boot_state", ".boot_code", ".text"],
        "{build:?}"
    );

    let params = binary.section(".boot_params").unwrap();
    assert_eq!(
        params.bytes,
        [1_u32, 2, 3, 4].map(u32::to_ne_bytes).concat()
    );
    assert_eq!(params.kind, SectionKind::ReadOnlyData);

    let state = binary.section(".boot_state").unwrap();
    assert_eq!(state.bytes, [5, 6, 7]);
    assert_eq!(state.kind, SectionKind::Data);

    let code = binary.section(".boot_code").unwrap();
    assert_eq!(code.kind, SectionKind::Text);
    if cfg!(target_arch = "x86_64") {
        let move_then_return = [0xb8, 0x78, 0x56, 0x34, 0x12, 0xc3];
        assert!(code.bytes.ends_with(&move_then_return), "{:x?}", code.bytes);
    }
}

#[test]
fn used_items_survive_in_their_sections_under_every_linker() {
    for linker in Linker::ALL {
        for profile in [Profile::Dev, Profile::Release] {
            assert_items_are_placed(&app_with(ITEMS).linker(linker).profile(profile));
        }
    }
}

#[test]
fn used_items_survive_lto() {
    for profile in [Profile::ThinLto, Profile::FatLto] {
        assert_items_are_placed(&app_with(ITEMS).profile(profile));
    }
}

#[test]
fn without_used_the_linker_removes_the_same_items() {
    // Public and never inlined, so that the compiler emits them and it is the linker that decides.
    let items = ITEMS
        .replace(", used)]\n", ")]\npub ")
        .replace("pub extern", "#[inline(never)] pub extern")
        .replace("pub fn", "#[inline(never)] pub fn");

    for linker in Linker::ALL {
        let binary = app_with(&items).linker(linker).build().binary();
        assert_eq!(sections_of_items(&binary), [""; 0], "{linker:?}");
    }

    // The same program does hold them when nothing is collected.
    let kept = app_with(&items).link_arg("-Wl,--no-gc-sections");
    assert_eq!(
        sections_of_items(&kept.build().binary()).len(),
        ITEM_NAMES.len()
    );
}
