//! Rule files, as they stand after a pattern. The first byte chooses how much of the start is given.

#![no_main]

const STARTS: [&str; 5] = [
    "",
    "@TABLE\n",
    "@TABLE\nn_states:5\nneighborhood:vonNeumann\nsymmetries:rotate4reflect\nvar a={0,1,2}\nvar b={a,4}\n",
    "@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:permute\nvar a={0,1,2}\nvar b={1,2}\n",
    "@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=6\n1 0 1\n2 0 0\n3 1 1\n",
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Some((&choice, rest)) = data.split_first() {
        let start = STARTS[usize::from(choice) % STARTS.len()];
        cellwright_fuzz::check(
            &[b"x=1,y=1,rule=Own\no!\n@RULE Own\n", start.as_bytes(), rest].concat(),
        );
    }
});
