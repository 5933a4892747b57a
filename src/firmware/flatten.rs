//! Copies a descriptor, and all that it leads to, into one run of bytes in which offsets stand for addresses.
//! It runs only at compile time.

use core::mem::offset_of;
use core::ptr;

use crate::format::unloaded::DESCRIPTOR;
use crate::format::{
    Descriptor, Field, List, RegistryDescriptor, RegistryTag, Shape, Text, Type, TypeRef, Variant,
};

/// An element whose description has more types is left without one.
const MOST_TYPES: usize = 1024;

const WORD: usize = size_of::<usize>();

/// How many bytes [`flatten`] gives.
pub const fn flat_len(descriptor: &Descriptor, tag: RegistryTag) -> usize {
    Writer::<0>::all(descriptor, tag).len
}

/// The bytes of `descriptor`, with the `tag` that follows it if it has one.
pub const fn flatten<const LEN: usize>(descriptor: &Descriptor, tag: RegistryTag) -> [u8; LEN] {
    Writer::all(descriptor, tag).bytes
}

/// With a `LEN` of 0 it only counts.
struct Writer<const LEN: usize> {
    bytes: [u8; LEN],
    len: usize,
    /// Each type that has been given room, and where. A queue spares rustc's short stack.
    types: [(*const Type, usize); MOST_TYPES],
    type_count: usize,
    /// A hash table of the types that can be recognised: each one's place in `types`, counted from 1.
    known: [u16; 2 * MOST_TYPES],
}

/// The offset of each field that is named, and its value in `$record`.
macro_rules! words {
    ($record:ident: $ty:ty, $($($field:ident).+),*) => {
        &[$((offset_of!($ty, $($field).+), $record.$($field).+ as usize)),*]
    };
}

impl<const LEN: usize> Writer<LEN> {
    const fn all(descriptor: &Descriptor, tag: RegistryTag) -> Self {
        // Only counting can show whether the types fit.
        let mut trial = Writer::<0>::new();
        trial.descriptor(descriptor, descriptor.element, tag);
        let element = match trial.type_count <= MOST_TYPES {
            true => descriptor.element,
            false => TypeRef::NONE,
        };
        let mut writer = Self::new();
        writer.descriptor(descriptor, element, tag);
        writer
    }

    const fn new() -> Self {
        Self {
            bytes: [0; LEN],
            len: DESCRIPTOR,
            types: [(ptr::null(), 0); MOST_TYPES],
            type_count: 0,
            known: [0; _],
        }
    }

    const fn reserve(&mut self, size: usize) -> usize {
        let start = self.len;
        self.len += size.next_multiple_of(WORD);
        start
    }

    const fn put(&mut self, at: usize, bytes: &[u8]) {
        if LEN != 0 {
            let room = self.bytes.split_at_mut(at).1.split_at_mut(bytes.len()).0;
            room.copy_from_slice(bytes);
        }
    }

    const fn put_words(&mut self, record: usize, mut words: &[(usize, usize)]) {
        while let [(offset, word), rest @ ..] = words
            && LEN != 0
        {
            self.put(record + *offset, &word.to_ne_bytes());
            words = rest;
        }
    }

    /// Makes room for the items of a list, points the list at `at` there, and gives that offset.
    const fn list<T>(&mut self, at: usize, items: &[T]) -> usize {
        let start = self.reserve(size_of_val(items));
        self.put_words(at, &[(0, start), (WORD, items.len())]);
        start
    }

    const fn text(&mut self, at: usize, text: &Text) {
        let start = self.list(at, items(text));
        self.put(start, items(text));
    }

    const fn descriptor(&mut self, set: &Descriptor, element: TypeRef, tag: RegistryTag) {
        let at = self.reserve(size_of::<RegistryDescriptor>());
        self.put(at, &set.magic);
        self.put(at + offset_of!(Descriptor, version), &[set.version]);
        self.put(at + offset_of!(RegistryDescriptor, tag), &tag);
        self.put_words(at, &[(offset_of!(Descriptor, this), at)]);
        self.put_words(
            at,
            words!(set: Descriptor, kind, element_size, element_align),
        );
        self.put_words(
            at,
            words!(set: Descriptor, record.size, record.key, record.value),
        );
        self.text(at + offset_of!(Descriptor, path), &set.path);
        self.text(at + offset_of!(Descriptor, package), &set.package);
        self.text(
            at + offset_of!(Descriptor, package_version),
            &set.package_version,
        );
        self.text(at + offset_of!(Descriptor, element_name), &set.element_name);
        self.refer(at + offset_of!(Descriptor, element), element);
        self.refer(at + offset_of!(Descriptor, key), set.key);

        let mut written = 0;
        while written < self.type_count && self.type_count <= MOST_TYPES {
            let (ty, at) = self.types[written];
            // SAFETY: it came from a `TypeRef` that is not null.
            self.ty(at, unsafe { &*ty });
            written += 1;
        }
    }

    /// Points the word at `at` to `description`, which is written later.
    const fn refer(&mut self, at: usize, description: TypeRef) {
        // SAFETY: a description is a constant.
        let Some(ty) = (unsafe { description.0.as_ref() }) else {
            return;
        };
        let is_recognisable = is_recognisable(ty);
        let mut slot = (ty.identity / 2 + ty.name.len + 8 * ty.shape as usize) % self.known.len();
        while is_recognisable && self.known[slot] != 0 {
            let (known, start) = self.types[self.known[slot] as usize - 1];
            // SAFETY: it came from a `TypeRef` that is not null.
            if are_same(unsafe { &*known }, ty) {
                return self.put_words(at, &[(0, start)]);
            }
            slot = (slot + 1) % self.known.len();
        }
        let start = self.reserve(offset_of!(Type, identity));
        if self.type_count < MOST_TYPES {
            self.types[self.type_count] = (ty, start);
            if is_recognisable {
                self.known[slot] = self.type_count as u16 + 1;
            }
        }
        self.type_count += 1;
        self.put_words(at, &[(0, start)]);
    }

    const fn ty(&mut self, at: usize, ty: &Type) {
        self.put_words(at, words!(ty: Type, shape, size, align, flags, length));
        self.text(at + offset_of!(Type, name), &ty.name);
        self.text(at + offset_of!(Type, summary), &ty.summary);
        self.fields(at + offset_of!(Type, fields), items(&ty.fields));

        // Only a host that compares its plugins needs a function's parameters.
        let mut arguments = match ty.shape {
            Shape::Function => &[],
            _ => items(&ty.arguments),
        };
        let mut place = self.list(at + offset_of!(Type, arguments), arguments);
        while let [argument, rest @ ..] = arguments {
            self.refer(place, *argument);
            (arguments, place) = (rest, place + WORD);
        }

        let mut variants = items(&ty.variants);
        let mut place = self.list(at + offset_of!(Type, variants), variants);
        while let [variant, rest @ ..] = variants {
            self.put(place, &variant.tag);
            self.text(place + offset_of!(Variant, name), &variant.name);
            self.fields(place + offset_of!(Variant, fields), items(&variant.fields));
            (variants, place) = (rest, place + size_of::<Variant>());
        }
    }

    const fn fields(&mut self, at: usize, mut fields: &[Field]) {
        let mut place = self.list(at, fields);
        while let [field, rest @ ..] = fields {
            self.put_words(place, words!(field: Field, offset, size));
            self.text(place + offset_of!(Field, name), &field.name);
            self.refer(place + offset_of!(Field, description), field.description);
            (fields, place) = (rest, place + size_of::<Field>());
        }
    }
}

const fn items<T>(list: &List<T>) -> &'static [T] {
    // SAFETY: every list in a description is a constant.
    unsafe { list.items() }
}

/// Whether it has an identity, or no parts. Every cycle of types passes through one that has an identity.
const fn is_recognisable(ty: &Type) -> bool {
    ty.identity != 0 || ty.arguments.len == 0 && ty.fields.len == 0 && ty.variants.len == 0
}

const fn are_same(one: &Type, other: &Type) -> bool {
    one.identity == other.identity
        && one.shape as usize == other.shape as usize
        && (one.size == other.size && one.align == other.align && one.flags == other.flags)
        && are_equal(&one.name, &other.name)
}

/// From the end, since paths start alike.
const fn are_equal(one: &Text, other: &Text) -> bool {
    let (mut one, mut other) = (items(one), items(other));
    while let ([rest @ .., last], [other_rest @ .., other_last]) = (one, other)
        && *last == *other_last
    {
        (one, other) = (rest, other_rest);
    }
    one.is_empty() && other.is_empty()
}
