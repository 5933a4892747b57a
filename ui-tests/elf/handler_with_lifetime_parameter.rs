linkage::vector_table! {
    #[section = ".vector_table.exceptions"]
    pub unsafe mod exceptions { NMI, SYS_TICK }
}

#[linkage::handler(exceptions::SYS_TICK)]
fn tick<'a: 'static>(#[local(0)] _count: &'a mut u32) {}

fn main() {}
