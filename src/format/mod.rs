//! The records that a program carries for readers outside it. `docs/format.md` specifies them.
//!
//! The writer and the readers share these definitions. Every record is a run of pointer-sized words,
//! in some after a head of [`HEAD`] bytes, so a reader finds a field's place on any target from its
//! place on its own.

mod types;
pub mod unloaded;

pub use types::{Field, Shape, Type, TypeRef, Variant, flags};

use core::ffi::CStr;
use core::ptr;
use core::sync::atomic::AtomicPtr;

/// The version of the format that has all but the registries named by a type.
pub const VERSION: u8 = 1;
/// The version that adds [`RegistryDescriptor`]. Only those descriptors carry it.
pub const REGISTRY_VERSION: u8 = 2;
/// The size of the fixed part that some records start with.
pub const HEAD: usize = 16;
/// The first bytes of every [`Descriptor`], in every version.
pub const MAGIC: [u8; HEAD - 1] = *b"\xd1linkage:set\x9a\x17\xe4";

/// The ELF section of text notes: weak defaults, overrides and summaries.
pub const ELF_NOTES: &str = ".linkage.notes";
/// The PE section of text notes.
pub const COFF_NOTES: &str = ".lknotes";
/// The Mach-O section of text notes, in `__DATA`.
pub const MACHO_NOTES: &str = "__linkage_notes";
/// The first field of a text note, which holds the format's version.
pub const NOTE_PREFIX: &str = "linkage1";
/// The identity, and the symbol, of the handler for vectors that have none.
pub const DEFAULT_HANDLER: &str = "LINKAGE_DEFAULT_HANDLER";

/// The owner of the ELF notes that lead to [`Presence`] records.
pub const ELF_PRESENCE_OWNER: &CStr = c"linkage";
/// The PE section of pointers to [`Presence`] records.
pub const COFF_PRESENCES: &str = ".lksets";
/// The Mach-O section of such pointers, in `__DATA`.
pub const MACHO_PRESENCES: &CStr = c"__linkage_sets";

/// An address and a count, in that order.
#[repr(C)]
pub struct List<T> {
    /// The first item.
    pub start: *const T,
    /// How many items there are.
    pub len: usize,
}

impl<T> List<T> {
    /// Points at `items`.
    pub const fn new(items: &'static [T]) -> Self {
        Self {
            start: items.as_ptr(),
            len: items.len(),
        }
    }

    /// The items.
    ///
    /// # Safety
    /// The list was made by [`List::new`] in an image that stays loaded.
    pub const unsafe fn items(&self) -> &'static [T] {
        // SAFETY: `new` took both parts from one static slice.
        unsafe { core::slice::from_raw_parts(self.start, self.len) }
    }
}

/// UTF-8 text.
pub type Text = List<u8>;

impl Text {
    /// Points at `text`.
    pub const fn of(text: &'static str) -> Self {
        Self::new(text.as_bytes())
    }
}

// A `&str` is laid out as a `Text` is, so that code which rustc interprets for every entry and every set may
// transmute one. That takes a tenth of the time of `Text::of`. Any other layout fails the build here.
// SAFETY: this runs at compile time.
const _: () = assert!(unsafe { core::mem::transmute::<&str, Text>("abc") }.len == 3);

/// Gives an enum of the format a constructor for numbers read from a binary.
macro_rules! numbered {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $number:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(usize)]
        pub enum $name { $($(#[$variant_doc])* $variant = $number,)* }

        impl $name {
            /// The variant that `number` stands for.
            pub const fn from_number(number: u64) -> Option<Self> {
                match number {
                    $($number => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}
use numbered;

numbered! {
    /// What a descriptor's section holds.
    Kind {
        /// The elements themselves.
        Set = 1,
        /// Records with an `i32` order as their key.
        OrderedSet = 2,
        /// Records.
        Map = 3,
        /// Records of [`Routine`]s that run at load, with the priority as their key.
        Init = 4,
        /// The same for those that run at exit.
        Fini = 5,
    }
}

/// Where the linker put a set. `start` is null if the portable back end fills the set at run time.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Bounds {
    /// The first byte.
    pub start: *const u8,
    /// One past the last byte.
    pub stop: *const u8,
    /// ELF: an empty entry. It lies outside the bounds only if the linker split the section in two.
    pub marker: *const u8,
    /// ELF: the first byte of a split section's read-only half. On bare metal, that of a set which a linker
    /// script has sorted into a section of its own choice.
    pub half_start: *const u8,
    /// ELF: one past that half's last byte.
    pub half_stop: *const u8,
    /// MSVC: the first of a run of bytes that has one 1 for each entry.
    pub tally_start: *const u8,
    /// MSVC: one past the last of them.
    pub tally_stop: *const u8,
    /// Null, or a word in which the program remembers the outcome of a slow first read.
    pub cache: *const AtomicPtr<u8>,
}

impl Bounds {
    /// The bounds of a set that no linker collects.
    pub const NONE: Self = {
        let null = ptr::null();
        Self::new(null, null, null, null, null)
    };

    /// The first five fields, from symbols that have no size.
    pub const fn of_symbols([start, stop, marker, half_start, half_stop]: [*const (); 5]) -> Self {
        Self::new(
            start as _,
            stop as _,
            marker as _,
            half_start as _,
            half_stop as _,
        )
    }

    /// Bounds that have no tally and no cache.
    #[inline(always)]
    pub const fn new(
        start: *const u8,
        stop: *const u8,
        marker: *const u8,
        half_start: *const u8,
        half_stop: *const u8,
    ) -> Self {
        Self {
            start,
            stop,
            marker,
            half_start,
            half_stop,
            tally_start: ptr::null(),
            tally_stop: ptr::null(),
            cache: ptr::null(),
        }
    }
}

/// Where the parts of a record lie. All zero for a plain set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct RecordLayout {
    /// The distance from one record to the next.
    pub size: usize,
    /// The offset of the key.
    pub key: usize,
    /// The offset of the pointer to the element.
    pub value: usize,
    /// The offset of the [`Origin`].
    pub origin: usize,
}

impl RecordLayout {
    /// The layout for a set that has no records.
    pub const NONE: Self = Self {
        size: 0,
        key: 0,
        value: 0,
        origin: 0,
    };
}

/// Describes one set. Readers find it by its head, and trust it if `this` is its own address.
#[repr(C)]
pub struct Descriptor {
    /// [`MAGIC`].
    pub magic: [u8; HEAD - 1],
    /// [`VERSION`].
    pub version: u8,
    /// The descriptor's own address. Later versions keep the record the same up to here.
    pub this: *const Descriptor,
    /// What the section holds.
    pub kind: Kind,
    /// The set's module path and name.
    pub path: Text,
    /// The package that declares it.
    pub package: Text,
    /// That package's version.
    pub package_version: Text,
    /// Equal in two images only if one compiler built both.
    pub compiler: Text,
    /// The element type, as the declaration spells it.
    pub element_name: Text,
    /// The element's size.
    pub element_size: usize,
    /// The element's alignment.
    pub element_align: usize,
    /// The element's description, or null.
    pub element: TypeRef,
    /// The key's description; null for a plain set.
    pub key: TypeRef,
    /// The records' layout.
    pub record: RecordLayout,
    /// Where the entries or records are.
    pub bounds: Bounds,
}

impl Descriptor {
    /// A plain set of no entries, with no name and no address, to take the remaining fields from.
    pub const BLANK: Self = Self {
        magic: MAGIC,
        version: VERSION,
        this: ptr::null(),
        kind: Kind::Set,
        path: Text::of(""),
        package: Text::of(""),
        package_version: Text::of(""),
        compiler: Text::of(""),
        element_name: Text::of(""),
        element_size: 0,
        element_align: 1,
        element: TypeRef::NONE,
        key: TypeRef::NONE,
        record: RecordLayout::NONE,
        bounds: Bounds::NONE,
    };
}

/// Describes the registry of a type, or the table that holds the records of all such registries.
#[repr(C)]
pub struct RegistryDescriptor {
    /// Only the table's has bounds.
    pub descriptor: Descriptor,
    /// The first bytes of each of the registry's records, or [`Self::TABLE`].
    pub tag: RegistryTag,
}

/// Tells apart the records of the registries that share a table.
pub type RegistryTag = [u8; 8];

impl RegistryDescriptor {
    /// The tag of the table's own descriptor.
    pub const TABLE: RegistryTag = [0; 8];

    /// Gives `descriptor` the version that says that a tag follows.
    pub const fn new(mut descriptor: Descriptor, tag: RegistryTag) -> Self {
        descriptor.version = REGISTRY_VERSION;
        Self { descriptor, tag }
    }
}

/// Says that the image holding this record has entries of a set. A loaded image's headers lead to it.
#[repr(C)]
pub struct Presence {
    /// The set. It is in another image if the declaring crate is in a Rust `dylib`.
    pub descriptor: *const Descriptor,
    /// Where this image's entries are.
    pub bounds: Bounds,
}

/// Where an entry was written. It breaks ties in order, and names duplicates.
#[repr(C)]
pub struct Origin {
    /// The line.
    pub line: u32,
    /// The column.
    pub column: u32,
    /// Orders the entries that agree in all else, as those of one macro call do.
    pub ordinal: u32,
    /// The length of `text`.
    pub text_len: u32,
    /// The module path, name, package with version, and file, with a NUL between each.
    pub text: *const u8,
}

/// An [`Origin`], read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Source<'a> {
    /// The module path. Fields are declared in the order in which they break ties.
    pub module: &'a [u8],
    /// The line.
    pub line: u32,
    /// The column.
    pub column: u32,
    /// The entry's name; empty for `submit!`.
    pub name: &'a [u8],
    /// The package and its version.
    pub package: &'a [u8],
    /// See [`Origin::ordinal`].
    pub ordinal: u32,
    /// The file.
    pub file: &'a [u8],
}

impl<'a> Source<'a> {
    /// Splits an origin's text.
    pub fn new(text: &'a [u8], line: u32, column: u32, ordinal: u32) -> Self {
        let mut parts = text.split(|&byte| byte == 0);
        let [module, name, package, file] = [(); 4].map(|()| parts.next().unwrap_or_default());
        Self {
            module,
            line,
            column,
            name,
            package,
            ordinal,
            file,
        }
    }
}

/// Names an init or fini function within a program.
pub type RoutineId = [u8; HEAD];

/// An init or fini function. Private state follows it in memory.
#[repr(C)]
pub struct Routine {
    /// Its identity.
    pub id: RoutineId,
    /// The function as the user wrote it.
    pub function: *const (),
    /// The functions that must run first.
    pub after: List<RoutineId>,
}

/// The same on bare metal.
#[repr(C)]
pub struct FirmwareRoutine {
    /// What is called.
    pub function: fn(),
    /// The addresses of the records of the functions that must run first.
    pub after: List<*const ()>,
}

// SAFETY: these records are constants; following their pointers takes `unsafe`.
unsafe impl<T> Sync for List<T> {}
// SAFETY: as above.
unsafe impl Sync for Bounds {}
// SAFETY: as above.
unsafe impl Sync for Descriptor {}
// SAFETY: as above.
unsafe impl Sync for Presence {}
// SAFETY: as above.
unsafe impl Sync for Origin {}
// SAFETY: as above.
unsafe impl Sync for Routine {}
