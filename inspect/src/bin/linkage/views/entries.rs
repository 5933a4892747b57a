//! A set's entries.
//!
//! They are decoded twice, first to check and measure them. So memory does not grow with the set, and an error
//! never follows half an answer.

use linkage_inspect::types::{Type, Types};
use linkage_inspect::{Contents, Entry, Kind, Set, Shape, Value};
use serde::ser::{Error, Serialize, SerializeMap, SerializeSeq, Serializer};

use crate::output::outcome::{Failure, remark};
use crate::output::{Columns, Output};

/// A set's entries as a JSON array. All of them are known to decode.
pub struct Json<'a> {
    kind: Kind,
    contents: &'a Contents<'a>,
}

impl<'a> Json<'a> {
    pub fn new(set: &Set, contents: &'a Contents) -> linkage_inspect::Result<Self> {
        contents.entries().try_for_each(|entry| entry.map(drop))?;
        Ok(Self {
            kind: set.kind,
            contents,
        })
    }
}

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        Joined(std::slice::from_ref(self)).serialize(out)
    }
}

/// The entries that several images have of one set, as one array.
pub struct Joined<'a>(pub &'a [Json<'a>]);

impl Serialize for Joined<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut array = out.serialize_seq(None)?;
        for part in self.0 {
            for entry in part.contents.entries() {
                let entry = entry.map_err(S::Error::custom)?;
                match part.kind {
                    Kind::Map => array.serialize_element(&Pair(entry))?,
                    _ => array.serialize_element(&entry.value)?,
                }
            }
        }
        array.end()
    }
}

struct Pair<'a>(Entry<'a>);

impl Serialize for Pair<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut object = out.serialize_map(Some(2))?;
        object.serialize_entry("key", &self.0.key)?;
        object.serialize_entry("value", &self.0.value)?;
        object.end()
    }
}

/// A set's entries as a table. A struct without a summary gets a column for each field.
pub struct Rows<'a> {
    contents: &'a Contents<'a>,
    by_field: bool,
    headings: Vec<String>,
    columns: Columns,
}

impl<'a> Rows<'a> {
    pub fn new(set: &Set, contents: &'a Contents) -> linkage_inspect::Result<Self> {
        let key = match set.kind {
            Kind::Set => None,
            Kind::Map => Some("key"),
            _ => Some("order"),
        };
        let structure = contents.types().and_then(tabular_struct);
        let fields = structure
            .iter()
            .flat_map(|ty| &ty.fields)
            .filter(|field| field.ty.is_some());
        let whole =
            structure
                .is_none()
                .then_some(if set.is_described() { "value" } else { "bytes" });
        let headings = key
            .into_iter()
            .chain(fields.map(|field| &*field.name))
            .chain(whole);
        let mut rows = Self {
            contents,
            by_field: structure.is_some(),
            headings: headings.map(str::to_owned).collect(),
            columns: Columns::default(),
        };
        rows.columns.measure(&rows.headings);
        for entry in contents.entries() {
            rows.columns.measure(&rows.cells(entry?));
        }
        Ok(rows)
    }

    pub fn write(&self, output: &mut Output) -> Result<(), Failure> {
        output.headings(&self.columns, &self.headings)?;
        for entry in self.contents.entries() {
            output.row(&self.columns, &self.cells(entry?))?;
        }
        Ok(())
    }

    fn cells(&self, entry: Entry) -> Vec<String> {
        let mut cells = Vec::from_iter(entry.key.map(ToString::to_string));
        match entry.value {
            Value::Struct(_, fields) if self.by_field => {
                cells.extend(fields.iter().map(|(_, value)| value.to_string()))
            }
            Value::Raw(raw) => cells.push(raw.to_string()),
            value => cells.push(value.to_string()),
        }
        cells
    }
}

/// The struct that an element is or refers to, if it has fields to show and no summary.
fn tabular_struct(types: &Types) -> Option<&Type> {
    let root = &types[Types::ROOT];
    let ty = if root.shape == Shape::Reference {
        &types[root.arguments[0]]
    } else {
        root
    };
    let has_fields = ty.fields.iter().any(|field| field.ty.is_some());
    (ty.shape == Shape::Struct && ty.summary.is_none() && has_fields).then_some(ty)
}

/// Says how to get more than bytes, if that is all there is.
pub fn hint_at_describe(set: &Set) {
    if !set.is_described() {
        let element = linkage_inspect::text::Escaped(&set.element_name);
        remark(
            "hint",
            format_args!(
                "`{element}` has no description; add `#[derive(linkage::Describe)]` to see its fields"
            ),
        );
    }
}
