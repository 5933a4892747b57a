/* cortex-m-rt's `device` feature includes this file for its PROVIDE lines. A `vector_table!` needs none. */
