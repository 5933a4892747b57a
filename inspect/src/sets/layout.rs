//! Where a type's fields and padding lie.

use std::cmp::Reverse;
use std::collections::HashSet;

use linkage::format::Shape;

use crate::budget::Budget;
use crate::types::{Field, Type, TypeId, Types};
use crate::{Memory, Result, Set, limits};

/// The layout of one type.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    /// Its name with arguments, and without module paths.
    pub name: String,
    /// Its size.
    pub size: u64,
    /// Its alignment.
    pub align: u64,
    /// Whether it is `repr(C)`.
    pub is_repr_c: bool,
    /// What covers its bytes, by rising offset. Empty unless it is a struct or a tuple.
    pub spans: Vec<Span>,
    /// The same for each variant of an enum, by name.
    pub variants: Vec<(String, Vec<Span>)>,
    /// An order of a `repr(C)` struct's fields that would make it smaller.
    pub reordering: Option<Reordering>,
}

/// A run of a type's bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    /// Where it starts.
    pub offset: u64,
    /// Its size.
    pub size: u64,
    /// What is there.
    pub content: Content,
}

/// What a [`Span`] holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    /// A field.
    Field {
        /// Its name or index.
        name: String,
        /// Its type's name.
        ty: String,
    },
    /// A field with `#[describe(skip)]`.
    Skipped,
    /// An enum's tag.
    Tag,
    /// Nothing.
    Padding,
}

/// A better order of fields.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Reordering {
    /// The size that the struct would have.
    pub size: u64,
    /// The names of the fields. A skipped one is `#N`, the N-th as written, counting from 1.
    pub fields: Vec<String>,
}

impl Layout {
    /// The layout of the set's element, then those of the structs and enums that it leads to.
    ///
    /// Of an element without a description, only the size and alignment are known.
    pub fn of_set(memory: &dyn Memory, set: &Set) -> Result<Vec<Self>> {
        match set.element_types(memory)? {
            Some(types) => Self::all(&types),
            None => Ok(vec![Self {
                name: set.element_name.clone(),
                size: set.element_size,
                align: set.element_align,
                ..Self::default()
            }]),
        }
    }

    fn all(types: &Types) -> Result<Vec<Self>> {
        let mut budget = Budget::new(limits::METADATA);
        let mut layouts = Vec::new();
        // A generic type's description may be in the binary more than once.
        let mut seen = HashSet::new();
        for id in types.ids() {
            let is_nominal = matches!(types[id].shape, Shape::Struct | Shape::Enum);
            if id == Types::ROOT || is_nominal {
                let layout = Self::of(types, id, &mut budget)?;
                if seen.insert((&types[id].name, layout.name.clone(), layout.size)) {
                    layouts.push(layout);
                }
            }
        }
        Ok(layouts)
    }

    fn of(types: &Types, id: TypeId, budget: &mut Budget) -> Result<Self> {
        let ty = &types[id];
        let mut layout = Self {
            name: types.name(id),
            size: ty.size,
            align: ty.align,
            is_repr_c: ty.is_repr_c,
            reordering: reordering(types, ty),
            ..Self::default()
        };
        match ty.shape {
            Shape::Struct | Shape::Tuple => {
                layout.spans = pad(spans(types, &ty.fields, budget)?, ty.size)
            }
            Shape::Enum => {
                let tag = Span {
                    offset: ty.fields[0].offset,
                    size: ty.fields[0].size,
                    content: Content::Tag,
                };
                for variant in &ty.variants {
                    let mut spans = spans(types, &variant.fields, budget)?;
                    spans.insert(0, tag.clone());
                    layout
                        .variants
                        .push((variant.name.clone(), pad(spans, ty.size)));
                }
            }
            _ => {}
        }
        Ok(layout)
    }
}

fn spans(types: &Types, fields: &[Field], budget: &mut Budget) -> Result<Vec<Span>> {
    let span = |field: &Field| {
        let content = match field.ty.map(|id| types.name(id)) {
            Some(ty) => {
                budget.spend_bytes(ty.len() as u64)?;
                Content::Field {
                    name: field.name.clone(),
                    ty,
                }
            }
            None => Content::Skipped,
        };
        Ok(Span {
            offset: field.offset,
            size: field.size,
            content,
        })
    };
    fields.iter().map(span).collect()
}

/// Sorts `spans`, and fills the gaps up to `size`.
fn pad(mut spans: Vec<Span>, size: u64) -> Vec<Span> {
    let gap = |offset: u64, end: u64| {
        (offset < end).then(|| Span {
            offset,
            size: end - offset,
            content: Content::Padding,
        })
    };
    spans.sort_by_key(|span| (span.offset, span.size));
    let mut padded = Vec::new();
    let mut end = 0;
    for span in spans {
        padded.extend(gap(end, span.offset));
        end = end.max(span.offset + span.size);
        padded.push(span);
    }
    padded.extend(gap(end, size));
    padded
}

/// A size is a multiple of its alignment, so falling alignment leaves no gaps, and nothing can be smaller.
fn reordering(types: &Types, ty: &Type) -> Option<Reordering> {
    if ty.shape != Shape::Struct || !ty.is_repr_c {
        return None;
    }
    let used = ty
        .fields
        .iter()
        .try_fold(0_u64, |sum, field| sum.checked_add(field.size))?;
    let size = used
        .checked_next_multiple_of(ty.align)
        .filter(|&size| size < ty.size)?;
    // A field with `#[describe(skip)]` has no recorded alignment, so it is given the greatest power
    // of two that divides its size.
    let align_bits = |field: &Field| {
        field
            .ty
            .map_or(field.size, |id| types[id].align)
            .trailing_zeros()
    };
    let mut fields: Vec<_> = ty.fields.iter().zip(1..).collect();
    fields.sort_by_key(|(field, _)| Reverse(align_bits(field).min(ty.align.trailing_zeros())));
    let name = |(field, number): (&Field, u32)| {
        field
            .ty
            .map_or_else(|| format!("#{number}"), |_| field.name.clone())
    };
    Some(Reordering {
        size,
        fields: fields.into_iter().map(name).collect(),
    })
}
