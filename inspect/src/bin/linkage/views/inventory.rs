//! What an image holds: sets, init and fini functions, and weak defaults.

use std::io::{self, Write};

use linkage_inspect::{
    Catalog, Definition, Error, Kind, Memory, Replaceable, Result, Routine, Set,
};
use serde::Serialize;

use crate::output::outcome::remark;
use crate::output::{Output, Table};

pub struct Inventory<'a> {
    sets: &'a [Set],
    /// `None` if only the running program knows.
    init: Option<Vec<Routine>>,
    fini: Option<Vec<Routine>>,
    replaceables: Vec<Replaceable>,
}

impl<'a> Inventory<'a> {
    pub fn new(
        memory: &dyn Memory,
        catalog: &'a Catalog,
        replaceables: Vec<Replaceable>,
    ) -> Result<Self> {
        let known = |routines| match routines {
            Err(Error::FilledAtRunTime(_)) => Ok(None),
            other => other.map(Some),
        };
        Ok(Self {
            sets: catalog.sets(),
            init: known(catalog.init(memory))?,
            fini: known(catalog.fini(memory))?,
            replaceables,
        })
    }

    pub fn is_empty(&self) -> bool {
        let has_none = |routines: &Option<Vec<_>>| routines.as_ref().is_some_and(Vec::is_empty);
        self.sets.is_empty()
            && has_none(&self.init)
            && has_none(&self.fini)
            && self.replaceables.is_empty()
    }

    /// Says why any count or list is missing.
    pub fn remark_on_gaps(&self) {
        let mut is_portable = self.init.is_none() || self.fini.is_none();
        for set in self.sets {
            match set.count() {
                Ok(_) => {}
                Err(Error::FilledAtRunTime(_)) => is_portable = true,
                Err(error) => remark("warning", error),
            }
        }
        if is_portable {
            remark(
                "note",
                Error::FilledAtRunTime("entries, init and fini functions".to_owned()),
            );
        }
    }

    /// `image` names one of a process's images.
    pub fn json(&self, image: Option<String>) -> impl Serialize {
        let [init, fini] = [&self.init, &self.fini]
            .map(|routines| Some(routines.as_ref()?.iter().map(RoutineJson::from).collect()));
        Json {
            image,
            sets: self.sets.iter().map(SetJson::from).collect(),
            init,
            fini,
            weak: self.replaceables.iter().map(WeakJson::from).collect(),
        }
    }

    pub fn write(&self, output: &mut Output) -> io::Result<()> {
        let replaceables = |vectors| {
            self.replaceables
                .iter()
                .filter(move |each| each.is_vector == vectors)
        };
        let tables = [
            table(
                ["set", "kind", "entries", "element", "package"],
                self.sets.iter().map(set_row),
            ),
            table(
                ["init", "priority", "source", "after"],
                self.init.iter().flatten().map(routine_row),
            ),
            table(
                ["fini", "priority", "source", ""],
                self.fini.iter().flatten().map(routine_row),
            ),
            table(
                ["weak default", "overridden by"],
                replaceables(false).map(replaceable_row),
            ),
            table(
                ["vector", "handled by"],
                replaceables(true).map(replaceable_row),
            ),
        ];
        for (index, table) in tables.iter().flatten().enumerate() {
            if index > 0 {
                writeln!(output)?;
            }
            output.table(table)?;
        }
        Ok(())
    }
}

/// `None` if there are no rows. A last column that is empty throughout loses its heading.
fn table<const N: usize>(
    mut headings: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> Option<Table> {
    let rows: Vec<_> = rows.collect();
    if rows.iter().all(|row| row[N - 1].is_empty()) {
        headings[N - 1] = "";
    }
    let mut table = (!rows.is_empty()).then(|| Table::new(headings))?;
    rows.into_iter().for_each(|row| table.row(row));
    Some(table)
}

fn kind_name(set: &Set) -> &'static str {
    match set.kind {
        Kind::OrderedSet => "OrderedSet",
        Kind::Map => "Map",
        _ => "Set",
    }
}

fn set_row(set: &Set) -> [String; 5] {
    [
        set.path.clone(),
        kind_name(set).to_owned(),
        set.count()
            .map_or("?".to_owned(), |count| count.to_string()),
        set.element_name.clone(),
        format!("{} {}", set.package, set.package_version),
    ]
}

fn routine_row(routine: &Routine) -> [String; 4] {
    [
        routine.path.clone(),
        match routine.priority {
            Routine::LATE => "late".to_owned(),
            number => number.to_string(),
        },
        routine.location.clone(),
        routine.after.join(", "),
    ]
}

fn replaceable_row(replaceable: &Replaceable) -> [String; 2] {
    let chosen = match &replaceable.chosen {
        Definition::Default => "-".to_owned(),
        Definition::Override(path) => path.clone(),
        Definition::Conflict(paths) => format!("one of {}, which conflict", paths.join(" and ")),
        Definition::Foreign => format!("another definition of `{}`", replaceable.symbol),
        Definition::Unknown => "nothing in Rust (the file is stripped)".to_owned(),
    };
    [replaceable.path.clone(), chosen]
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    image: Option<String>,
    sets: Vec<SetJson<'a>>,
    init: Option<Vec<RoutineJson<'a>>>,
    fini: Option<Vec<RoutineJson<'a>>>,
    weak: Vec<WeakJson<'a>>,
}

#[derive(Serialize)]
struct SetJson<'a> {
    path: &'a str,
    kind: &'a str,
    entries: Option<u64>,
    element: &'a str,
    size: u64,
    align: u64,
    described: bool,
    package: &'a str,
    version: &'a str,
}

impl<'a> From<&'a Set> for SetJson<'a> {
    fn from(set: &'a Set) -> Self {
        Self {
            path: &set.path,
            kind: kind_name(set),
            entries: set.count().ok(),
            element: &set.element_name,
            size: set.element_size,
            align: set.element_align,
            described: set.is_described(),
            package: &set.package,
            version: &set.package_version,
        }
    }
}

#[derive(Serialize)]
struct RoutineJson<'a> {
    path: &'a str,
    priority: u32,
    after: &'a [String],
    package: &'a str,
    source: &'a str,
}

impl<'a> From<&'a Routine> for RoutineJson<'a> {
    fn from(routine: &'a Routine) -> Self {
        Self {
            path: &routine.path,
            priority: routine.priority,
            after: &routine.after,
            package: &routine.package,
            source: &routine.location,
        }
    }
}

#[derive(Serialize)]
struct WeakJson<'a> {
    path: &'a str,
    symbol: &'a str,
    vector: bool,
    definition: &'a str,
    overridden_by: Option<&'a str>,
}

impl<'a> From<&'a Replaceable> for WeakJson<'a> {
    fn from(replaceable: &'a Replaceable) -> Self {
        let (definition, overridden_by) = match &replaceable.chosen {
            Definition::Default => ("default", None),
            Definition::Override(path) => ("override", Some(&**path)),
            Definition::Conflict(_) => ("conflict", None),
            Definition::Foreign => ("foreign", None),
            Definition::Unknown => ("unknown", None),
        };
        Self {
            path: &replaceable.path,
            symbol: &replaceable.symbol,
            vector: replaceable.is_vector,
            definition,
            overridden_by,
        }
    }
}
