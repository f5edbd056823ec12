// One thread notes that a submission has run. A board numbers its submissions, and the receipt takes a
// number only if it holds the one before. So after a lost submission, no later one gets its receipt.

@group(0) @binding(0) var<storage, read_write> receipt: u32;

@compute @workgroup_size(1)
fn main() {
    if receipt + 1u == batch.serial {
        receipt = batch.serial;
    }
}
