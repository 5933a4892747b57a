//! Reads the versions that a library defines and needs.
//!
//! `object`'s iterators only start from a section header, which a library need not have.

use std::collections::BTreeMap;

use object::elf::{self, Verdaux, Verdef, Vernaux, Verneed};
use object::{Endianness, Pod, ReadRef};

use super::damaged;
use super::strings::Strings;
use crate::{Error, VersionDefinition};

/// A version index has 15 bits, and no real library comes near twice as many records.
const MOST_RECORDS: usize = 1 << 17;

/// What a symbol's version index stands for.
#[derive(Clone, Copy)]
pub(super) struct Version<'a> {
    pub name: &'a str,
    /// The library that defines it, if that is another one.
    pub file: Option<&'a str>,
}

#[derive(Default)]
pub(super) struct Versions<'a> {
    pub definitions: Vec<VersionDefinition<'a>>,
    pub by_index: BTreeMap<elf::VersionIndex, Version<'a>>,
    records: usize,
}

impl<'a> Versions<'a> {
    pub fn read(
        endian: Endianness,
        definitions: &'a [u8],
        needs: &'a [u8],
        strings: &Strings<'a>,
    ) -> Result<Self, Error> {
        let mut versions = Self::default();
        if !definitions.is_empty() {
            versions.read_definitions(endian, definitions, strings)?;
        }
        if !needs.is_empty() {
            versions.read_needs(endian, needs, strings)?;
        }
        Ok(versions)
    }

    fn read_definitions(
        &mut self,
        endian: Endianness,
        table: &'a [u8],
        strings: &Strings<'a>,
    ) -> Result<(), Error> {
        for (offset, record) in self.chain(table, 0, |it: &Verdef<_>| it.vd_next.get(endian))? {
            // The base definition only repeats the library's name.
            if record.vd_flags.get(endian).contains(elf::VER_FLG_BASE) {
                continue;
            }
            let first = offset + u64::from(record.vd_aux.get(endian));
            let names = self.chain(table, first, |it: &Verdaux<_>| it.vda_next.get(endian))?;
            let name = strings.get(names[0].1.vda_name.get(endian))?;
            let parents = names.iter().take(record.vd_cnt.get(endian).into()).skip(1);
            let parents = parents.map(|(_, it)| Ok(strings.get(it.vda_name.get(endian))?.into()));
            self.definitions.push(VersionDefinition {
                name: name.into(),
                parents: parents.collect::<Result<_, Error>>()?,
            });
            let version = Version { name, file: None };
            self.by_index.insert(record.vd_ndx.get(endian), version);
        }
        Ok(())
    }

    fn read_needs(
        &mut self,
        endian: Endianness,
        table: &'a [u8],
        strings: &Strings<'a>,
    ) -> Result<(), Error> {
        for (offset, record) in self.chain(table, 0, |it: &Verneed<_>| it.vn_next.get(endian))? {
            if record.vn_cnt.get(endian) == 0 {
                continue;
            }
            let file = Some(strings.get(record.vn_file.get(endian))?);
            let first = offset + u64::from(record.vn_aux.get(endian));
            for (_, need) in self.chain(table, first, |it: &Vernaux<_>| it.vna_next.get(endian))? {
                let name = strings.get(need.vna_name.get(endian))?;
                let index = elf::VersymIndex(need.vna_other.get(endian).0).index();
                self.by_index.insert(index, Version { name, file });
            }
        }
        Ok(())
    }

    /// A list of at least one record, each of which gives the distance to the next. Each comes after its offset.
    fn chain<T: Pod>(
        &mut self,
        table: &'a [u8],
        mut offset: u64,
        distance_to_next: impl Fn(&T) -> u32,
    ) -> Result<Vec<(u64, &'a T)>, Error> {
        let mut records = Vec::new();
        loop {
            self.records += 1;
            if self.records > MOST_RECORDS {
                return Err(damaged("the version tables are too long"));
            }
            let record = table.read_at::<T>(offset);
            let record = record.map_err(|()| damaged("a version table is cut short"))?;
            records.push((offset, record));
            match distance_to_next(record) {
                0 => return Ok(records),
                distance => offset += u64::from(distance),
            }
        }
    }
}
