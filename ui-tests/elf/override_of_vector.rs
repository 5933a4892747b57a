linkage::vector_table! {
    #[section = ".vector_table.exceptions"]
    pub unsafe mod exceptions { NMI, SYS_TICK }
}

#[linkage::overrides(exceptions::SYS_TICK)]
fn tick() {}

fn main() {}
