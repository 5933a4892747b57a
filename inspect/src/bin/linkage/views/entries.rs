//! A set's entries.
//!
//! They are checked and measured before any is printed, so that an error never follows half an answer. A table is
//! kept meanwhile if it is small; otherwise they are decoded again, so that memory does not grow with the set.

use linkage_inspect::text::Escaped;
use linkage_inspect::types::{Type, Types};
use linkage_inspect::{Contents, Entry, Key, Kind, Origin, Set, Shape, Value};
use serde::ser::{Error, SerializeSeq};
use serde::{Serialize, Serializer};

use crate::output::outcome::{Failure, remark};
use crate::output::{Columns, Output};

/// The most bytes of a table to keep.
const LARGEST_KEPT: usize = 16 << 20;

/// How entries are printed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// A struct without a summary gets a column for each field.
    Table,
    Json {
        with_origins: bool,
    },
}

/// A set's entries, all of which are known to decode.
pub struct Checked<'a> {
    set: &'a Set,
    contents: &'a Contents<'a>,
    form: Form,
    /// The struct whose fields are the columns.
    structure: Option<&'a Type>,
    has_origins: bool,
    has_trait_objects: bool,
    columns: Columns,
    /// The cells, each with a line feed after it. They hold none, as values are shown escaped.
    kept: Option<String>,
}

impl<'a> Checked<'a> {
    pub fn new(set: &'a Set, contents: &'a Contents, form: Form) -> linkage_inspect::Result<Self> {
        let wants_origins = form
            != Form::Json {
                with_origins: false,
            };
        let mut this = Self {
            set,
            contents,
            form,
            structure: contents.types().and_then(tabular_struct),
            has_origins: wants_origins
                && (0..contents.entries().len()).any(|index| contents.origin(index).is_some()),
            has_trait_objects: names_trait_object(set),
            columns: Columns::default(),
            kept: Some(String::new()),
        };
        for entry in contents.entries() {
            let entry = entry?;
            this.has_trait_objects |= is_trait_object(&entry.value);
            if form == Form::Table {
                let cells = this.cells(entry);
                this.columns.measure(&cells);
                this.kept.take_if(|kept| kept.len() > LARGEST_KEPT);
                if let Some(kept) = &mut this.kept {
                    kept.extend(cells.iter().flat_map(|cell| [cell, "\n"]));
                }
            }
        }
        // The origins come last, so their width does not matter.
        this.columns.measure(&this.headings());
        Ok(this)
    }

    /// Says how to see more, if the file holds less than it could.
    pub fn remark_on_gaps(&self) {
        if !self.has_trait_objects {
            hint_at_describe(self.set);
        }
        let wants_origins = self.form
            != Form::Json {
                with_origins: false,
            };
        if wants_origins && !self.has_origins && self.contents.entries().len() > 0 {
            remark(
                "note",
                "the file has no symbols for these entries, so it does not say where they came from",
            );
        }
    }

    pub fn write_table(&self, output: &mut Output) -> Result<(), Failure> {
        let headings = self.headings();
        output.headings(&self.columns, &headings)?;
        let mut kept = self.kept.as_ref().map(|kept| kept.split('\n'));
        let mut entries = self.contents.entries();
        for index in 0..entries.len() {
            let mut cells: Vec<_> = match &mut kept {
                Some(kept) => kept
                    .take(headings.len() - usize::from(self.has_origins))
                    .map(str::to_owned)
                    .collect(),
                None => entries
                    .next()
                    .transpose()?
                    .map_or_else(Vec::new, |entry| self.cells(entry)),
            };
            cells.extend(self.contents.origin(index).map(|origin| origin.to_string()));
            output.row(&self.columns, &cells)?;
        }
        Ok(())
    }

    fn headings(&self) -> Vec<String> {
        let key = match self.set.kind {
            Kind::Set => None,
            Kind::Map => Some("key"),
            _ => Some("order"),
        };
        let value = match self.structure {
            Some(ty) => ty
                .fields
                .iter()
                .filter(|field| field.ty.is_some())
                .map(|field| &*field.name)
                .collect(),
            None if self.set.is_described() || self.has_trait_objects => vec!["value"],
            None => vec!["bytes"],
        };
        let all = key
            .into_iter()
            .chain(value)
            .chain(self.has_origins.then_some("origin"));
        all.map(str::to_owned).collect()
    }

    fn cells(&self, entry: Entry) -> Vec<String> {
        let mut cells = Vec::from_iter(entry.key.map(ToString::to_string));
        let width = cells.len()
            + self.structure.map_or(1, |ty| {
                ty.fields.iter().filter(|field| field.ty.is_some()).count()
            });
        match entry.value {
            Value::Struct(_, fields) if self.structure.is_some() => {
                cells.extend(fields.iter().map(|(_, value)| value.to_string()))
            }
            Value::Raw(raw) => cells.push(raw.to_string()),
            value => cells.push(value.to_string()),
        }
        // A reference into another image is one cell, however many fields its struct has.
        cells.resize(width, String::new());
        cells
    }
}

/// The entries that one or more images have of a set, as one array.
pub struct Json<'a>(pub &'a [Checked<'a>]);

/// An entry that is more than its value.
#[derive(Serialize)]
struct Object<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<&'a Key<'a>>,
    value: Value<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    origin: Option<Option<Origin>>,
}

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut array = out.serialize_seq(None)?;
        for Checked {
            set,
            contents,
            form,
            ..
        } in self.0
        {
            for (index, entry) in contents.entries().enumerate() {
                let Entry { key, value } = entry.map_err(S::Error::custom)?;
                let key = key.filter(|_| set.kind == Kind::Map);
                let origin =
                    (*form == Form::Json { with_origins: true }).then(|| contents.origin(index));
                match (key, &origin) {
                    (None, None) => array.serialize_element(&value)?,
                    _ => array.serialize_element(&Object { key, value, origin })?,
                }
            }
        }
        array.end()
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

fn names_trait_object(set: &Set) -> bool {
    set.element_name
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .any(|word| word == "dyn")
}

/// This finds one behind a type alias too.
fn is_trait_object(value: &Value) -> bool {
    let Value::Raw(raw) = value else { return false };
    raw.pointers
        .last()
        .is_some_and(|last| last.concrete_type.is_some() && raw.bytes.len() == 2 * last.size)
}

/// Says how to get more than bytes, if that is all there is. Nothing can describe a trait object.
pub fn hint_at_describe(set: &Set) {
    if !set.is_described() && !names_trait_object(set) {
        let element = Escaped(&set.element_name);
        remark(
            "hint",
            format_args!(
                "`{element}` has no description; add `#[derive(linkage::Describe)]` to see its fields"
            ),
        );
    }
}
