linkage::vector_table! {
    #[section = ".vector_table.exceptions"]
    pub unsafe mod exceptions { NMI, SYS_TICK }
}

#[linkage::handler(exceptions::SYS_TICK)]
fn tick() {}

fn main() {
    tick();
}
