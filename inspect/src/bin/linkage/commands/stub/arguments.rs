//! The options of `linkage stub`, which are llvm-ifs 19's and three more.

use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args, ValueEnum};
use linkage_inspect::stub::{
    Arch, BitWidth, Dialect, Endianness, Filter, InputFormat, Pattern, Target,
};

/// Write or check a shared library's interface, as IFS text, an ELF stub or a TBD file
#[derive(Args)]
#[command(version, args_override_self = true, after_help = EXAMPLES)]
#[command(group(
    ArgGroup::new("action")
        .args(["output_ifs", "output_elf", "output_tbd", "output_format", "check"])
        .multiple(true)
        .required(true)
))]
pub struct Stub {
    /// ELF shared objects or IFS files, which are merged. None, or `-`, is standard input. `@FILE` gives more arguments
    #[arg(value_name = "FILE")]
    pub inputs: Vec<PathBuf>,

    /// Refuse inputs of the other format
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    input_format: Option<Readable>,

    /// Ignored, as by llvm-ifs
    #[arg(long = "input", hide = true)]
    pub ignored_input: Option<PathBuf>,

    /// Keep only what llvm-ifs keeps, and write the text that it writes
    #[arg(long)]
    llvm_compatible: bool,

    /// Write IFS text to PATH, or to standard output for `-`
    #[arg(long, value_name = "PATH", help_heading = "Output")]
    output_ifs: Option<PathBuf>,

    /// Write an ELF stub
    #[arg(long, value_name = "PATH", help_heading = "Output")]
    output_elf: Option<PathBuf>,

    /// Write an Apple TBD file
    #[arg(long, value_name = "PATH", help_heading = "Output")]
    output_tbd: Option<PathBuf>,

    /// The format of --output
    #[arg(
        long,
        value_name = "FORMAT",
        ignore_case = true,
        help_heading = "Output"
    )]
    #[arg(requires = "output", conflicts_with_all = ["output_ifs", "output_elf", "output_tbd"])]
    output_format: Option<OutputFormat>,

    /// Write to PATH, in the --output-format
    #[arg(long, short, value_name = "PATH", help_heading = "Output")]
    #[arg(requires = "output_format", conflicts_with_all = ["output_ifs", "output_elf", "output_tbd"])]
    output: Option<PathBuf>,

    /// Leave an output, and its timestamp, alone if it would not change
    #[arg(long, help_heading = "Output")]
    pub write_if_changed: bool,

    /// List how the input differs from this interface, and exit with 1 if it does
    #[arg(long, value_name = "EXPECTED", help_heading = "Checking")]
    #[arg(conflicts_with_all = OUTPUTS)]
    pub check: Option<PathBuf>,

    /// Print the differences as JSON
    #[arg(long, requires = "check", conflicts_with_all = OUTPUTS, help_heading = "Checking")]
    pub json: bool,

    /// The target triple, such as x86_64-linux-gnu
    #[arg(long, value_name = "TRIPLE", help_heading = "Target")]
    target: Option<String>,

    /// The machine, such as x86_64, AArch64, arm, riscv or 386
    #[arg(long, help_heading = "Target")]
    arch: Option<Arch>,

    /// The byte order
    #[arg(long, value_name = "little|big", help_heading = "Target")]
    endianness: Option<Endianness>,

    /// The ELF class
    #[arg(long, value_name = "32|64", help_heading = "Target")]
    bitwidth: Option<BitWidth>,

    /// Check an ELF input against this triple, and write the triple as the text's target
    #[arg(long, value_name = "TRIPLE", help_heading = "Target")]
    pub hint_ifs_target: Option<String>,

    /// Leave the whole target out of the text
    #[arg(long, help_heading = "Target")]
    strip_ifs_target: bool,

    /// Leave Arch out of the text
    #[arg(long, help_heading = "Target")]
    strip_ifs_arch: bool,

    /// Leave Endianness out of the text
    #[arg(long, help_heading = "Target")]
    strip_ifs_endianness: bool,

    /// Leave BitWidth out of the text
    #[arg(long, help_heading = "Target")]
    strip_ifs_bitwidth: bool,

    /// Replace the library's name
    #[arg(long, value_name = "NAME", help_heading = "Contents")]
    pub soname: Option<String>,

    /// Leave out the symbols whose whole name matches. Repeatable
    #[arg(long, value_name = "GLOB", help_heading = "Contents")]
    exclude: Vec<Pattern>,

    /// Leave out the symbols that the library only refers to
    #[arg(long, help_heading = "Contents")]
    strip_undefined: bool,

    /// Leave out the libraries that it needs
    #[arg(long, help_heading = "Contents")]
    strip_needed: bool,

    /// Leave out the sizes of variables
    #[arg(long, help_heading = "Contents")]
    strip_size: bool,
}

const OUTPUTS: [&str; 5] = [
    "output_ifs",
    "output_elf",
    "output_tbd",
    "output_format",
    "output",
];

const EXAMPLES: &str = "\
Examples:
  linkage stub libdemo.so --output-ifs=libdemo.ifs
  linkage stub libdemo.ifs --output-elf=stubs/libdemo.so --write-if-changed
  linkage stub a.ifs b.ifs --target=arm64-apple-macos --output-tbd=libdemo.tbd
  linkage stub --check libdemo.ifs libdemo.so

Exit status: 0 for success, 1 if --check finds a difference, 2 for an error.";

#[derive(Clone, Copy, ValueEnum)]
#[value(rename_all = "UPPER")]
enum Readable {
    Ifs,
    Elf,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
#[value(rename_all = "UPPER")]
pub enum OutputFormat {
    Ifs,
    Elf,
    Tbd,
}

impl Stub {
    pub fn input_format(&self) -> Option<InputFormat> {
        self.input_format.map(|format| match format {
            Readable::Ifs => InputFormat::Ifs,
            Readable::Elf => InputFormat::Elf,
        })
    }

    pub fn dialect(&self) -> Dialect {
        if self.llvm_compatible {
            Dialect::Llvm
        } else {
            Dialect::Full
        }
    }

    /// Where to write `format`, if anywhere.
    pub fn destination(&self, format: OutputFormat) -> Option<&Path> {
        match format {
            _ if self.output_format == Some(format) => &self.output,
            OutputFormat::Ifs => &self.output_ifs,
            OutputFormat::Elf => &self.output_elf,
            OutputFormat::Tbd => &self.output_tbd,
        }
        .as_deref()
    }

    pub fn target(&self) -> Target {
        Target {
            triple: self.target.clone(),
            arch: self.arch,
            endianness: self.endianness,
            bit_width: self.bitwidth,
            ..Target::default()
        }
    }

    pub fn filter(&self) -> Filter {
        Filter {
            strip_undefined: self.strip_undefined,
            strip_needed: self.strip_needed,
            strip_size: self.strip_size,
            exclude: self.exclude.clone(),
        }
    }

    /// Applies the `--strip-ifs-*` options.
    pub fn strip_target(&self, target: &mut Target) {
        if self.strip_ifs_target {
            *target = Target::default();
        }
        if self.strip_ifs_arch && target.triple.is_none() {
            target.arch = None;
            target.forget_abi();
        }
        if self.strip_ifs_endianness {
            target.endianness = None;
        }
        if self.strip_ifs_bitwidth {
            target.bit_width = None;
        }
    }
}
