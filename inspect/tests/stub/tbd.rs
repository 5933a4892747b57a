//! Apple's text stubs.

use crate::support::{Folder, ifs};

#[test]
fn a_tbd_file_has_the_install_name_and_only_what_is_defined() {
    let symbols = [
        "Name: _f, Type: Func",
        "Name: _hook, Type: Func, Undefined: true",
        "Name: _local, Type: TLS, Size: 4",
        "Name: _weak, Type: Object, Size: 4, Weak: true",
    ];
    let folder = Folder::with_input(ifs("SoName: '@rpath/liba.dylib'\n", &symbols));
    let expected = "--- !tapi-tbd-v3
archs:           [ arm64 ]
platform:        macosx
flags:           [ flat_namespace, not_app_extension_safe ]
install-name:    '@rpath/liba.dylib'
current-version: 0
compatibility-version: 0
objc-constraint: none
exports:
  - archs:           [ arm64 ]
    symbols:         [ _f ]
    weak-def-symbols: [ _weak ]
    thread-local-symbols: [ _local ]
...
";
    assert_eq!(
        folder
            .run("in --target=aarch64-apple-darwin --output-tbd=-")
            .stdout,
        expected
    );
}

#[test]
fn it_needs_an_apple_triple_and_should_have_a_name() {
    let folder = Folder::with_input(ifs("", &[]));
    folder.refuses("in --output-tbd=out", &["needs an Apple triple"]);
    folder.refuses(
        "in --target=x86_64-linux-gnu --output-tbd=out",
        &["macOS", "`x86_64-linux-gnu`"],
    );
    folder.refuses(
        "in --target=mips-apple-ios --output-tbd=out",
        &["no Apple architecture"],
    );
    assert!(
        folder
            .run("in --target=arm64e-apple-ios --output-tbd=out")
            .stderr
            .contains("no install name")
    );
}
