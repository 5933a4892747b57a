//! What a running process holds, image by image.

use std::io::Write;

use linkage_inspect::process::{LoadedImage, Process};

use super::entries::{Checked, Form, Json};
use super::inventory::Inventory;
use crate::output::outcome::{About, Failure, remark};
use crate::output::{FAINT, Output};

pub fn list(output: &mut Output, id: u32, json: bool) -> Result<(), Failure> {
    let process = Process::open(id).about(subject(id))?;
    let catalogs = process
        .images()
        .iter()
        .map(|image| Ok((image, process.catalog(image).about(name(image))?)));
    let catalogs = unless_ended(&process, id, catalogs.collect::<Result<Vec<_>, _>>())?;
    let inventories = catalogs.iter().map(|&(image, ref catalog)| {
        let replaceables = image.file().map(|file| file.replaceables()).transpose();
        let replaceables = replaceables.about(name(image))?.unwrap_or_default();
        Ok((
            image,
            Inventory::new(&process, catalog, replaceables).about(name(image))?,
        ))
    });
    let mut inventories = unless_ended(&process, id, inventories.collect::<Result<Vec<_>, _>>())?;
    inventories.retain(|(_, inventory)| !inventory.is_empty());

    if inventories.is_empty() {
        remark(
            "note",
            format_args!(
                "{}: it has no linkage sets, init or fini functions, or weak defaults",
                subject(id)
            ),
        );
    }
    for (image, inventory) in &inventories {
        inventory.remark_on_gaps();
        if image.file().is_none() {
            remark(
                "note",
                format_args!(
                    "{}: the file cannot be read, so its weak defaults are not listed",
                    name(image)
                ),
            );
        }
    }
    if json {
        let objects = inventories
            .iter()
            .map(|(image, inventory)| inventory.json(Some(name(image))));
        return Ok(output.json(&Vec::from_iter(objects))?);
    }
    for (index, (image, inventory)) in inventories.iter().enumerate() {
        write_heading(output, index, image)?;
        inventory.write(output)?;
    }
    Ok(())
}

pub fn dump(output: &mut Output, id: u32, set: &str, form: Form) -> Result<(), Failure> {
    let process = Process::open(id).about(subject(id))?;
    let found = unless_ended(&process, id, process.find(set).about(subject(id)))?;
    let contents = found
        .iter()
        .map(|(image, set)| set.contents(&process).about(name(image)));
    let contents = unless_ended(&process, id, contents.collect::<Result<Vec<_>, _>>())?;
    let parts = found.iter().zip(&contents);
    let parts =
        parts.map(|((image, set), contents)| Checked::new(set, contents, form).about(name(image)));
    let parts = unless_ended(&process, id, parts.collect::<Result<Vec<_>, _>>())?;
    parts.iter().take(1).for_each(Checked::remark_on_gaps);
    if form != Form::Table {
        return Ok(output.json(&Json(&parts))?);
    }
    for (index, ((image, _), part)) in found.iter().zip(&parts).enumerate() {
        write_heading(output, index, image)?;
        part.write_table(output)?;
    }
    Ok(())
}

/// What was read from a process that ended meanwhile is incomplete, and any error is misleading.
fn unless_ended<T>(process: &Process, id: u32, result: Result<T, Failure>) -> Result<T, Failure> {
    match process.has_ended() {
        true => Err("it ended while it was being read").about(subject(id)),
        false => result,
    }
}

fn write_heading(output: &mut Output, index: usize, image: &LoadedImage) -> std::io::Result<()> {
    if index > 0 {
        writeln!(output)?;
    }
    output.line(FAINT, &format!("{}:", name(image)))
}

fn subject(id: u32) -> String {
    format!("process {id}")
}

fn name(image: &LoadedImage) -> String {
    image.path().display().to_string()
}
