//! Files of version 1 of the format, for each object format. Every later reader must pass these as they are.

mod support;

use std::fs;

use serde_json::{Value, json};
use support::{fixture, linkage};

struct Fixture {
    file: &'static str,
    word_size: u64,
    /// What `HOOKS` holds, if the file has symbols.
    hooks: Option<&'static [&'static str]>,
}

const WITH_IMPORT: Option<&[&str]> = Some(&["sample::answer", "getpid"]);

macro_rules! fixtures {
    ($($name:ident: $file:literal, $word_size:literal, $hooks:expr;)*) => {$(
        #[test]
        fn $name() {
            Fixture { file: $file, word_size: $word_size, hooks: $hooks }.check();
        }
    )*};
}

fixtures! {
    elf_with_rela: "x86_64-rela.so", 8, WITH_IMPORT;
    elf_with_relr: "x86_64-relr.so", 8, WITH_IMPORT;
    elf_32_with_rel: "arm-rel.so", 4, WITH_IMPORT;
    elf_32_big_endian: "powerpc.so", 4, WITH_IMPORT;
    elf_64_big_endian: "s390x.so", 8, WITH_IMPORT;
    firmware: "cortex-m.elf", 4, Some(&["sample::answer"]);
    pe_64: "x86_64-msvc.dll", 8, None;
    pe_32: "i686-msvc.dll", 4, None;
    mach_o_with_chained_fixups: "arm64-chained.dylib", 8, WITH_IMPORT;
    mach_o_with_rebase_opcodes: "x86_64-opcodes.dylib", 8, WITH_IMPORT;
}

/// These members of each object in `array`.
fn members(array: &Value, names: &[&str]) -> Value {
    let pick = |object: &Value| Value::from_iter(names.iter().map(|name| object[name].clone()));
    array.as_array().unwrap().iter().map(pick).collect()
}

impl Fixture {
    fn run(&self, subcommand: &str, arguments: &[&str]) -> Value {
        support::json(linkage(subcommand, fixture(self.file), arguments))
    }

    fn check(&self) {
        self.check_list();
        self.check_entries();
        self.check_pointers();
        let layout = &self.run("layout", &["DEVICES"])[0];
        assert_eq!(layout["align"], self.word_size);
        let name = json!({"kind": "field", "name": "name", "type": "&str", "offset": self.word_size, "size": 2 * self.word_size});
        assert_eq!(layout["spans"][2], name);
    }

    fn check_list(&self) {
        let list = self.run("list", &[]);
        let hooks = self.hooks.map_or(1, <[_]>::len);
        let sets = json!([
            ["sample::COMMANDS", "Map", 2, true],
            ["sample::DEVICES", "Set", 1, true],
            ["sample::EMPTY", "Set", 0, true],
            ["sample::HOOKS", "OrderedSet", hooks, true],
            ["sample::RAW", "Set", 1, false],
            ["sample::RINGS", "Map", 1, true],
            ["sample::STAGES", "OrderedSet", 3, true],
        ]);
        assert_eq!(
            members(&list["sets"], &["path", "kind", "entries", "described"]),
            sets
        );
        assert_eq!(
            members(&list["sets"], &["package", "version", "element"])[0],
            json!(["sample", "1.2.3", "Command"])
        );

        let init = json!([
            ["sample::late", 300, []],
            ["sample::early", 200, ["sample::late"]]
        ]);
        assert_eq!(members(&list["init"], &["path", "priority", "after"]), init);
        assert_eq!(
            members(&list["fini"], &["path", "priority", "package"]),
            json!([["sample::finish", 65535, "sample@1.2.3"]])
        );

        let mut weak = vec![
            json!(["sample::defaults::idle", false, "override", "sample::sleep"]),
            json!(["sample::defaults::kept", false, "default", null]),
        ];
        if self.file == "cortex-m.elf" {
            weak.extend([
                json!(["sample::firmware::vectors::NMI", true, "default", null]),
                json!([
                    "sample::firmware::vectors::SYS_TICK",
                    true,
                    "override",
                    "sample::firmware::tick"
                ]),
                json!(["sample::firmware::vectors::default", true, "default", null]),
            ]);
        }
        assert_eq!(
            members(
                &list["weak"],
                &["path", "vector", "definition", "overridden_by"]
            ),
            Value::from(weak)
        );
    }

    fn check_entries(&self) {
        let expected: Value =
            serde_json::from_slice(&fs::read(fixture("entries.json")).unwrap()).unwrap();
        for (set, entries) in expected.as_object().unwrap() {
            assert_eq!(self.run("dump", &[set]), *entries, "{set}");
        }
    }

    fn check_pointers(&self) {
        let hooks = self.run("dump", &["HOOKS"]);
        match self.hooks {
            Some(names) => assert_eq!(hooks, json!(names)),
            None => assert!(hooks[0].as_str().unwrap().starts_with("0x"), "{hooks}"),
        }
        let raw = &self.run("dump", &["RAW"])[0];
        assert!(
            raw["bytes"].as_str().unwrap().ends_with("3132333435363738"),
            "{raw}"
        );
        assert_eq!(
            members(&raw["pointers"], &["offset", "text"]),
            json!([[0, "raw text"]])
        );
    }
}

#[test]
fn summaries_are_in_the_notes_of_every_format() {
    for file in [
        "x86_64-rela.so",
        "cortex-m.elf",
        "x86_64-msvc.dll",
        "arm64-chained.dylib",
    ] {
        let notes = linkage_inspect::Image::open(fixture(file))
            .unwrap()
            .notes()
            .unwrap();
        let summaries: Vec<_> = notes
            .summaries
            .iter()
            .map(|each| (&*each.path, &*each.template))
            .collect();
        assert_eq!(
            summaries,
            [("sample::Command", "{help} ({calls} calls)")],
            "{file}"
        );
    }
}

/// A table's rows add up to the places that the writer's structs have.
#[test]
fn the_specification_gives_each_field_its_place() {
    use linkage::format::{Bounds, Descriptor, Field, Origin, Presence, Routine, Type, Variant};

    let page = fs::read_to_string(linkage_testkit::repository().join("docs/format.md")).unwrap();
    let specified = |record: &str| {
        let section = page
            .lines()
            .skip_while(|line| !line.ends_with(&format!("# {record}")));
        let rows = section
            .skip_while(|line| !line.starts_with("| `"))
            .take_while(|line| line.starts_with('|'));
        let (mut places, mut end) = (Vec::new(), 0);
        for row in rows {
            let cells: Vec<_> = row
                .split('|')
                .map(|cell| cell.trim_matches([' ', '`']))
                .collect();
            places.push((cells[1], end));
            let (count, unit) = cells[2].split_once(' ').unwrap_or(("1", cells[2]));
            end += count.parse::<usize>().unwrap()
                * match unit {
                    "byte" | "bytes" => 1,
                    "word" | "words" => size_of::<usize>(),
                    _ => 2 * size_of::<usize>(),
                };
        }
        (places, end)
    };
    macro_rules! assert_specified {
        ($($record:ident: $($field:ident)*;)*) => {$(
            let places = vec![$((stringify!($field), std::mem::offset_of!($record, $field))),*];
            assert_eq!(specified(stringify!($record)), (places, size_of::<$record>()));
        )*};
    }
    assert_specified! {
        Descriptor: magic version this kind path package package_version compiler element_name
            element_size element_align element key record bounds;
        Bounds: start stop marker half_start half_stop tally_start tally_stop cache;
        Origin: line column ordinal text_len text;
        Routine: id function after;
        Type: shape name size align flags length arguments fields variants summary;
        Field: name offset size description;
        Variant: tag name fields;
        Presence: descriptor bounds;
    }
}
