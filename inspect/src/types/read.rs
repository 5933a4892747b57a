//! Reads type descriptions, and checks them so that decoding can rely on their sizes and parts.

use std::collections::HashMap;
use std::mem::offset_of;

use linkage::format::{self, Shape, TypeRef, flags};

use super::{Field, Type, TypeId, Types, Variant};
use crate::budget::Budget;
use crate::record::Record;
use crate::{Error, Memory, Piece, Result, Summary, limits};

impl Types {
    pub(crate) fn read(memory: &dyn Memory, root: u64) -> Result<Self> {
        let mut reader = Reader {
            memory,
            addresses: vec![root],
            ids: HashMap::from([(root, Self::ROOT)]),
            budget: Budget::new(limits::METADATA),
        };
        let mut types = Self(Vec::new());
        while let Some(&address) = reader.addresses.get(types.0.len()) {
            types.0.push(reader.read_type(address)?);
        }
        match types
            .0
            .iter()
            .find(|ty| !types.is_consistent(ty, memory.abi().word_size as u64))
        {
            Some(ty) => Err(Error::damaged(format!(
                "the description of `{}` contradicts itself",
                ty.name
            ))),
            None => Ok(types),
        }
    }

    fn is_consistent(&self, ty: &Type, word: u64) -> bool {
        let fits = |field: &Field| {
            field
                .offset
                .checked_add(field.size)
                .is_some_and(|end| end <= ty.size)
                && field.ty.is_none_or(|id| self[id].size == field.size)
        };
        let argument_size = match ty.arguments[..] {
            [argument] => Some(self[argument].size),
            _ => None,
        };
        let is_wide = ty.size == 2 * word
            && matches!(&ty.fields[..], [a, b] if a.size == word && b.size == word);
        let has_tag = matches!(&ty.fields[..], [tag] if tag.size <= 16);
        let has_parts = match ty.shape {
            Shape::Unsigned | Shape::Signed => matches!(ty.size, 1 | 2 | 4 | 8 | 16),
            Shape::Float => matches!(ty.size, 4 | 8),
            Shape::Bool => ty.size == 1,
            Shape::Char => ty.size == 4,
            Shape::Str | Shape::CStr => is_wide,
            Shape::Slice => is_wide && argument_size.is_some(),
            Shape::Array => {
                argument_size.and_then(|size| size.checked_mul(ty.length)) == Some(ty.size)
            }
            Shape::Reference => ty.size == word && argument_size.is_some(),
            Shape::Pointer | Shape::Function => ty.size == word,
            Shape::Atomic => argument_size == Some(ty.size),
            Shape::Option => {
                has_tag
                    && matches!(&ty.variants[..], [_, some] if some.fields.len() == 1 && some.fields[0].ty.is_some())
            }
            Shape::Enum => has_tag,
            Shape::Opaque | Shape::Tuple | Shape::Struct | Shape::Enclosing => true,
        };
        has_parts && ty.align.is_power_of_two() && ty.all_fields().all(fits)
    }
}

/// Stands for a type argument that has no description.
fn undescribed() -> Type {
    Type {
        shape: Shape::Opaque,
        name: "_".to_owned(),
        size: 0,
        align: 1,
        is_repr_c: false,
        length: 0,
        arguments: Vec::new(),
        fields: Vec::new(),
        variants: Vec::new(),
        summary: None,
        path_len: 0,
    }
}

/// Numbers each type when it is first mentioned, and reads it later, so that cycles and long chains need no care.
struct Reader<'m> {
    memory: &'m dyn Memory,
    addresses: Vec<u64>,
    ids: HashMap<u64, TypeId>,
    budget: Budget,
}

impl Reader<'_> {
    fn id(&mut self, address: u64) -> TypeId {
        *self.ids.entry(address).or_insert_with(|| {
            self.addresses.push(address);
            TypeId(self.addresses.len() - 1)
        })
    }

    fn read_type(&mut self, address: u64) -> Result<Type> {
        self.budget.spend_bytes(size_of::<Type>() as u64)?;
        if address == 0 {
            return Ok(undescribed());
        }
        if self.memory.is_imported(address) {
            return Err(Error::Unsupported(
                "the description of a type is in another image, such as a Rust dylib; \
                 read the running program with `--pid`"
                    .to_owned(),
            ));
        }
        let record = Record::<format::Type>::read(self.memory, address)?;
        let shape = Shape::from_number(record.word(offset_of!(format::Type, shape)))
            .ok_or_else(|| Error::damaged("a type is of no known shape"))?;
        let fields = record.list(offset_of!(format::Type, fields), &mut self.budget)?;
        let mut fields = self.fields(fields)?;
        let tag_size = fields.first().map_or(0, |tag| tag.size);
        let variants = record.list(offset_of!(format::Type, variants), &mut self.budget)?;
        let variants = variants
            .iter()
            .map(|variant| self.variant(variant, tag_size));
        let mut variants = variants.collect::<Result<Vec<_>>>()?;
        if shape == Shape::Enum {
            variants.sort_by_key(|variant| variant.tag);
        }
        let arguments = match shape {
            Shape::Function => Vec::new(),
            _ => record.list::<TypeRef>(offset_of!(format::Type, arguments), &mut self.budget)?,
        };
        let template = record.text(offset_of!(format::Type, summary), &mut self.budget)?;
        let name = record.text(offset_of!(format::Type, name), &mut self.budget)?;
        let has_path = matches!(shape, Shape::Struct | Shape::Enum | Shape::Enclosing);
        Ok(Type {
            shape,
            path_len: name
                .rfind("::")
                .filter(|_| has_path)
                .map_or(0, |colons| colons + 2),
            name,
            size: record.word(offset_of!(format::Type, size)),
            align: record.word(offset_of!(format::Type, align)),
            is_repr_c: record.word(offset_of!(format::Type, flags)) & flags::REPR_C as u64 != 0,
            length: record.word(offset_of!(format::Type, length)),
            arguments: arguments
                .iter()
                .map(|argument| self.id(argument.word(0)))
                .collect(),
            variants,
            summary: self.summary(&template, &mut fields)?,
            fields,
        })
    }

    fn fields(&mut self, records: Vec<Record<format::Field>>) -> Result<Vec<Field>> {
        let field = |record: &Record<format::Field>| {
            let description = record.word(offset_of!(format::Field, description));
            Ok(Field {
                name: record.text(offset_of!(format::Field, name), &mut self.budget)?,
                offset: record.word(offset_of!(format::Field, offset)),
                size: record.word(offset_of!(format::Field, size)),
                ty: (description != 0).then(|| self.id(description)),
                mentions: 0,
            })
        };
        records.iter().map(field).collect()
    }

    fn variant(&mut self, record: &Record<format::Variant>, tag_size: u64) -> Result<Variant> {
        let mut tag = record.head();
        tag.iter_mut()
            .skip(tag_size as usize)
            .for_each(|byte| *byte = 0);
        let fields = record.list(offset_of!(format::Variant, fields), &mut self.budget)?;
        Ok(Variant {
            name: record.text(offset_of!(format::Variant, name), &mut self.budget)?,
            tag: u128::from_le_bytes(tag),
            fields: self.fields(fields)?,
        })
    }

    fn summary(&mut self, template: &str, fields: &mut [Field]) -> Result<Option<Summary>> {
        if template.is_empty() {
            return Ok(None);
        }
        let malformed = || Error::damaged("a type's summary is malformed");
        self.budget.spend(template.len() as u64)?;
        let summary = Summary::parse(template).ok_or_else(malformed)?;
        for piece in &summary.pieces {
            let Piece::Field(name) = piece else { continue };
            self.budget.spend_bytes(fields.len() as u64)?;
            let field = fields
                .iter_mut()
                .find(|field| field.ty.is_some() && field.name == *name);
            field.ok_or_else(malformed)?.mentions += 1;
        }
        Ok(Some(summary))
    }
}
