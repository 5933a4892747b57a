#[linkage::set(unsafe, secton = "commands")]
static COMMANDS: linkage::Set<u8>;

fn main() {
    let _ = COMMANDS.len();
}
