linkage::vector_table! {
    pub unsafe mod exceptions { NMI }
}

fn main() {}
