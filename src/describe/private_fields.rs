//! Descriptions of `Duration` and `Location`. Their fields are private, so constants find the offsets by
//! writing bytes and calling the methods that read them.

use core::mem::MaybeUninit;
use core::panic::Location;
use core::time::Duration;

use super::{Describe, Niche};
use crate::format::{Field, List, Shape, Text, Type, TypeRef};

/// The offsets of the seconds and the nanoseconds: the first bytes that change each.
const DURATION: (usize, usize) = {
    let (mut seconds, mut nanoseconds, mut byte) = (0, 0, size_of::<Duration>());
    while byte > 0 {
        byte -= 1;
        let mut sample = Duration::ZERO;
        // SAFETY: the byte is within the sample, and a 1 in any byte is less than a second of nanoseconds.
        unsafe { (&raw mut sample).cast::<u8>().add(byte).write(1) };
        if sample.as_secs() != 0 {
            seconds = byte;
        } else if sample.subsec_nanos() != 0 {
            nanoseconds = byte;
        }
    }
    (seconds, nanoseconds)
};

// SAFETY: the offsets are those that the compiler showed.
unsafe impl Describe for Duration {
    const TYPE: TypeRef = TypeRef::new(&Type {
        fields: List::new(&[
            Field::new::<u64>("secs", DURATION.0, u64::TYPE),
            Field::new::<u32>("nanos", DURATION.1, u32::TYPE),
        ]),
        summary: Text::of("{secs} s {nanos} ns"),
        ..Type::of::<Self>(Shape::Struct, "core::time::Duration")
    });
    const NICHE: Option<Niche> =
        Niche::among::<Self>(&[(DURATION.1, Niche::new(size_of::<u32>(), 0))]);
    const HAS_LIFETIMES: bool = false;
}

/// The offsets of the file, the line and the column. `None` if a later compiler stores something else.
const LOCATION: Option<[usize; 3]> = location_offsets();

const fn location_offsets() -> Option<[usize; 3]> {
    const NUMBER: usize = size_of::<u32>();
    if size_of::<Location>() != size_of::<&str>() + 2 * NUMBER {
        return None;
    }
    let mut sample = MaybeUninit::<Location>::uninit();
    let start = sample.as_mut_ptr().cast::<u8>();
    // SAFETY: every write is within the sample, and this runs at compile time, where a wrong guess is an error.
    unsafe {
        // Each byte holds its offset plus one, so that no pointer is null.
        let mut byte = 0;
        while byte < size_of::<Location>() {
            start.add(byte).write(byte as u8 + 1);
            byte += 1;
        }
        let line = (*sample.as_ptr()).line().to_ne_bytes()[0] as usize - 1;
        let column = (*sample.as_ptr()).column().to_ne_bytes()[0] as usize - 1;
        let mut file = 0;
        while file == line || file == column {
            file += NUMBER;
        }
        start.add(file).cast::<&str>().write_unaligned("file");
        match (*sample.as_ptr()).file().as_bytes() {
            b"file" => Some([file, line, column]),
            _ => None,
        }
    }
}

const LOCATION_FIELDS: [Field; 3] = {
    let [file, line, column] = match LOCATION {
        Some(offsets) => offsets,
        None => [0; 3],
    };
    [
        Field::new::<&str>("file", file, <&str>::TYPE),
        Field::new::<u32>("line", line, u32::TYPE),
        Field::new::<u32>("column", column, u32::TYPE),
    ]
};

const LOCATION_TYPE: Type = match LOCATION {
    Some(_) => Type {
        // It has a lifetime parameter.
        length: 1,
        fields: List::new(&LOCATION_FIELDS),
        summary: Text::of("{file}:{line}:{column}"),
        ..Type::of::<Location>(Shape::Struct, "core::panic::Location")
    },
    None => Type::of::<Location>(Shape::Opaque, "Location"),
};

// SAFETY: the offsets are those that the compiler showed.
unsafe impl Describe for Location<'_> {
    const TYPE: TypeRef = TypeRef::new(&LOCATION_TYPE);
    const NICHE: Option<Niche> = match LOCATION {
        Some([file, ..]) => Niche::among::<Self>(&[(file, <&str>::NICHE)]),
        None => None,
    };
}
