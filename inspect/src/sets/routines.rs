//! Init and fini functions, in running order.

use std::collections::HashMap;
use std::mem::offset_of;

use linkage::format::{self, FirmwareRoutine, Kind, RoutineId};

use super::ordered::{self, Key, Registration};
use crate::budget::Budget;
use crate::record::Record;
use crate::{Error, Memory, Result, Set, limits};

/// An init or fini function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Routine {
    /// Its module path and name.
    pub path: String,
    /// Its priority: 0 to 65535, or [`Routine::LATE`]. `after` can make it run before its turn.
    pub priority: u32,
    /// The paths of the functions in this image that it names with `after`.
    pub after: Vec<String>,
    /// Its package, as `name@version`.
    pub package: String,
    /// The `file:line:column` of its attribute.
    pub location: String,
    /// The address of its code.
    pub function: u64,
}

pub(crate) fn read(memory: &dyn Memory, tables: &[Set], kind: Kind) -> Result<Vec<Routine>> {
    let mut budget = Budget::new(limits::METADATA);
    let mut routines = Vec::new();
    for table in tables.iter().filter(|table| table.kind == kind) {
        let Some(shape) = table.records else { continue };
        // Reading a table also reads the description of its key type, which this budget does not see.
        // A fixed charge for each table keeps a damaged file from asking for that without end.
        budget.spend(limits::METADATA.most / 64)?;
        let mut registrations = ordered::read(memory, table, shape, &mut budget)?;
        if kind == Kind::Fini {
            registrations.reverse();
        }
        let read = if table.unloaded.is_some() {
            in_firmware
        } else {
            in_image
        };
        let functions = registrations
            .iter()
            .map(|turn| read(memory, turn, &mut budget));
        let functions = functions.collect::<Result<Vec<_>>>()?;
        routines.extend(schedule(&registrations, &functions, &mut budget)?);
    }
    Ok(routines)
}

/// What a record leads to.
struct Function {
    /// What `after` calls it: its identity, or in firmware the address of its record.
    name: u128,
    code: u64,
    after: Vec<u128>,
}

fn in_image(memory: &dyn Memory, turn: &Registration, budget: &mut Budget) -> Result<Function> {
    let routine = Record::<format::Routine>::read(memory, turn.address)?;
    let after = routine.list::<RoutineId>(offset_of!(format::Routine, after), budget)?;
    Ok(Function {
        name: u128::from_le_bytes(routine.head()),
        code: routine.word(offset_of!(format::Routine, function)),
        after: after
            .iter()
            .map(|id| u128::from_le_bytes(id.head()))
            .collect(),
    })
}

fn in_firmware(memory: &dyn Memory, turn: &Registration, budget: &mut Budget) -> Result<Function> {
    let routine = Record::<FirmwareRoutine>::read(memory, turn.address)?;
    let after = routine.list::<usize>(offset_of!(FirmwareRoutine, after), budget)?;
    Ok(Function {
        name: turn.record.into(),
        code: routine.word(offset_of!(FirmwareRoutine, function)),
        after: after.iter().map(|record| record.word(0).into()).collect(),
    })
}

/// Takes functions in the order of their turns, and pulls forward those that `after` names.
fn schedule(
    turns: &[Registration],
    functions: &[Function],
    budget: &mut Budget,
) -> Result<Vec<Routine>> {
    let mut by_name = HashMap::<_, Vec<usize>>::new();
    for (index, function) in functions.iter().enumerate() {
        by_name.entry(function.name).or_default().push(index);
    }

    let mut routines = Vec::new();
    let mut prerequisites = Vec::new();
    for (turn, function) in turns.iter().zip(functions) {
        budget.spend_bytes(size_of::<Routine>() as u64)?;
        let (mut after, mut indexes) = (Vec::new(), Vec::new());
        for name in &function.after {
            for &index in by_name.get(name).into_iter().flatten() {
                let path = path(&turns[index], budget)?;
                after.push(path);
                indexes.push(index);
            }
        }
        prerequisites.push(indexes);
        let package = String::from_utf8_lossy(turn.source().package);
        routines.push(Some(Routine {
            path: path(turn, budget)?,
            priority: priority(&turn.key)?,
            after,
            package: package.trim_end_matches("+bin").to_owned(),
            location: turn.location(),
            function: function.code,
        }));
    }
    Ok(running_order(&prerequisites)
        .into_iter()
        .filter_map(|index| routines[index].take())
        .collect())
}

fn path(registration: &Registration, budget: &mut Budget) -> Result<String> {
    let source = registration.source();
    let parts = [source.module, source.name, source.package, source.file];
    budget.spend(1)?;
    budget.spend_bytes(parts.iter().map(|part| part.len() as u64).sum())?;
    Ok([source.module, source.name]
        .map(String::from_utf8_lossy)
        .join("::"))
}

impl Routine {
    /// The priority that is written `late`.
    pub const LATE: u32 = 1 << 16;
}

fn priority(key: &Key) -> Result<u32> {
    let priority = match key {
        Key::Signed(number) => u32::try_from(*number)
            .ok()
            .filter(|number| *number <= Routine::LATE),
        _ => None,
    };
    priority.ok_or_else(|| Error::damaged("an init or fini function has an impossible priority"))
}

/// A depth-first walk that lists each index after its prerequisites. A chain can be long, so it does not recurse.
fn running_order(prerequisites: &[Vec<usize>]) -> Vec<usize> {
    let mut started = vec![false; prerequisites.len()];
    let mut order = Vec::new();
    for turn in 0..prerequisites.len() {
        let mut waiting = Vec::new();
        let mut next = Some(turn);
        loop {
            if let Some(index) = next.filter(|&index| !started[index]) {
                started[index] = true;
                waiting.push((index, prerequisites[index].iter()));
            }
            let Some((index, rest)) = waiting.last_mut() else {
                break;
            };
            next = rest.next().copied();
            if next.is_none() {
                order.push(*index);
                waiting.pop();
            }
        }
    }
    order
}
