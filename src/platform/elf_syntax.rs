//! What hosted and bare-metal ELF spell alike.

/// A set's section. Linkers define `__start_` and `__stop_` symbols for a name that is a C identifier.
#[doc(hidden)]
#[macro_export]
macro_rules! __section {
    ((named $name:literal $before:literal)) => {
        $name
    };
    (($kind:ident $id:literal)) => {
        ::core::concat!("linkage_", $id, "_data")
    };
}

/// The bounds of a set's section. Its marker makes the section exist when there are no entries.
#[doc(hidden)]
#[macro_export]
macro_rules! __start_stop {
    ($place:tt, $element:ty) => {
        $crate::format::Bounds {
            marker: $crate::__marker!($crate::__section!($place), $element, 0),
            ..$crate::__symbol_bounds!(
                ::core::concat!("__start_", $crate::__section!($place)),
                ::core::concat!("__stop_", $crate::__section!($place))
            )
        }
    };
}

#[linkage_attr_macros::one_span]
#[doc(hidden)]
#[macro_export]
macro_rules! __in_section {
    ($place:tt [$($head:tt)*] $name:ident [$ty:ty] $value:tt $set:tt $site:tt) => {
        #[used]
        #[unsafe(link_section = $crate::__section!($place))]
        $($head)* static $name: $ty = $value;
    };
}

/// `__entry!`, with its commonest arms written out down to the section's name. The calls that this spares
/// would slow a large set's build by a twentieth.
#[linkage_attr_macros::one_span]
#[doc(hidden)]
#[macro_export]
macro_rules! __elf_entry {
    (Set (hashed $id:tt) $number:tt $set_name:tt {
        [$set:path] $site:tt [] static [$($public:ident $($scope:tt)?)?] $name:tt $text:tt [$ty:ty] { $value:expr }
    }) => {
        #[used]
        #[unsafe(link_section = ::core::concat!("linkage_", $id, "_data"))]
        $($public $($scope)?)? static $name: $ty = {
            $crate::__private::check_entry::<$set, $ty>($number);
            $value
        };
    };
    (Set (hashed $id:tt) $number:tt $set_name:tt { [$set:path] $site:tt [] value $name:tt $text:tt [_] { $value:expr } }) => {
        #[used]
        #[unsafe(link_section = ::core::concat!("linkage_", $id, "_data"))]
        static $name: <$set as $crate::__private::Declared<$number>>::Element = $value;
    };
    ($($request:tt)*) => { $crate::__entry! { $($request)* } };
}

/// `#[used]` is enough: it sets `SHF_GNU_RETAIN`.
#[doc(hidden)]
#[macro_export]
macro_rules! __keep {
    ($address:expr) => {};
}

/// Pieces of assembly.
#[doc(hidden)]
#[macro_export]
macro_rules! __spell {
    (link_name $name:expr) => { $name };
    (symbol $name:expr) => { ::core::concat!("\"", $name, "\"") };
    (local $name:expr) => { ::core::concat!(".Llinkage_", $name) };
    (hidden $name:expr) => { ::core::concat!(".hidden ", $crate::__spell!(symbol $name)) };
    (protected $name:expr) => { ::core::concat!(".protected ", $crate::__spell!(symbol $name)) };
    (weak $name:expr) => { ::core::concat!(".weak ", $crate::__spell!(symbol $name)) };
    (own_flags) => { "" };
    // A section that is not loaded is never collected, and mold reports duplicates only in live ones.
    // Each literal key has a claim, so it is spelled out: nested macros would slow a large map's build.
    (claim $($part:tt)+) => {
        ::core::concat!(
            ".pushsection .linkage.claims,\"\",%progbits\n.globl \"", $($part)+, "\"\n.hidden \"", $($part)+,
            "\"\n\"", $($part)+, "\":\n.popsection"
        )
    };
    (code_section $id:expr) => { ::core::concat!(".text.linkage_", $id) };
    (shared_section $name:literal $suffix:literal) => { $name };
    (code_flags) => { ",\"ax\",%progbits" };
}
