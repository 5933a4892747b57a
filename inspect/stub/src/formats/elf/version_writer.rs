//! Encodes a stub's three version tables.

use std::collections::{BTreeMap, BTreeSet};

use object::Endianness;
use object::elf::{self, VersionIndex, VersymIndex};
use object::write::elf::{Encoder, Verdef, Vernaux, Verneed};

use super::strings::Names;
use crate::error::fail;
use crate::{Error, Interface, Symbol};

/// Indices have 15 bits, and the first two are reserved.
const MOST_VERSIONS: usize = 0x7fff - 1;

/// The contents of `.gnu.version`, `.gnu.version_d` and `.gnu.version_r`. An unneeded one is empty.
#[derive(Default)]
pub(super) struct VersionTables {
    pub symbols: Vec<u8>,
    pub definitions: Vec<u8>,
    pub definition_count: u16,
    pub needs: Vec<u8>,
    pub need_count: u16,
}

/// The index of each version, by the file that it is needed from and its name.
type Indices<'a> = BTreeMap<(Option<&'a str>, &'a str), VersionIndex>;

impl VersionTables {
    pub fn encode(
        interface: &Interface,
        encoder: Encoder<Endianness>,
        names: &mut Names,
    ) -> Result<Self, Error> {
        let mut needs = BTreeMap::<&str, BTreeSet<&str>>::new();
        for symbol in &interface.symbols {
            if let (Some(file), Some(version)) = (&symbol.version_file, &symbol.version) {
                needs.entry(file).or_default().insert(version);
            }
        }
        let count = interface.versions.len() + needs.values().map(BTreeSet::len).sum::<usize>();
        if count > MOST_VERSIONS {
            fail!("there are {count} versions, but ELF has room for {MOST_VERSIONS}");
        }

        let mut tables = Self::default();
        let mut indices = Indices::new();
        if !interface.versions.is_empty() {
            tables.encode_definitions(interface, encoder, names, &mut indices)?;
        }
        tables.encode_needs(&needs, encoder, names, &mut indices)?;
        if count > 0 || interface.symbols.iter().any(|symbol| symbol.non_default) {
            encoder.gnu_versym(&mut tables.symbols, elf::VER_NDX_LOCAL.into());
            for symbol in &interface.symbols {
                encoder.gnu_versym(&mut tables.symbols, index_of(symbol, &indices)?);
            }
        }
        Ok(tables)
    }

    fn encode_definitions<'a>(
        &mut self,
        interface: &'a Interface,
        encoder: Encoder<Endianness>,
        names: &mut Names,
        indices: &mut Indices<'a>,
    ) -> Result<(), Error> {
        let library = interface.soname.as_deref().unwrap_or_default();
        let base = Verdef {
            version: elf::VER_DEF_CURRENT,
            flags: elf::VER_FLG_BASE,
            index: elf::VER_NDX_GLOBAL,
            aux_count: 1,
            name: names.add(library)?,
            hash: elf::hash(library.as_bytes()),
        };
        encoder.gnu_verdef(&mut self.definitions, true, &base);

        for (position, version) in interface.versions.iter().enumerate() {
            let Ok(aux_count) = u16::try_from(1 + version.parents.len()) else {
                fail!("`{}` has more parents than ELF has room for", version.name);
            };
            let record = Verdef {
                flags: elf::VersionFlags(0),
                index: number(indices, None, &version.name),
                aux_count,
                name: names.add(&version.name)?,
                hash: elf::hash(version.name.as_bytes()),
                ..base
            };
            let more = position + 1 < interface.versions.len();
            encoder.gnu_verdef(&mut self.definitions, more, &record);
            for (position, parent) in version.parents.iter().enumerate() {
                let more = position + 1 < version.parents.len();
                encoder.gnu_verdaux(&mut self.definitions, more, names.add(parent)?);
            }
        }
        self.definition_count = 1 + interface.versions.len() as u16;
        Ok(())
    }

    fn encode_needs<'a>(
        &mut self,
        needs: &BTreeMap<&'a str, BTreeSet<&'a str>>,
        encoder: Encoder<Endianness>,
        names: &mut Names,
        indices: &mut Indices<'a>,
    ) -> Result<(), Error> {
        for (position, (&file, versions)) in needs.iter().enumerate() {
            let record = Verneed {
                version: elf::VER_NEED_CURRENT,
                aux_count: versions.len() as u16,
                file: names.add(file)?,
            };
            encoder.gnu_verneed(&mut self.needs, position + 1 < needs.len(), &record);
            for (position, &version) in versions.iter().enumerate() {
                let record = Vernaux {
                    flags: elf::VersionFlags(0),
                    index: number(indices, Some(file), version),
                    name: names.add(version)?,
                    hash: elf::hash(version.as_bytes()),
                };
                encoder.gnu_vernaux(&mut self.needs, position + 1 < versions.len(), &record);
            }
        }
        self.need_count = needs.len() as u16;
        Ok(())
    }
}

/// Gives a version the next free index.
fn number<'a>(indices: &mut Indices<'a>, file: Option<&'a str>, name: &'a str) -> VersionIndex {
    let next = VersionIndex(2 + indices.len() as u16);
    *indices.entry((file, name)).or_insert(next)
}

fn index_of(symbol: &Symbol, indices: &Indices) -> Result<VersymIndex, Error> {
    let index = match symbol.version.as_deref() {
        None => elf::VER_NDX_GLOBAL,
        Some(version) => match indices.get(&(symbol.version_file.as_deref(), version)) {
            Some(&index) => index,
            None => fail!("the version of `{}` is not defined", symbol.label()),
        },
    };
    Ok(index.versym(symbol.non_default))
}
