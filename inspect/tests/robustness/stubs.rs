//! The readers of `linkage stub`.

use std::path::Path;

use linkage_inspect::stub::{Dialect, Error, Input, Interface};
use linkage_inspect::text::is_hazardous;

use super::files_in;

/// Libraries of both classes and byte orders, and one that only its segments describe.
pub fn libraries(fixtures: &Path) -> Vec<Vec<u8>> {
    let mut libraries = files_in(&fixtures.join("stubs"), &["so"]);
    let mut without_sections = libraries[0].clone();
    without_sections[0x28..0x30].fill(0); // e_shoff
    libraries.push(without_sections);
    libraries.extend(files_in(&fixtures.join("v1"), &["so"]));
    libraries
}

/// Whatever is read must also be written, and must read back as the same interface.
pub fn read_and_write(bytes: &[u8]) -> bool {
    let accepted = [Dialect::Full, Dialect::Llvm].map(|dialect| match read(bytes, dialect) {
        Ok(interface) => {
            write(interface, dialect);
            true
        }
        Err(error) => {
            assert!(!error.to_string().contains(is_hazardous), "{error:?}");
            false
        }
    });
    accepted == [true; 2]
}

fn read(bytes: &[u8], dialect: Dialect) -> Result<Interface<'_>, Error> {
    let input = Input {
        name: "input",
        bytes,
        format: None,
    };
    Interface::read(&[input], dialect, &mut Vec::new())
}

fn write(mut interface: Interface, dialect: Dialect) {
    let text = interface.to_ifs(dialect);
    let reread = read(text.as_bytes(), dialect).unwrap_or_else(|error| panic!("{error} in {text}"));
    assert_eq!(reread.to_ifs(dialect), text);
    assert!(dialect == Dialect::Llvm || !text.replace('\n', "").contains(is_hazardous));

    if let Ok(stub) = interface.to_elf(&mut Vec::new()) {
        let reread =
            read(&stub, dialect).unwrap_or_else(|error| panic!("{error} in the stub of {text}"));
        let comparison = interface.compare(&reread);
        assert!(comparison.library.is_empty(), "{comparison:?}");
    }
    interface.target.triple = Some("arm64-apple-macos".to_owned());
    interface.to_tbd(dialect, &mut Vec::new()).unwrap();
}
