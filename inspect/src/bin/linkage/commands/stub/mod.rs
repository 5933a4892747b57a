//! `linkage stub`.

mod arguments;
mod destinations;
mod report;
mod response_files;
mod source;

use std::path::{Path, PathBuf};

use linkage_inspect::stub::{Dialect, InputFormat, Interface, Warning};

use arguments::OutputFormat;
pub use arguments::Stub;
use destinations::Rendered;
pub use response_files::with_response_files;
use source::Source;

use crate::output::Output;
use crate::output::outcome::{About, Failure, Outcome, Status, remark};

/// The path that stands for standard input or output.
const STANDARD_STREAM: &str = "-";

impl Stub {
    pub fn run(mut self, output: &mut Output) -> Outcome {
        if self.ignored_input.is_some() {
            remark("warning", "--input is ignored; give inputs as arguments");
        }
        if self.inputs.is_empty() {
            self.inputs.push(PathBuf::from(STANDARD_STREAM));
        }
        let mut warnings = Vec::new();
        let outcome = match &self.check {
            Some(expected) => self.compare(expected, &mut warnings, output),
            None => self.render(&mut warnings).and_then(|rendered| {
                destinations::write(&rendered, self.write_if_changed, output)?;
                Ok(Status::Clean)
            }),
        };
        for warning in warnings {
            remark("warning", warning);
        }
        outcome
    }

    fn open_inputs(&self) -> Result<Vec<Source>, Failure> {
        self.inputs.iter().map(|path| Source::open(path)).collect()
    }

    /// The merged inputs, with the options that concern every output applied.
    fn read<'a>(
        &self,
        sources: &'a [Source],
        warnings: &mut Vec<Warning>,
    ) -> Result<Interface<'a>, Failure> {
        let inputs: Vec<_> = sources
            .iter()
            .map(|it| it.input(self.input_format()))
            .collect();
        let mut interface = Interface::read(&inputs, self.dialect(), warnings)?;
        interface
            .target
            .fill(&self.target())
            .about(inputs[0].name)?;
        if let Some(soname) = &self.soname {
            interface.soname = Some(soname.clone().into());
        }
        interface.filter(&self.filter());
        Ok(interface)
    }

    /// Every output, in memory, so that an error leaves no file changed.
    fn render(&self, warnings: &mut Vec<Warning>) -> Result<Vec<Rendered<'_>>, Failure> {
        let sources = self.open_inputs()?;
        let mut interface = self.read(&sources, warnings)?;
        let mut rendered = Vec::new();
        if let Some(path) = self.destination(OutputFormat::Elf) {
            let bytes = interface.to_elf(warnings)?;
            rendered.push(Rendered { path, bytes });
        }
        if let Some(path) = self.destination(OutputFormat::Tbd) {
            let bytes = interface.to_tbd(self.dialect(), warnings)?.into_bytes();
            rendered.push(Rendered { path, bytes });
        }
        if let Some(path) = self.destination(OutputFormat::Ifs) {
            let first = sources[0].input(None);
            match &self.hint_ifs_target {
                Some(triple) if first.apparent_format() == InputFormat::Elf => {
                    interface.target.spell_as(triple).about(first.name)?;
                }
                _ => self.strip_target(&mut interface.target),
            }
            let bytes = interface.to_ifs(self.dialect()).into_bytes();
            rendered.push(Rendered { path, bytes });
        }
        Ok(rendered)
    }

    fn compare(
        &self,
        expected: &Path,
        warnings: &mut Vec<Warning>,
        output: &mut Output,
    ) -> Outcome {
        let expected_source = Source::open(expected)?;
        let expected_input = expected_source.input(None);
        let mut expected = Interface::read(&[expected_input], self.dialect(), warnings)?;
        expected.filter(&self.filter());
        self.strip_target(&mut expected.target);

        let sources = self.open_inputs()?;
        let mut found = self.read(&sources, warnings)?;
        if self.dialect() == Dialect::Llvm {
            // The llvm-ifs dialect drops `e_flags` and the OS ABI when it reads a library, but a triple still
            // implies them. Both sides are zeroed so that this does not show as a difference.
            for target in [&mut expected.target, &mut found.target] {
                (target.flags, target.os_abi) = (Some(0), Some(0));
            }
        }

        let comparison = expected.compare(&found);
        if self.json {
            output.json(&report::Json {
                same: comparison.is_same(),
                comparison: &comparison,
            })?;
        } else {
            report::print(&comparison, expected_input.name, output)?;
        }
        Ok(if comparison.is_same() {
            Status::Clean
        } else {
            Status::Findings
        })
    }
}
