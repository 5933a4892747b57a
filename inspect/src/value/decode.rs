//! Turns bytes into a [`Value`], following a description.

use std::borrow::Cow;

use linkage::format::Shape;

use super::{Fields, Pointer, Raw, Strings, Value, scalar};
use crate::budget::Budget;
use crate::memory::{Abi, Memory, require};
use crate::types::{Field, Type, TypeId, Types};
use crate::{Error, Piece, Result, limits};

pub(crate) struct Decoder<'a> {
    memory: &'a dyn Memory,
    abi: Abi,
    types: &'a Types,
    /// The structs and enums that are being decoded, outermost first, with their addresses.
    enclosing: Vec<(TypeId, u64)>,
    depth: u64,
    /// The address of the whole value.
    root: u64,
}

/// The bytes of one value, and where they were read.
#[derive(Clone, Copy)]
struct Place<'b> {
    address: u64,
    bytes: &'b [u8],
}

impl Place<'_> {
    fn field(self, field: &Field) -> Self {
        Self {
            address: self.address.wrapping_add(field.offset),
            bytes: field.of(self.bytes),
        }
    }
}

impl<'a> Decoder<'a> {
    pub fn new(memory: &'a dyn Memory, types: &'a Types) -> Self {
        Self {
            memory,
            abi: memory.abi(),
            types,
            enclosing: Vec::new(),
            depth: 0,
            root: 0,
        }
    }

    /// Decodes a value of the root type.
    pub fn decode(&mut self, address: u64, budget: &mut Budget) -> Result<Value<'a>> {
        self.enclosing.clear();
        (self.depth, self.root) = (0, address);
        self.follow(Types::ROOT, address, budget)
    }

    fn follow(&mut self, id: TypeId, address: u64, budget: &mut Budget) -> Result<Value<'a>> {
        if self.memory.is_imported(address) {
            return self.unfollowed(address, budget);
        }
        let size = self.types[id].size;
        budget.spend_bytes(size)?;
        let bytes = require(self.memory, address, size)?;
        self.value(
            id,
            Place {
                address,
                bytes: &bytes,
            },
            budget,
        )
    }

    fn unfollowed(&self, target: u64, budget: &mut Budget) -> Result<Value<'a>> {
        scalar::pointer(self.memory, target, self.root, budget).map(Value::Pointer)
    }

    fn value(&mut self, id: TypeId, place: Place, budget: &mut Budget) -> Result<Value<'a>> {
        budget.spend(1)?;
        self.depth += 1;
        limits::DEPTH.admit(self.depth)?;
        let ty = &self.types[id];
        let value = match ty.shape {
            Shape::Struct | Shape::Enum => self.nominal(id, place, budget),
            Shape::Enclosing => self.value(self.enclosing_type(ty, budget)?, place, budget),
            Shape::Str | Shape::CStr | Shape::Slice => self.wide_reference(ty, place, budget),
            Shape::Reference => self.follow(ty.arguments[0], self.word(place), budget),
            Shape::Array => self.list(ty.arguments[0], ty.length, place, budget),
            Shape::Atomic => self.value(ty.arguments[0], place, budget),
            Shape::Option => self.option(ty, place, budget),
            Shape::Tuple => self.tuple(ty, place, budget),
            _ => self.leaf(ty, place, budget),
        };
        self.depth -= 1;
        value
    }

    fn word(&self, place: Place) -> u64 {
        self.abi.word_at(place.bytes, 0).unwrap_or_default()
    }

    fn leaf(&self, ty: &Type, place: Place, budget: &mut Budget) -> Result<Value<'a>> {
        let number = || self.abi.integer(place.bytes);
        Ok(match ty.shape {
            Shape::Unsigned => Value::Unsigned(number()),
            Shape::Signed => Value::Signed(scalar::signed(self.abi, place.bytes)),
            Shape::Float if ty.size == 4 => Value::F32(f32::from_bits(number() as u32)),
            Shape::Float => Value::F64(f64::from_bits(number() as u64)),
            Shape::Bool if number() > 1 => return Err(invalid(ty, place)),
            Shape::Bool => Value::Bool(number() == 1),
            Shape::Char => {
                Value::Char(char::from_u32(number() as u32).ok_or_else(|| invalid(ty, place))?)
            }
            // A number cast to a pointer can equal a symbol's link-time address by chance.
            Shape::Pointer if self.memory.pointers(place.address, place.bytes).is_empty() => {
                Value::Pointer(Pointer {
                    address: Some(self.word(place)),
                    symbol: None,
                })
            }
            Shape::Pointer | Shape::Function => self.unfollowed(self.word(place), budget)?,
            _ => {
                budget.spend_bytes(ty.size)?;
                Value::Raw(Raw::resolve(
                    self.memory,
                    place.address,
                    place.bytes.to_vec().into(),
                    Strings::Counted,
                    budget,
                )?)
            }
        })
    }

    fn wide_reference(
        &mut self,
        ty: &Type,
        place: Place,
        budget: &mut Budget,
    ) -> Result<Value<'a>> {
        let (address, len) = scalar::wide_pointer(self.abi, ty, place.bytes);
        match ty.shape {
            _ if self.memory.is_imported(address) => self.unfollowed(address, budget),
            Shape::Str => scalar::text(self.memory, address, len, budget).map(Value::Text),
            Shape::CStr => scalar::c_text(self.memory, address, budget),
            _ => {
                let size = self.types[ty.arguments[0]].size.saturating_mul(len);
                budget.spend_bytes(size)?;
                let bytes = require(self.memory, address, size)?;
                if self.is_byte(ty.arguments[0]) {
                    return Ok(Value::Bytes(bytes));
                }
                self.list(
                    ty.arguments[0],
                    len,
                    Place {
                        address,
                        bytes: &bytes,
                    },
                    budget,
                )
            }
        }
    }

    fn is_byte(&self, id: TypeId) -> bool {
        self.types[id].shape == Shape::Unsigned && self.types[id].size == 1
    }

    fn list(
        &mut self,
        item: TypeId,
        len: u64,
        place: Place,
        budget: &mut Budget,
    ) -> Result<Value<'a>> {
        if self.is_byte(item) {
            budget.spend_bytes(len)?;
            return Ok(Value::Bytes(Cow::Owned(place.bytes.to_vec())));
        }
        let size = self.types[item].size as usize;
        // The items are not allocated in advance: each of many nested lists could claim the whole budget.
        let decode = |index| {
            let address = place.address.wrapping_add((index * size) as u64);
            self.value(
                item,
                Place {
                    address,
                    bytes: &place.bytes[index * size..][..size],
                },
                budget,
            )
        };
        (0..limits::ENTRY.admit(len)?)
            .map(decode)
            .collect::<Result<_>>()
            .map(Value::List)
    }

    fn tuple(&mut self, ty: &'a Type, place: Place, budget: &mut Budget) -> Result<Value<'a>> {
        let fields = self.fields(&ty.fields, place, budget)?;
        Ok(Value::Tuple(
            fields.into_iter().map(|(_, value)| value).collect(),
        ))
    }

    fn tag(&self, ty: &Type, place: Place) -> u128 {
        self.abi.integer(ty.fields[0].of(place.bytes))
    }

    fn option(&mut self, ty: &'a Type, place: Place, budget: &mut Budget) -> Result<Value<'a>> {
        let payload = &ty.variants[1].fields[0];
        let some = payload
            .ty
            .filter(|_| self.tag(ty, place) != ty.variants[0].tag);
        let value = some
            .map(|id| self.value(id, place.field(payload), budget))
            .transpose()?;
        Ok(Value::Option(value.map(Box::new)))
    }

    /// Every cycle passes through a struct or an enum, so this is where they are found.
    fn nominal(&mut self, id: TypeId, place: Place, budget: &mut Budget) -> Result<Value<'a>> {
        if let Some(distance) = self
            .enclosing
            .iter()
            .rev()
            .position(|&outer| outer == (id, place.address))
        {
            return Ok(Value::Cycle(distance + 1));
        }
        let ty = &self.types[id];
        self.enclosing.push((id, place.address));
        let value = match ty.shape {
            Shape::Struct => self.structure(ty, place, budget),
            _ => self.variant(ty, place, budget),
        };
        self.enclosing.pop();
        value
    }

    fn structure(&mut self, ty: &'a Type, place: Place, budget: &mut Budget) -> Result<Value<'a>> {
        if ty.is_cow() {
            return Ok(self.fields(&ty.fields[..1], place, budget)?.remove(0).1);
        }
        budget.spend_bytes(ty.short_name().len() as u64)?;
        for Piece::Text(text) | Piece::Field(text) in
            ty.summary.iter().flat_map(|summary| &summary.pieces)
        {
            budget.spend(1)?;
            budget.spend_bytes((text.len() + ty.fields.len()) as u64)?;
        }
        Ok(Value::Struct(ty, self.fields(&ty.fields, place, budget)?))
    }

    fn variant(&mut self, ty: &'a Type, place: Place, budget: &mut Budget) -> Result<Value<'a>> {
        let tag = self.tag(ty, place);
        let index = ty
            .variants
            .binary_search_by_key(&tag, |variant| variant.tag);
        let variant = &ty.variants[index.map_err(|_| invalid(ty, place))?];
        budget.spend_bytes(variant.name.len() as u64)?;
        Ok(Value::Variant(
            &variant.name,
            self.fields(&variant.fields, place, budget)?,
        ))
    }

    fn fields(
        &mut self,
        fields: &'a [Field],
        place: Place,
        budget: &mut Budget,
    ) -> Result<Fields<'a>> {
        let mut values = Vec::with_capacity(fields.len().min(16));
        for field in fields {
            let Some(id) = field.ty else {
                budget.spend(1)?;
                continue;
            };
            budget.spend_bytes(field.name.len() as u64)?;
            let before = budget.spent();
            values.push((&*field.name, self.value(id, place.field(field), budget)?));
            // A summary prints a field once for each mention, so each mention is charged. Otherwise nested
            // summaries could multiply the output at every level and stay within the budget.
            budget.spend((budget.spent() - before) * field.mentions.saturating_sub(1))?;
        }
        Ok(values)
    }

    fn enclosing_type(&self, stand_in: &Type, budget: &mut Budget) -> Result<TypeId> {
        for &(id, _) in self
            .enclosing
            .iter()
            .rev()
            .filter(|(id, _)| self.types[*id].size == stand_in.size)
        {
            budget.spend_bytes(stand_in.name.len() as u64)?;
            if self.types[id].name == stand_in.name {
                return Ok(id);
            }
        }
        Err(Error::damaged(format!(
            "`{}` does not enclose the type that says so",
            stand_in.name
        )))
    }
}

fn invalid(ty: &Type, place: Place) -> Error {
    Error::damaged(format!(
        "the value at {:#x} is not a valid `{}`",
        place.address, ty.name
    ))
}
