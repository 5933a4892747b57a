//! Everything that a group of object files registers.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use linkage::format::Kind;

use super::Error;
use super::archive::{self, Member};
use super::kept::{self, Finder, Kept};
use super::matching;
use super::objects::Objects;
use super::report::Loss;
use crate::budget::Budget;
use crate::notes::Override;
use crate::sets::unloaded::Unloaded;
use crate::{Image, Memory, Notes, Origin, Result, Set, limits};

/// The crate that an object file belongs to, as a number that the caller chooses.
pub(super) type Owner = usize;

/// Each key is the crates that its losses may be from; nearly always one.
pub(super) type Losses = BTreeMap<Vec<Owner>, Vec<Loss>>;

/// One thing that a crate registered.
pub(super) struct Item {
    pub owner: Owner,
    /// The crate that declares its set, weak default or vector. An init function or a `used` item has none.
    pub declarer: Option<Owner>,
    /// The index of its object file.
    member: usize,
    what: What,
}

enum What {
    /// The index of a table, and the address of an entry or a record in it.
    Entry(usize, u64),
    Override(Override),
    Kept(Kept),
}

impl Item {
    pub fn is_used_item(&self) -> bool {
        matches!(self.what, What::Kept(_))
    }
}

/// A set, or a table of init or fini functions.
struct Table<'a> {
    set: Set,
    /// The section that has its entries in object files.
    section: &'a str,
    /// The paths of its functions, by the addresses of their records.
    functions: HashMap<u64, String>,
}

pub(super) struct Registry<'a> {
    pub objects: Objects<'a>,
    pub items: Vec<Item>,
    /// The crates that declare a set, a weak default or a vector.
    pub declarers: HashSet<Owner>,
    owners: Vec<Owner>,
    tables: Vec<Table<'a>>,
}

impl<'a> Registry<'a> {
    pub fn collect(members: impl Iterator<Item = (Owner, &'a Member)>) -> Result<Self, Error> {
        let (owners, members): (Vec<_>, Vec<_>) = members.unzip();
        let blame = |(index, error): (usize, _)| Error::binary(&members[index].archive)(error);
        let mut this = Self {
            objects: Objects::link(&members).map_err(blame)?,
            items: Vec::new(),
            declarers: HashSet::new(),
            owners,
            tables: Vec::new(),
        };
        this.add_overrides().map_err(blame)?;
        // The sets are read from all members at once, so an error is put down to the first.
        let entries = this.add_entries().map_err(|error| blame((0, error)))?;
        for item in kept::all_in(&this.objects).filter(|item| !entries.contains(&item.address)) {
            let member = this
                .objects
                .input_at(item.address)
                .map(|input| input.member);
            let member = member.filter(|&member| !members[member].is_standard_library());
            let what = What::Kept(item);
            this.items.extend(member.map(|member| Item {
                owner: this.owners[member],
                declarer: None,
                member,
                what,
            }));
        }
        Ok(this)
    }

    fn add_overrides(&mut self) -> Result<(), (usize, crate::Error)> {
        let (mut declarers, mut overrides) = (HashMap::new(), Vec::new());
        for input in self
            .objects
            .inputs()
            .filter(|input| archive::is_notes(input.name))
        {
            let member = input.member;
            let notes = Notes::parse([self.objects.bytes(&input.addresses)])
                .map_err(|error| (member, error))?;
            let vectors = notes
                .vector_tables
                .into_iter()
                .flat_map(|table| table.vectors);
            let ids = notes
                .defaults
                .into_iter()
                .map(|default| default.id)
                .chain(vectors);
            declarers.extend(ids.map(|id| (id, self.owners[member])));
            overrides.extend(notes.overrides.into_iter().map(|each| (member, each)));
        }
        self.declarers.extend(declarers.values());
        self.items
            .extend(overrides.into_iter().map(|(member, each)| Item {
                owner: self.owners[member],
                declarer: declarers.get(&each.id).copied(),
                member,
                what: What::Override(each),
            }));
        Ok(())
    }

    /// Gives the addresses of all entries and records.
    fn add_entries(&mut self) -> Result<HashSet<u64>> {
        let objects = &self.objects;
        let (mut seen, mut budget) = (HashSet::new(), Budget::new(limits::ENTRIES));
        let sections: Vec<_> = objects
            .inputs()
            .filter(|input| archive::is_notes(input.name))
            .collect();
        let mut notes = Unloaded::parse(
            objects.abi(),
            sections.iter().map(|input| objects.bytes(&input.addresses)),
        )?;
        let noted_in = std::mem::take(&mut notes.sections);
        for set in Set::all_with_notes(objects, objects.descriptor_candidates(), notes)? {
            let is_routines = matches!(set.kind, Kind::Init | Kind::Fini);
            let declaration = match set.unloaded {
                Some(_) => noted_in.get(&set.address).map(|&index| sections[index]),
                None => objects.input_at(set.address),
            };
            let declarer = declaration
                .filter(|_| !is_routines)
                .map(|input| self.owners[input.member]);
            self.declarers.extend(declarer);
            let slots = set.slots()?;
            budget.spend(slots.len() as u64)?;
            // Several crates may describe one table.
            let new = slots.addresses().filter(|&address| seen.insert(address));
            let new: Vec<_> = new
                .filter_map(|address| Some((address, objects.input_at(address)?)))
                .collect();
            let Some((_, first)) = new.first() else {
                continue;
            };
            self.items.extend(new.iter().map(|&(address, input)| Item {
                owner: self.owners[input.member],
                declarer,
                member: input.member,
                what: What::Entry(self.tables.len(), address),
            }));
            let contents = is_routines.then(|| set.contents(objects)).transpose()?;
            let registrations = contents
                .iter()
                .flat_map(|contents| contents.registrations());
            let functions = registrations
                .map(|each| (each.record, Origin::from(each).path))
                .collect();
            self.tables.push(Table {
                set,
                section: first.name,
                functions,
            });
        }
        Ok(seen)
    }

    /// The path of the set whose entries are in each section.
    pub fn sets_by_section(&self) -> impl Iterator<Item = (&str, &str)> {
        let declared = self
            .tables
            .iter()
            .filter(|table| table.functions.is_empty() && table.set.tag.is_none());
        declared.map(|table| (table.section, &*table.set.path))
    }

    /// The symbols that make a linker take each object file in which one of `owners` registers something.
    pub fn anchors(&self, owners: &[Owner]) -> BTreeSet<Option<&'a str>> {
        let items = self
            .items
            .iter()
            .filter(|item| owners.contains(&item.owner));
        items
            .map(|item| self.objects.anchors[item.member])
            .collect()
    }

    pub fn loss(&self, item: &Item) -> Loss {
        match &item.what {
            What::Entry(table, address) => {
                let Table { set, functions, .. } = &self.tables[*table];
                let path = || functions.get(address).cloned().unwrap_or_default();
                match set.kind {
                    Kind::Init => Loss::Init(path()),
                    Kind::Fini => Loss::Fini(path()),
                    _ => Loss::Entry {
                        set: set.path.clone(),
                    },
                }
            }
            What::Override(each) => Loss::Override(each.path.clone()),
            What::Kept(each) => Loss::Used(each.path.clone()),
        }
    }

    /// Which of `sought` the image lacks.
    pub fn missing_from<'r>(
        &self,
        image: &Image,
        sought: impl IntoIterator<Item = &'r Item>,
    ) -> Result<Losses> {
        let mut losses = Losses::new();
        let mut lose =
            |owners: Vec<Owner>, item| losses.entry(owners).or_default().push(self.loss(item));
        let (mut overrides, mut finder) = (None, None);
        let mut entries = BTreeMap::<usize, BTreeMap<u64, &Item>>::new();
        for item in sought {
            let is_held = match &item.what {
                What::Entry(table, address) => {
                    entries.entry(*table).or_default().insert(*address, item);
                    continue;
                }
                What::Override(each) => {
                    let held = overrides.take().map_or_else(|| held_overrides(image), Ok)?;
                    overrides.insert(held).binary_search(each).is_ok()
                }
                What::Kept(each) => finder
                    .get_or_insert_with(|| Finder::new(image))
                    .finds(&self.objects, each),
            };
            if !is_held {
                lose(vec![item.owner], item);
            }
        }

        let linked = image.all_sets()?;
        for (table, items) in entries {
            let (table, sought) = (&self.tables[table], Vec::from_iter(items.keys().copied()));
            let held = table.addresses_in(image, &linked)?;
            for shortfall in
                matching::shortfalls(&self.objects, &sought, table.set.stride(), image, &held)
            {
                let alike: Vec<_> = shortfall
                    .alike
                    .iter()
                    .map(|address| items[address])
                    .collect();
                let suspects =
                    Vec::from_iter(BTreeSet::from_iter(alike.iter().map(|item| item.owner)));
                for &item in &alike[..shortfall.count] {
                    lose(
                        if shortfall.count == alike.len() {
                            vec![item.owner]
                        } else {
                            suspects.clone()
                        },
                        item,
                    );
                }
            }
        }
        Ok(losses)
    }
}

impl Table<'_> {
    /// The address of each entry or record that `image` has. `linked` is all that it has descriptors of.
    fn addresses_in(&self, image: &Image, linked: &[Set]) -> Result<BTreeSet<u64>> {
        fn name(set: &Set) -> (Kind, &str, &str, &str) {
            (set.kind, &set.path, &set.package, &set.package_version)
        }
        let mut same = linked
            .iter()
            .filter(|set| name(set) == name(&self.set))
            .peekable();
        let mut addresses = BTreeSet::new();
        if same.peek().is_some() {
            for set in same {
                addresses.extend(set.slots()?.addresses());
            }
            return Ok(addresses);
        }
        // The descriptor may be in an archive's member that was left out, when the entries are not.
        let sections = match image.dump_section(self.section.trim_end_matches("$b")) {
            Err(crate::Error::NotFound { .. }) => Vec::new(),
            sections => sections?,
        };
        let stride = self.set.stride();
        for section in sections {
            let (start, count) = (
                section.address.unwrap_or_default(),
                section.contents.bytes.len() as u64 / stride,
            );
            addresses.extend((0..count).map(|index| start.wrapping_add(index * stride)));
        }
        Ok(addresses)
    }
}

fn held_overrides(image: &Image) -> Result<Vec<Override>> {
    if image.section_names()?.is_empty() {
        return Err(crate::Error::Unsupported(
            "without section headers its overrides cannot be found; check it before they are removed".to_owned(),
        ));
    }
    Ok(image.notes()?.overrides)
}
