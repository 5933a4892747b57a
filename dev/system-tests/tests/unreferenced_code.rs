//! The two ways in which entries never reach the linker, and the documented remedy for each.

use linkage_testkit::{Build, CBuild, Package};

fn framework() -> Package {
    Package::lib(
        "framework",
        "#[linkage::set] pub static PLUGINS: linkage::Set<u32>;",
    )
}

fn plugin() -> Package {
    let source = r#"
        mod first { linkage::submit!(framework::PLUGINS, 1); }
        mod second { linkage::submit!(framework::PLUGINS, 2); }
        mod start {
            #[linkage::init(unsafe)]
            fn start() { println!("plugin: init") }
        }
    "#;
    Package::lib("plugin", source).dependency(&framework())
}

#[test]
fn a_dependency_contributes_once_the_program_names_it() {
    let run = |imports: &str| {
        let source = format!(
            r#"{imports} fn main() {{ println!("{{}} entries", framework::PLUGINS.len()) }}"#
        );
        let app = Package::bin("app", &source)
            .dependency(&framework())
            .dependency(&plugin());
        Build::new(&app).build().run()
    };

    assert_eq!(run(""), "0 entries\n");
    assert_eq!(run("use plugin as _;"), "plugin: init\n2 entries\n");
}

#[test]
fn a_static_library_is_complete_when_c_links_the_whole_archive() {
    let source = r#"
        use plugin as _;

        #[unsafe(no_mangle)]
        extern "C" fn report() { println!("{} entries", framework::PLUGINS.len()) }
    "#;
    let bundle = Package::staticlib("bundle", source)
        .dependency(&framework())
        .dependency(&plugin());
    let archive = Build::new(&bundle).build();
    let main = CBuild::new("void report(void); int main(void) { report(); return 0; }");
    let run = |link: CBuild| link.arg("-lpthread").arg("-ldl").arg("-lm").program().run();

    assert_eq!(run(main.clone().arg(archive.path())), "0 entries\n");

    let whole = main
        .arg("-Wl,--whole-archive")
        .arg(archive.path())
        .arg("-Wl,--no-whole-archive");
    assert_eq!(run(whole.clone()), "plugin: init\n2 entries\n");
    assert_eq!(
        run(whole.arg("-Wl,--gc-sections")),
        "plugin: init\n2 entries\n"
    );
}
